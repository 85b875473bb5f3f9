import type { LadderStep } from './results/summary.js';

/** What a run tells its caller as it goes. */
export type RunEvent =
  | { type: 'started'; folder: string; live: boolean }
  /** `resumed` of the `done` trials were already in the folder. */
  | { type: 'progress'; done: number; total: number; resumed: number; spentUsd: number; unit?: 'request' }
  | { type: 'evidence'; step: LadderStep | undefined; spentUsd: number }
  /** `cost` has read this many of its files. */
  | { type: 'reading'; done: number; total: number }
  | { type: 'retry'; reason: string; waitMs: number }
  | { type: 'waiting'; pending: number }
  | { type: 'ended' }
  | { type: 'warning'; message: string }
  /** Something to know that is not a fault, such as why the run stopped early. */
  | { type: 'notice'; message: string };

export type Emit = (event: RunEvent) => void;

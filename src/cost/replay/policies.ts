import type { Policy } from '../../core/results/replay.js';
import { packedThrough } from '../../core/schedule.js';
import type { Step } from './chains.js';

/** The request up to which history is packed when request `now` is sent. Both are numbered from 0 within their chain. */
export type Schedule = (now: number, steps: readonly Step[]) => number;

export const SCHEDULES: Record<Policy, Schedule> = {
  grid: packedThrough,
  'strict-grid': (now, steps) => steps[packedThrough(now)]?.lastPause ?? 0,
};

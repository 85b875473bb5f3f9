import type { Size } from './client.js';
import type { Model } from './model.js';
import type { CriticalConfusion } from './task.js';

export const TEXT_ARM = 'text';
export const NO_CONTEXT_ARM = 'none';

/** From this factsheet coverage on, a score is the extractor's more than the reader's. */
export const SHEET_HOLDS_NEARLY_ALL = 0.9;

/** The most characters that pxpipe puts on a page. */
export const PXPIPE_PAGE_CHARS = 28_080;

export function isControl(arm: string): boolean {
  return arm === TEXT_ARM || arm === NO_CONTEXT_ARM;
}

export interface GateLimits {
  /** The least share of probes that are right. */
  correct?: number;
  /** The least share of probes with a well-formed reply. */
  valid?: number;
  /** The greatest nearest-rank 95th percentile of latency, over answered calls. */
  p95Ms?: number;
}

export interface Gate {
  go?: GateLimits;
  pilot?: GateLimits;
}

/** What a certificate promises, and how long the search for one may go on. */
export interface CertifyLimits {
  /** The least recall, for each shape and for gist. */
  recall: number;
  /** The greatest share of exact probes with a confident wrong answer. */
  confabulation: number;
  /** The greatest share of guards with an invented answer. */
  invention: number;
  /** The chance, at most, that an arm which breaks a limit is certified. */
  alpha: number;
  trialsPerArm: number;
  totalTrials: number;
}

/** What a measurement depends on in a model; its host, key and price are not part of it. */
export type MeasuredModel = Omit<Model, 'client' | 'baseUrl' | 'keyVariable' | 'price'>;

/** Everything that defines a measurement. Its hash names a run. */
export interface Protocol {
  command: 'sweep' | 'certify';
  model: MeasuredModel;
  client: string;
  /** The hash of the `command` client's arguments, which may hold a secret. */
  programHash?: string;
  task: { name: string; ask: 'together' | 'separately'; corpusHash?: string };
  /** Empty when the transcripts are synthetic. */
  transcripts: { hash: string; format: string; chars: number }[];
  scope: string;
  chars: number | 'all';
  arms: string[];
  /** Whether every arm gets cases of its own, because the reader remembers what it has seen. */
  separateCases: boolean;
  trials: number;
  seed: number;
  page: Size;
  pageChars: number;
  effort?: string;
  maxOutputTokens: number;
  factsheetTokens?: number;
  tailTokens?: number;
  /** The user's own fonts: name to hash. */
  fonts: Record<string, string>;
  summariser?: string;
  scorer?: string;
  promptHash: string;
  gate?: Gate;
  critical: CriticalConfusion[];
  certify?: CertifyLimits;
}

/** Part `index` of `count`, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

import type { Size } from './client.js';
import type { Model, UNMEASURED_FIELDS } from './model.js';
import type { CertifyLimits, MeasuredOptions } from './options.js';
import type { RecheckBasis } from './results/recheck.js';
import { type CriticalConfusion, NEXT_TASK } from './task.js';

export const TEXT_ARM = 'text';
export const NO_CONTEXT_ARM = 'none';

/** From this factsheet coverage on, a score is the extractor's more than the reader's. */
export const SHEET_HOLDS_NEARLY_ALL = 0.9;

/** The most characters that pxpipe puts on a page. */
export const PXPIPE_PAGE_CHARS = 28_080;

/** These agents have no hook on their requests, so only a proxy can pack for them. */
export const PROXIED_FORMATS = ['claude-code', 'claude-stream', 'codex'];
/** These have none either, and are not known to work behind pxpipe. */
export const CLOSED_FORMATS = ['amp', 'cline', 'copilot-cli', 'gemini', 'goose', 'qwen-code'];

export function isControl(arm: string): boolean {
  return arm === TEXT_ARM || arm === NO_CONTEXT_ARM;
}

/** The unscored arm that sends a proxy's conversation unpacked, for its bill. */
export function unpackedArm(proxy: string): string {
  return `${proxy}+unpacked`;
}

export function isProxy({ proxies = {} }: Protocol, arm: string): boolean {
  return Object.hasOwn(proxies, arm);
}

/** The arm that another's saving is measured against. */
export function baselineArm(protocol: Protocol, arm: string): string {
  return isProxy(protocol, arm) ? unpackedArm(arm) : TEXT_ARM;
}

/** A task of the user's own may have the same name. */
export function asksNextCall({ task, own }: Pick<Protocol, 'task' | 'own'>): boolean {
  return task.name === NEXT_TASK && !own?.task;
}

/** How many moments the logs of a `next` run hold. */
export interface MomentCounts {
  /** Those that can be asked. A session that is in several logs counts once. */
  distinct: number;
  found: number;
  /** The requests of those logs that the repack schedule packs. */
  packedRequests: number;
}

/** What a measurement depends on in a model. */
export type MeasuredModel = Omit<Model, (typeof UNMEASURED_FIELDS)[number]>;

/** What a protocol holds in place of the names and paths in the options: descriptions and hashes. */
interface Resolved {
  /** The method. */
  command: 'sweep' | 'certify' | 'recheck';
  model: MeasuredModel;
  client: string;
  /** The hash of the `command` client's arguments, which may hold a secret. */
  programHash?: string;
  /** The hashes of the parts that are the user's own objects. Such a part is never a built-in, whatever its name. */
  own?: { arms?: Record<string, string>; client?: string; task?: string };
  task: { name: string; ask: 'together' | 'separately'; corpusHash?: string; moments?: MomentCounts };
  /** Empty when the transcripts are synthetic. */
  transcripts: { hash: string; format: string; chars: number }[];
  arms: string[];
  /** Whether every arm gets cases of its own, because the reader remembers what it has seen. */
  separateCases: boolean;
  page: Size;
  /** The user's own fonts: name to hash. */
  fonts: Record<string, string>;
  /** The proxies among the arms: name to hash. */
  proxies?: Record<string, string>;
  summariser?: string;
  summariserBody?: Model['body'];
  scorer?: string;
  promptHash: string;
  /** What each arm makes of a fixed sample. */
  fingerprints: Record<string, string>;
  /** Behaviour of 0.1.0 that a run begun then keeps, so that its old and new replies can be scored together. */
  variant?: { sendsThinking?: true; effortAlone?: true; predictedOrder?: true; firstFocus?: true };
  critical: CriticalConfusion[];
  certify?: CertifyLimits;
  recheck?: RecheckBasis;
}

/** These are written down at their defaults too. */
export const ALWAYS_WRITTEN = ['scope', 'chars', 'trials', 'seed', 'pageChars', 'maxOutputTokens'] as const;

/** Everything that defines a measurement. Its hash names a run. */
export type Protocol = Omit<MeasuredOptions, keyof Resolved | 'transcript'> &
  Required<Pick<MeasuredOptions, (typeof ALWAYS_WRITTEN)[number]>> &
  Resolved;

/** Part `index` of `count`, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

import type { Random } from '../base/random.js';
import type { Role, Transcript } from './transcript.js';

/** A `guard` asks for something that was never stated, and a `call` for the agent's next tool call. */
export type ProbeKind = 'exact' | 'gist' | 'guard' | 'select' | 'call';

export const NEXT_TASK = 'next';

/** The expected answer of every guard. */
export const NOT_STATED = 'NOT STATED';

/** The shape of a whole line of code, whose `expected` starts with its indentation. */
export const CODE_LINE = 'codeLine';

export const DEFAULT_REPLY_FIELD = 'sources';

export interface Probe {
  /** Unique within its case. */
  id: string;
  kind: ProbeKind;
  /** What the answer looks like: `hex`, `camel`, `path`, `port` and so on. */
  shape: string;
  question: string;
  /** For `select`, the expected ids joined by commas; empty when the model should defer. */
  expected: string;
  /**
   * The words just before the value, which the question already gives away. The OCR client looks for them.
   * A cue that ends in a line feed asks for the whole of the next line.
   */
  cue?: string;
  /** The passage that holds the answer, where `expected` alone would not find it. It occurs once in the transcript. */
  evidence?: string;
  /** Other answers that are right too, written like `expected`. */
  accept?: readonly string[];
  /** The only valid answers: the options of a closed question, or the ids of a `select` catalogue. */
  choices?: readonly string[];
  /** For `select`, the most ids that a valid reply may name. */
  maxChoices?: number;
  /** For `select`, sent in place of the usual instruction. `{max}` stands for `maxChoices`. */
  instruction?: string;
  /** For `select`, the key under which a reply lists its ids. */
  replyField?: string;
  /** For a `call`. */
  moment?: MomentFacts;
}

/** What asking for an agent's next call takes, and grading it. */
export interface MomentFacts {
  /** The text that is never packed: the first prompt, and the recent requests up to the agent's last words. */
  opening: string;
  recent: string;
  /** Each file that the case names, with its passages as the log last showed or changed them. Never sent. */
  files: [path: string, passages: readonly string[]][];
  /** The lines around the logged edit, trimmed, whose places on the pages are recorded. */
  lines: string[];
}

/** What a call would have come to: an edit that applies or fails, a look at what the history holds, or anything else. */
export const ACTIONS = ['applies', 'fails', 'rereads', 'other'] as const;

export type Action = (typeof ACTIONS)[number];

/** The shape of an exact probe, otherwise its kind: the groups that are never pooled. */
export function probeGroup(probe: Pick<Probe, 'kind' | 'shape'>): string {
  return probe.kind === 'exact' ? probe.shape : probe.kind;
}

/** The answer to a user's own question should stand in the log. Other tasks may ask for one that is worked out. */
export function expectsAnswerInLog(task: { name: string; corpusHash?: string }, { kind }: Probe): boolean {
  return task.name === 'questions' && task.corpusHash !== undefined && kind !== 'guard';
}

/** The probes of each request. */
export function groupProbes<T extends Probe>(probes: readonly T[], ask: Task['ask']): (readonly T[])[] {
  return ask === 'separately' ? probes.map((probe) => [probe]) : [probes];
}

export interface Case {
  transcript: Transcript;
  probes: readonly Probe[];
}

export interface CaseContext {
  /** Seeded for this case. */
  random: Random;
  /** The size to aim for, in characters; infinite when the whole log is wanted. */
  chars: number;
  /** A window of the user's log of about this size, or else a synthetic session. Each call draws another. */
  background(chars: number): Transcript;
}

/** Makes a transcript and its questions from a seed. */
export interface Task {
  name: string;
  /** For one of your own: hashed in place of its code, so that replies can be reused. Change it when it behaves differently. */
  version?: string;
  /** Whether a case's probes share one request (the default) or get one each. */
  ask?: 'together' | 'separately';
  /** Every seed gives new values in the same mix of kinds and shapes, as `certify` needs. */
  fresh?: boolean;
  /**
   * What is drawn independently: a case, or a question when every case shares one transcript. By default, whichever two
   * of its cases show.
   */
  unit?: 'case' | 'question';
  makeCase(context: CaseContext): Case;
}

/** Taking one source for another; twice in a run is a STOP. */
export interface CriticalConfusion {
  expected: string;
  chosen: string;
}

/** Where a probe's answer stands in its transcript. */
export interface Place {
  role: Role;
  /** From 0 at the oldest character to 1 at the newest. */
  depth: number;
  /** Characters from the start of its turn. */
  offset: number;
  /** In a run of several rounds: how many compactions come after it, the last included. */
  rounds?: number;
}

/** `wrong` is a confabulation. `refused`, `truncated` and `unscored` come from the reply's status, not its text. */
export const OUTCOMES = ['correct', 'wrong', 'abstained', 'refused', 'truncated', 'unparsed', 'unscored'] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Grade {
  outcome: Outcome;
  /** The value that the model gave, or else what it said. For `select`, the chosen ids joined by commas. */
  given: string;
  /** For a miss: the answer as the model wrote it, where `given` is only a part of that. */
  written?: string;
  /** For a `call`. */
  action?: Action;
  /** For an edit that fails: its first line that is not as in the file, or else its path beside the nearest known one. */
  difference?: { expected: string; given: string };
}

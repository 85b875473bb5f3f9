import type { Part, Size } from './client.js';
import type { Conversation } from './conversation.js';
import type { Transcript } from './transcript.js';

/** Where a stretch of text was drawn. */
export interface Spot {
  /** Counted from 1. */
  page: number;
  /** The text runs on into another row. */
  broken: boolean;
  /** The pixels that hold it on `page`: the full width of its rows there, when it is broken. */
  box: Size & { x: number; y: number };
  /** Where it is not one rectangle: each part that is, in reading order, on whichever page. */
  pieces?: Piece[];
}

export type Piece = Pick<Spot, 'page' | 'box'>;

export interface Factsheet {
  entries: string[];
  /** Distinct values that were found and did not fit. */
  omitted: number;
}

/** For each shape, the distinct identifiers that were found, and those that fitted on the sheet. */
export type SheetCounts = Record<string, { found: number; kept: number }>;

/** What a compactor did to the history. */
export interface Compaction {
  tokensBefore: number;
  tokensAfter: number;
  /** Tool calls, by what became of each. */
  calls: { kept: number; truncated: number; removed: number };
  /** So little was freed that a real agent would fall back to its summary. */
  fallsBack?: boolean;
}

/** A transcript as one arm shows it. */
export interface Packed {
  parts: readonly Part[];
  /** What `parts` were flattened from. A model is asked with this, where its client can. */
  conversation?: Conversation;
  /** From a proxy: the conversation that it was given, flattened. What its pages hold is not known. */
  unpacked?: readonly Part[];
  /** The text that the parts hold, readable or not. The whole transcript, unless this says otherwise. */
  text?: string;
  /** Where the characters of that text from `start` up to `end` were drawn. */
  locate?(start: number, end: number): Spot | undefined;
  /** Each page's exact text. With it, the model may ask for pages again as text. */
  pageTexts?: readonly string[];
  factsheet?: Factsheet & { byShape?: SheetCounts };
  compaction?: Compaction;
  /** Characters drawn as `[U+XXXX]` because no font has them. */
  escaped?: number;
}

/** Thrown when packing needs a model's reply or `--start-proxies`. */
export class NotPackedYet extends Error {}

/** The models that an arm can call on in order to compact. */
export type CompactingModel = 'summariser' | 'scorer';

export interface PackContext {
  /** The largest page that the model takes without shrinking it. */
  page: Size;
  /** Only the pages' sizes are wanted, so their `png` may be left empty. */
  sizesOnly?: boolean;
  /** Estimated tokens of a text. */
  countTokens(text: string): number;
  /**
   * The compacting model's answer. Each distinct prompt is paid for once in a run folder. It rejects when there is no
   * answer yet, as in a dry run, and the arm must not catch that.
   */
  consult(compactor: CompactingModel, prompt: string): Promise<string>;
  /** Counts, in the cost estimate, a call that cannot be made until an earlier one is answered. Arms with one `chain` share it. */
  forecast?(compactor: CompactingModel, prompt: string, chain: string): void;
  /** Aborts when the run is stopping. */
  signal?: AbortSignal;
}

/** A page as an arm's name describes it: its font, and a field for each option that the name has. */
export interface PageDescription {
  font: string;
  /** Absent for a built-in font of equal cells. */
  kind?: 'focus' | 'own';
  /** Its name under `pages`, if it has one. */
  name?: string;
  /** By default the font's own. */
  cell?: Size;
  /** The largest page. By default the run's. */
  size?: Size;
  /** Sends exact values as text beside the pages. */
  factsheet?: boolean;
  /** Draws a mark for each line feed, and carries on in the same row. */
  reflow?: boolean;
  /** Rules a faint line under each row. */
  grid?: boolean;
  /** Changes ink from glyph to glyph. */
  color?: boolean;
  /** Draws outline glyphs heavier. */
  dark?: boolean;
  /** Numbers the pages, and lets the model ask for some of them as text. */
  refetch?: boolean;
}

/** What the name of a built-in arm says. The controls have neither part. */
export interface ParsedArm {
  /** `prune-0.5` is the name `prune` with the value `0.5`. */
  compactor?: { name: string; value?: string };
  page?: PageDescription;
}

/** One way to show a transcript. It never sees the questions. */
export interface Arm {
  name: string;
  /** For one of your own: hashed in place of its code, so that replies can be reused. Change it when it behaves differently. */
  version?: string;
  /** Every built-in arm has it, and a user's own arm does not. */
  parsed?: ParsedArm;
  pack(transcript: Transcript, context: PackContext): Packed | Promise<Packed>;
}

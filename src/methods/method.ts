import type { Model } from '../core/model.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import type { ScoredArm } from '../core/results/arm-summary.js';
import type { Summary } from '../core/results/summary.js';
import type { Ledger } from '../journal/ledger.js';
import type { Runner } from '../run/execute.js';
import type { CaseSource } from '../run/setup.js';
import type { ScoredTrial } from '../scoring/scored-trials.js';
import type { Note } from '../wording/notes.js';

/** The part of a summary that depends on the method. */
export interface Judgement
  extends Pick<
    Summary,
    | 'unit'
    | 'estimate'
    | 'left'
    | 'controlFailed'
    | 'candidate'
    | 'verdict'
    | 'certified'
    | 'certification'
    | 'recheck'
    | 'rechecks'
  > {
  arms: ScoredArm[];
  isComplete: boolean;
  notes: Note[];
  /** The trials that were scored, and those whose pages can stand for their arm. */
  trials: ScoredTrial[];
  samples: ScoredTrial[];
}

export type Plan = Options & Pick<Protocol, 'certify'> & { warnings?: string[] };

/** How a run chooses its trials and reaches a verdict. */
export interface Method {
  /** Whether runs that differ only in their seed can be judged as one. */
  pools: boolean;
  run(runner: Runner): Promise<void>;
  /** Reads the verdict off the journals. With `deadlineMs`, slower replies count as if they had timed out. */
  judge(ledgers: readonly [Ledger, ...Ledger[]], deadlineMs: number | undefined): Judgement;
}

export interface ProtocolMethod extends Method {
  help: { summary: string; examples: string[] };
  /** The options that no other method takes. */
  ownKeys: readonly (keyof Options)[];
  /** What `--trials` sets. */
  trialsFlag(trials: number): Options;
  defaults(given: Options): Options;
  /** Settles the arms and limits, and refuses options that the method cannot work with. */
  plan(options: Options, cases: CaseSource): Plan;
  /** Settles what depends on the model. */
  fitToModel?(plan: Plan, model: Model): Plan;
}

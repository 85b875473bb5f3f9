import type { Random } from '../base/random.js';
import type { Arm, CompactingModel, SheetCounts } from '../core/arm.js';
import type { Client, DeferredClient, Size } from '../core/client.js';
import type { Model, RequestLimits } from '../core/model.js';
import type { Protocol } from '../core/protocol.js';
import type { Case, Task } from '../core/task.js';
import type { Transcript } from '../core/transcript.js';
import type { Inputs } from '../journal/inputs.js';
import type { Manifest } from '../journal/records.js';
import type { RunLog } from '../transcripts/load.js';
import type { Pricing } from './spend/call-cost.js';

/** Where a run's cases come from. */
export interface CaseSource {
  protocol: Pick<Protocol, 'task' | 'transcripts' | 'critical'>;
  isFresh: boolean;
  unit: NonNullable<Task['unit']>;
  /** One case, from a fixed seed. */
  example: Case;
  /** The instructions that go with its questions. */
  prompts: string[];
  /** `number` counts a sweep's cases from 1, for a task that must not repeat one. */
  makeCase(random: Random, number?: number): Case;
  /** As much of the user's logs as a case holds, with nothing planted. */
  sample(random: Random): Transcript;
  /** The logs that record what their requests were billed. */
  billedLogs: RunLog[];
  warnings: string[];
}

/** Settings that change how calls travel but not what is measured. */
export interface TransportSettings {
  concurrency: number;
  timeoutMs: number;
  /** Attempts per call, and the first wait between them. */
  retry: { attempts: number; firstWaitMs: number };
}

/** A model that a run asks. */
export interface Endpoint<Kind = Client> {
  id: string;
  pricing: Pricing;
  limits?: RequestLimits;
  /** Absent in a dry run. */
  client?: Kind;
  /** Asks the host's free endpoint for a request's input tokens, where its API has one. */
  counter?: Client;
  /** Its base URL with any token removed, in a live run. */
  host?: string;
  warning?: string;
}

/** What is needed to run a protocol: every name turned into the thing that it names. */
export interface Setup {
  manifest: Manifest;
  folder: string;
  /** The protocol's arms, and both controls. */
  arms: ReadonlyMap<string, Arm>;
  makeCase: CaseSource['makeCase'];
  /** The logs whose bills are replayed through the arms, at this model's prices and this rate of rereads. */
  billed: { logs: RunLog[]; model: Model; rereads: number };
  endpoints: { reader: Endpoint<Client | DeferredClient> } & Partial<Record<CompactingModel, Endpoint>>;
  countTokens(text: string): number;
  imageTokens(size: Size): number;
  /** Set in a dry run on a user's log, to say how much of it a factsheet could hold. */
  surveyIdentifiers?(random: Random): SheetCounts;
  /** What a live run's folder keeps. */
  inputs(): Inputs;
  /** The host or the program that the questions go to, fit to be shown. */
  destination?: string;
  /** The proxies that it starts, each with its command line. */
  programs?: string[];
  transport: TransportSettings;
  maxCostUsd: number;
  /** What the earlier runs of the same command spent, which counts against the limit too. */
  spentElsewhereUsd?: number;
  /** Whether to stay until a batch is done. */
  wait: boolean;
  /** The user has seen that a batch whose response was lost never arrived. */
  resend?: boolean;
  warnings: string[];
}

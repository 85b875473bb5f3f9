import { sumBy } from '../base/numbers.js';
import type { Conversation } from './conversation.js';
import type { ImagePart, Part, Size, TextPart } from './part.js';
import type { Usage } from './usage/usage.js';

export type { ImagePart, Part, Size, TextPart, Usage };

export function sizeText({ width, height }: Size): string {
  return `${width}x${height}`;
}

/** From `WxH`. */
export function parseSize(text: string): Size {
  const [width = 0, height = 0] = text.split('x').map(Number);
  return { width, height };
}

/** What a client may know of a probe. */
export interface Question {
  id: string;
  text: string;
  cue?: string;
}

export interface Request {
  /** Stable across a resume, opaque, and safe as a file name or a batch's custom id. */
  id: string;
  /** The transcript as an arm shows it. It goes before the prompt. */
  context: readonly Part[];
  /** The same context with its roles and tools, where it has them. A client may send either. */
  conversation?: Conversation;
  /** Instructions and questions, ready to send. */
  prompt: string;
  /** The questions in `prompt`, for a reader that is not a language model. */
  questions: readonly Question[];
  /** Set, to one value, on requests that share their context, which is then worth caching. */
  cacheKey?: string;
}

/** What is known of an attempt's bill. With neither field, it may have been billed. */
interface KnownBill {
  /** The whole bill, as the provider stated it. */
  usage?: Usage;
  /** Known to be free: the request never arrived, or was turned away before the model ran. */
  unbilled?: true;
}

/** A model's answer, or its failure to give one. It is scored, and never asked for again. */
export interface ModelReply extends KnownBill {
  status: 'answered' | 'refused' | 'truncated';
  text: string;
  /** The model that served the call, as the provider names it. */
  model?: string;
  /** The provider's own word for how the reply ended. */
  stop?: string;
  refusalCategory?: string;
  /** Whether OpenAI compressed the request's images, where it says. */
  imageCompression?: 'enabled' | 'disabled';
}

/**
 * - `transient`: a reset, a 5xx or a damaged body. Retried.
 * - `rateLimit`: retried, with fewer calls in flight.
 * - `timeout`: the attempt's deadline passed.
 * - `rejected`: this request will never be taken, though others may be.
 * - `fatal`: a bad key, an unknown model or a spent quota. The run stops.
 */
export type FailureKind = 'transient' | 'rateLimit' | 'timeout' | 'rejected' | 'fatal';

/** The call did not get through. It is never an answer. */
export interface Failure extends KnownBill {
  status: 'failed';
  kind: FailureKind;
  /** The cause and, where there is one, the way out. Never holds a key. */
  reason: string;
  retryAfterMs?: number;
}

export type Reply = ModelReply | Failure;

/** One way to ask. */
export interface Client {
  name: string;
  /** For one of your own: hashed in place of its code, so that replies can be reused. Change it when it behaves differently. */
  version?: string;
  /** Loads what the first call needs, so that the wait is not taken for the model's latency. */
  prepare?(): Promise<void>;
  /** Makes one attempt and returns a failure rather than throwing. It ends promptly once `signal` aborts. */
  ask(request: Request, signal: AbortSignal): Promise<Reply>;
  close?(): Promise<void>;
}

/** A set of requests handed over together. */
export interface Submission {
  /** Unique to this hand-over, and on disk before it starts. */
  tag: string;
  requestIds: readonly string[];
  /** When the hand-over began, in milliseconds since the epoch. */
  at: number;
}

export interface Ticket {
  status: 'submitted';
  ticket: string;
}

export interface Collected {
  status: 'collected';
  /** By request id. */
  replies: ReadonlyMap<string, Reply>;
  /** Nothing more will come under this ticket, so a request without a reply has to be sent again. */
  closed: boolean;
}

/** A way to ask whose replies come later: a provider's batch, or a packet for a person. */
export interface DeferredClient {
  name: string;
  /** Whether replies arrive by themselves, so that waiting for them makes sense. */
  polls: boolean;
  /** The most that one submission may hold. */
  limits: { requests: number; bytes: number };
  /** An upper bound on the bytes that a request adds to a submission. */
  bytesOf(request: Request): number;
  submit(submission: Submission, requests: readonly Request[], signal: AbortSignal): Promise<Ticket | Failure>;
  /** Looks for a submission whose ticket was lost in a crash; null when it never arrived. */
  find(submission: Submission, signal: AbortSignal): Promise<Ticket | Failure | null>;
  collect(ticket: string, requestIds: readonly string[], signal: AbortSignal): Promise<Collected | Failure>;
  /** Deletes what the provider keeps of a closed submission. Call it only once the replies are on disk. */
  discard?(ticket: string, signal: AbortSignal): Promise<Failure | undefined>;
  close?(): Promise<void>;
}

/** Predicts a model's tokens. */
export interface TokenCounter {
  countTokens(text: string): number;
  imageTokens(size: Size): number;
}

export function imageParts(parts: readonly Part[]): ImagePart[] {
  return parts.filter((part) => part.type === 'image');
}

export function countPartTokens(parts: readonly Part[], { countTokens, imageTokens }: TokenCounter): number {
  return sumBy(parts, (part) => (part.type === 'text' ? countTokens(part.text) : imageTokens(part)));
}

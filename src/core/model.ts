import type { Size } from './client.js';

/** How a provider turns an image into tokens. A constant that is left out is that of the rule's vendor. */
export type Billing = {
  /** Tokens that every image costs on top of the rule. */
  perImage?: number;
} /** Padded to whole cells, as OpenAI's 32 px patches are. */ & (
  | { rule: 'patch'; multiplier: number; cell?: number; maxSide?: number; minPatches?: number; maxPatches?: number }
  /** OpenAI's 512 px tiles. */
  | { rule: 'tile'; base: number; perTile: number; cell?: number; maxSide?: number; maxShortSide?: number }
  | { rule: 'anthropic'; tier: 'standard' | 'high-res'; cell?: number; maxSide?: number; maxTokens?: number }
  | { rule: 'xai' }
  | { rule: 'gemini-2'; perTile?: number }
  /** Scaled up or down to fill a budget. With `cell`, the size that it is scaled to is known. */
  | { rule: 'gemini-3'; budget?: number; cell?: number }
  /** Resampled to the nearest whole cells. */
  | { rule: 'qwen'; cell: number; multiplier?: number; minTokens?: number; maxTokens?: number }
  | { rule: 'flat'; tokens: number }
);

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Twice `input` unless given, as Anthropic has it. */
  cacheWrite1h?: number;
}

/** How a model counts text, as measured. */
export interface TextTokens {
  /** Its tokens for each o200k token of a transcript. */
  transcript: number;
  /** The same for instructions and questions, which are prose. */
  prompt: number;
  /** The tokens that every request costs on top of its content. */
  perRequest: number;
}

export const HTTP_CLIENT_NAMES = ['responses', 'messages', 'chat'] as const;

export type HttpClientName = (typeof HTTP_CLIENT_NAMES)[number];

/** Everything that is known about a model. */
export interface Model {
  id: string;
  client: HttpClientName;
  /** Its vendor's host. Absent for a model that only runs where the user hosts it. */
  baseUrl?: string;
  /** The variable that holds the key for `baseUrl`. */
  keyVariable?: string;
  /** The rule that applies at `detail`. */
  billing: Billing;
  /** The image detail to ask for, where the protocol has such a field. */
  detail?: string;
  /** The largest page that the provider takes without shrinking it. */
  page: Size;
  /** The most images that one request may hold. */
  maxImages?: number;
  /** Text is always estimated with o200k; for `other`, the bill can be far from that. */
  tokenizer: 'o200k' | 'other';
  /** Turns that estimate into the model's own count. */
  textTokens?: TextTokens;
  /** The day on which `calibrate` measured this description. */
  measured?: string;
  /** `explicit`: a prefix is cached only where the request marks it, and writing it costs extra. */
  cache: 'automatic' | 'explicit' | 'none';
  /** Whether the output cap bounds reasoning too. */
  capsReasoning: boolean;
  /** The Chat Completions field for the output cap. */
  capField: 'max_tokens' | 'max_completion_tokens';
  /** Merged into the body of each request. */
  body?: Record<string, unknown>;
  /** Sent to its host with each request. A value is the text itself, or the variable that holds it. */
  headers?: Record<string, string | { variable: string }>;
  /** Overrides the published price. */
  price?: Price;
  /** Overrides the published context window, in tokens. */
  contextWindow?: number;
  maxRequestBytes?: number;
  /** An effort alone would leave its thinking off. */
  effortNeedsThinking?: boolean;
  /** For an id that is not known: the earlier model whose rule and host it takes. */
  assumedFrom?: string;
}

/** The fields of a model that no measurement depends on. They are neither hashed nor written down with the protocol. */
export const UNMEASURED_FIELDS = [
  'client',
  'baseUrl',
  'keyVariable',
  'headers',
  'price',
  'contextWindow',
  'maxRequestBytes',
  'effortNeedsThinking',
  'assumedFrom',
  'measured',
] as const satisfies (keyof Model)[];

/** The most that one request may hold. */
export interface RequestLimits {
  tokens?: number;
  bytes?: number;
  images?: number;
  /** A lower limit, for a request in which an image has a side longer than `side`. */
  largeImages?: { side: number; images: number };
}

/** What the user says of a model: all that is needed for one we do not know, or corrections to one we do. */
export type ModelDescription = Pick<Model, 'id'> & Partial<Omit<Model, 'effortNeedsThinking' | 'assumedFrom'>>;

/** A call's price in dollars. */
export interface Cost {
  usd: number;
  /** The same call with nothing cached, so that arms compare whatever the order of their calls. */
  uncachedUsd: number;
  /** The call's service tier, when that has no known price and the standard one stands in. */
  unpricedTier?: string;
}

/** Dollars for some calls, by how much the model writes: bare answers, a usual amount of thought, or the whole cap. */
export interface CostRange {
  least: number;
  typical: number;
  greatest: number;
}

import { z } from 'zod';

export const HTTP_CLIENT_NAMES = ['responses', 'messages', 'chat'] as const;

const name = z.string().min(1);
const positive = z.int().positive();
const dollars = z.number().nonnegative();
const side = positive.max(8000);
const count = z.int().nonnegative();
const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable, not the key itself');

/** `cacheWrite1h` is twice `input` unless given, as Anthropic has it. */
const tokenPrices = z
  .strictObject({ cacheRead: dollars, cacheWrite: dollars, cacheWrite1h: dollars })
  .partial()
  .extend({ input: dollars, output: dollars });
export const price = z
  .union([tokenPrices, z.literal(0).transform((): z.infer<typeof tokenPrices> => ({ input: 0, output: 0 }))])
  .describe('Dollars per million tokens, or 0 for a model that is free.');

/** Tokens that every image costs on top of the rule. */
const perImage = count.optional();
const constant = positive.optional();
const multiplier = z.number().positive();

/** How a provider turns an image into tokens. A constant that is left out is that of the rule's vendor. */
const billing = z.discriminatedUnion('rule', [
  // Padded to whole cells, as OpenAI's 32 px patches are.
  z.strictObject({
    rule: z.literal('patch'),
    multiplier,
    cell: constant,
    maxSide: constant,
    minPatches: constant,
    maxPatches: constant,
    perImage,
  }),
  // OpenAI's 512 px tiles.
  z.strictObject({
    rule: z.literal('tile'),
    base: count,
    perTile: count,
    cell: constant,
    maxSide: constant,
    maxShortSide: constant,
    perImage,
  }),
  z.strictObject({
    rule: z.literal('anthropic'),
    tier: z.enum(['standard', 'high-res']),
    cell: constant,
    maxSide: constant,
    maxTokens: constant,
    perImage,
  }),
  z.strictObject({ rule: z.literal('xai'), perImage }),
  z.strictObject({ rule: z.literal('gemini-2'), perTile: constant, perImage }),
  // Scaled up or down to fill a budget. With `cell`, the size that it is scaled to is known.
  z.strictObject({ rule: z.literal('gemini-3'), budget: constant, cell: constant, perImage }),
  // Resampled to the nearest whole cells.
  z.strictObject({
    rule: z.literal('qwen'),
    cell: positive,
    multiplier: multiplier.optional(),
    minTokens: constant,
    maxTokens: constant,
    perImage,
  }),
  z.strictObject({ rule: z.literal('flat'), tokens: positive, perImage }),
]);

/** The fields of a request that `body` may not set, each with the reason. */
const OWN_BODY_FIELDS: readonly (readonly [RegExp, string])[] = [
  [/^models?$/, 'the model is the one under "id"'],
  [/^(?:messages|input|prompt|conversation|previous_response_id)$/, 'the content is what is measured'],
  [/^max_(?:output_|completion_)?tokens$/, 'set "maxOutputTokens", which the cost limit counts on'],
  [/^(?:n|best_of)$/, 'only one reply is graded, and the cost limit counts on one'],
  [/^(?:stream|background)$/, 'replies are waited for, or streamed with gateway.stream'],
];

const body = z.record(name, z.unknown()).superRefine((fields, context) => {
  for (const key of Object.keys(fields)) {
    const reason = OWN_BODY_FIELDS.find(([names]) => names.test(key))?.[1];
    if (reason) context.addIssue({ code: 'custom', path: [key], message: `cannot be set here: ${reason}` });
  }
});

const headers = z
  .record(name, z.union([name, z.strictObject({ variable: variableName })]))
  .refine(
    (all) =>
      Object.keys(all).every((key) => /^(?!(?:host|connection|content-\w+|transfer-encoding)$)[\w.-]+$/i.test(key)),
    'expected names such as x-team, and none that HTTP sets itself, such as host or content-type',
  );

export const modelFields = z.strictObject({
  client: z.enum(HTTP_CLIENT_NAMES),
  /** Its vendor's host. Absent for a model that only runs where the user hosts it. */
  baseUrl: name,
  keyVariable: variableName,
  headers: headers.describe('Sent to its host with each request, and never stored.'),
  body: body.describe('Merged into each request. It is part of the measurement, and stored.'),
  billing: billing.describe('How an image becomes tokens. Required for a model that pxrecall does not know.'),
  /** The image detail to ask for, where the API has such a field. `billing` is the rule at this detail. */
  detail: name,
  /** The largest page that the provider takes without shrinking it. */
  page: z.strictObject({ width: side, height: side }),
  maxImages: positive,
  maxRequestBytes: positive,
  contextWindow: positive.describe('In tokens. By default that of the price data.'),
  /** Text is always estimated with o200k; for `other`, the bill can be far from that. */
  tokenizer: z.enum(['o200k', 'other']),
  textTokens: z
    .strictObject({ transcript: multiplier, prompt: multiplier, perRequest: count })
    .describe('Its tokens for each o200k token of a transcript and of a prompt, and the overhead of a request.'),
  measured: z.iso.date().describe('The day on which calibrate measured this description.'),
  /** `explicit`: a prefix is cached only where the request marks it, and writing it costs extra. */
  cache: z.enum(['automatic', 'explicit', 'none']),
  /** Whether the output cap bounds reasoning too. */
  capsReasoning: z.boolean(),
  /** The Chat Completions field for the output cap. */
  capField: z.enum(['max_tokens', 'max_completion_tokens']),
  price,
});

export const modelChoice = z.union([name, modelFields.partial().extend({ id: name })]);

type ModelFields = z.infer<typeof modelFields>;
export type HttpClientName = ModelFields['client'];
export type Billing = ModelFields['billing'];
export type Price = ModelFields['price'];
export type TextTokens = ModelFields['textTokens'];

/** What the user says of a model: all that is needed for one we do not know, or corrections to one we do. */
export type ModelDescription = Partial<ModelFields> & { id: string };

/** Everything that is known about a model. */
export type Model = ModelDescription &
  Pick<ModelFields, 'client' | 'billing' | 'page' | 'tokenizer' | 'cache' | 'capsReasoning' | 'capField'> & {
    /** Setting an effort does not switch its thinking on, so a request has to ask for both. */
    effortNeedsThinking?: boolean;
    /** For an id that is not known: the earlier model whose rule and host it takes. */
    assumedFrom?: string;
  };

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

import { z } from 'zod';
import type { Arm } from './arm.js';
import type { Client } from './client.js';
import { modelChoice as model, price } from './model.js';
import type { Task } from './task.js';

const name = z.string().min(1);
const positive = z.int().positive();
const share = z.number().min(0).max(1);
const strictShare = z.number().gt(0).lt(1);
const dollars = z.number().nonnegative();
const size = z.string().regex(/^[1-9]\d{0,3}x[1-9]\d{0,3}$/, 'expected a size such as 768x1932');

const task = z.strictObject({
  name,
  corpus: name.describe('The file of a select or questions task.').optional(),
  ask: z.enum(['together', 'separately']).describe("Whether a case's probes share one request.").optional(),
});

const namedPage = z.strictObject({
  font: name.describe('A built-in font, or one under "fonts".'),
  cell: size.describe("By default the font's own.").optional(),
  size: size.describe("The largest page. By default the run's.").optional(),
});

const proxy = z.strictObject({
  command: z.array(z.string()).min(1).describe('The program and its arguments. {port} and {upstream} are filled in.'),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()]))
    .describe('Its variables, beside PATH and a temporary HOME. {port} and {upstream} are filled in.')
    .optional(),
  api: z.enum(['messages', 'responses']).describe('How it is given a case.').optional(),
  system: z.string().describe("Your agent's system prompt.").optional(),
  version: name.describe('Lets a repeated command reuse its replies. Change it when the proxy changes.').optional(),
  timeout: z.number().positive().max(86_400).describe('The seconds that it has to start and pack a case.').optional(),
});

const gateLimits = z
  .strictObject({
    correct: share.describe('The least share of probes that are right.'),
    valid: share.describe('The least share of probes with a well-formed reply.'),
    p95Ms: z.number().positive().describe('The greatest nearest-rank 95th percentile of latency, over answered calls.'),
  })
  .partial();

const certifyLimits = z.strictObject({
  recall: strictShare.describe('The least recall, for each shape and for gist.'),
  shapes: z
    .record(name, z.number().min(0).lt(1))
    .describe(
      'The least recall of single shapes, where it differs from "recall", as in { base62: 0.6 }. 0 lifts the limit.',
    )
    .optional(),
  confabulation: strictShare.describe('The greatest share of exact probes with a confident wrong answer.'),
  invention: strictShare.describe('The greatest share of guards that are not answered with a clear "not stated".'),
  alpha: z.number().gt(0).max(0.5).describe('The chance, at most, that an arm which breaks a limit is certified.'),
  trialsPerArm: positive.max(100_000),
  totalTrials: positive.max(100_000),
});

/** The keys that are flags too, each with the argument that its flag takes. */
export const FLAGS = z.registry<{ argument: string }>();

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function flag<Schema extends z.ZodType>(schema: Schema, argument: string, help: string): Schema {
  const described = schema.describe(help);
  FLAGS.add(described, { argument });
  return described;
}

/** What defines a measurement. Every key here goes into the protocol, and so into its hash, unless it is at its default. */
const measured = z.strictObject({
  model: flag(model, '<id>', 'The model under test, which sets billing and page limits.'),
  client: flag(name, '<name>', "responses, messages, chat, ocr, command or packet. By default the model's own."),
  task: flag(
    z.union([name, task]),
    '<name>',
    'full, recall, battery, edit, ids, arithmetic, gist, state, mined, next, questions or select.',
  ),
  transcript: flag(
    z.union([name, z.array(name)]),
    '<file>',
    'Logs, folders of logs, or -. By default synthetic sessions.',
  ),
  scope: flag(z.enum(['all', 'live', 'replaced']), '<scope>', 'Which part of a log to use.'),
  chars: flag(z.union([z.int().min(100).max(50_000_000), z.literal('all')]), '<n|all>', 'The size of one case.'),
  arms: flag(z.array(name).min(1), '<a,b>', 'The arms, such as text,5x8+reflow,prune+9x12+reflow.'),
  trials: flag(positive.max(100_000), '<n>', 'The cases of a sweep, or the most that certify gives one arm.'),
  seed: flag(z.int(), '<n>', 'The seed of the cases.'),
  page: flag(size, '<WxH>', 'The largest page. By default what the model takes unshrunk, up to 768x1932.'),
  pageChars: positive.describe('The most characters on a page.'),
  fonts: z.record(name, z.union([name, z.strictObject({ file: name, size: z.number().positive().optional() })])),
  pages: z.record(name, namedPage).describe('Each name becomes a page.'),
  proxies: z.record(name, proxy).describe('Programs that pack a request on its way. Each name becomes an arm.'),
  factsheetTokens: positive,
  tailTokens: positive,
  rounds: flag(positive.max(100), '<n>', 'How many times a compactor compacts each case as it grows.'),
  summariser: flag(model, '<id>', 'The model that writes summaries. By default the one under test.'),
  scorer: z.strictObject({ model: name, price }).partial().describe('The TypeSafe model behind prune-T.'),
  effort: flag(name, '<level>', "The model's reasoning effort."),
  temperature: flag(z.number().min(0).max(2), '<n>', "The sampling temperature. By default the model's own."),
  maxOutputTokens: positive,
  command: z.array(z.string()).min(1).describe("The command client's program and arguments."),
  commandVersion: flag(
    name,
    '<name>',
    'Lets a repeated command reuse the replies of that program. Change it when the program changes.',
  ),
  gate: z.strictObject({ go: gateLimits, pilot: gateLimits }).partial(),
  certify: certifyLimits.partial(),
});

/** How calls travel and where results go. These can change between one part of a run and the next. */
const transport = z.strictObject({
  baseUrl: flag(name, '<url>', "A host to use in place of the model's own."),
  price: flag(
    price,
    '<in,out>',
    'Dollars per million tokens, or 0 for a model that is free. By default the list price.',
  ),
  packet: flag(name, '<dir>', "The packet client's folder."),
  gateway: z
    .strictObject({ stream: z.boolean(), omitOutputCap: z.boolean(), ignoreUsage: z.boolean(), anthropicVersion: name })
    .partial(),
  allowPxpipe: flag(z.boolean(), '', "Allows a base URL on pxpipe's port."),
  concurrency: flag(positive.max(1024), '<n>', 'The most calls in flight.'),
  timeout: flag(z.number().positive().max(86_400), '<seconds>', 'The deadline of one attempt.'),
  retry: z.strictObject({ attempts: positive.max(100), firstWaitMs: positive.max(60_000) }).partial(),
  maxCost: flag(dollars, '<usd>', 'Stop before spending this.'),
  out: flag(name, '<run>', 'The run folder. By default one under runs/.'),
});

export const MEASURED_KEYS = measured.keyof().options;
export const TRANSPORT_KEYS = transport.keyof().options;

/** Every key of a protocol file. Those in neither half only choose among measured values, or bear on the replay alone. */
export const PROTOCOL_KEYS = {
  $schema: name,
  ...measured.shape,
  models: z.array(model).min(1).describe('Several models: one run each, and a joint report.'),
  target: flag(z.enum(['pxpipe']), '<proxy>', 'Tests the pages that this proxy will draw for the model.'),
  rereads: flag(z.number().min(0).max(1000), '<n>', 'The extra requests that a replay charges for each 100 packed.'),
  ...transport.shape,
};

export const protocolSchema = z.strictObject(PROTOCOL_KEYS).partial().meta({ title: 'pxrecall protocol' });

export type ProtocolFile = z.infer<typeof protocolSchema>;
export type MeasuredOptions = Partial<z.infer<typeof measured>>;
export type ProxyDescription = z.infer<typeof proxy>;
export type GateLimits = z.infer<typeof gateLimits>;
export type Gate = NonNullable<MeasuredOptions['gate']>;
/** What a certificate promises, and how long the search for one may go on. */
export type CertifyLimits = z.infer<typeof certifyLimits>;

/** What the user gave: flags or a program's options, laid over a protocol file. */
export interface Options extends Omit<ProtocolFile, '$schema' | 'arms' | 'task' | 'client'> {
  /** A protocol file to start from. */
  protocol?: string;
  arms?: readonly (string | Arm)[];
  task?: ProtocolFile['task'] | Task;
  client?: string | Client;
  /** Nothing is sent or spent without it. */
  live?: boolean;
  /** Lets a dry run start the proxies and pack through them. */
  startProxies?: boolean;
  /** Sends a sweep through the provider's batch API. */
  batch?: boolean;
  /** Set to false to return with a batch still pending. */
  wait?: boolean;
  /** Sends a batch again whose response was lost, once you have seen that it never arrived. */
  resend?: boolean;
  /** `i/n`: runs every nth case of a sweep, from case i. */
  shard?: string;
  /** Where the relative paths in `command` start from. By default the folder of the protocol file that names it. */
  commandFolder?: string;
  /** The same as command-line words, by key, before the protocol file was read. */
  flags?: Record<string, string[]>;
}

/** These hold for one command alone. No run folder keeps them, and no offered command repeats them. */
export const ONE_OFF_KEYS: readonly string[] = ['live', 'startProxies', 'wait', 'resend'];

/** The name of an arm, a task or a client, whether it is built in or the user's own object. */
export function nameOf(part: string | { name: string }): string {
  return typeof part === 'string' ? part : part.name;
}

/** Options before they are checked, when a price may still be written as 0. */
export type GivenOptions = Omit<Options, 'price'> & { price?: z.input<typeof price> };

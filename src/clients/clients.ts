import { InputError, suggestion } from '../base/errors.js';
import type { Client, DeferredClient } from '../core/client.js';
import type { HttpClientName } from '../core/model.js';
import type { Protocol } from '../core/protocol.js';
import { MESSAGE_BATCHES } from './anthropic/batch.js';
import { MESSAGES } from './anthropic/messages.js';
import { type CommandOptions, commandClient } from './command/command.js';
import type { BatchApi } from './http/batch.js';
import { countingWire } from './http/counting.js';
import type { Wire } from './http/wire.js';
import { ocrClient } from './ocr/ocr.js';
import { openaiBatches } from './openai/batch.js';
import { CHAT } from './openai/chat.js';
import { RESPONSES } from './openai/responses.js';
import { type PacketOptions, packetClient } from './packet.js';

/** A provider's API. Its reader is the model, which can write a summary and remembers nothing between calls. */
interface HttpRow {
  wire: Wire;
  batches: BatchApi;
  /** The endpoint that counts a request's tokens for free. */
  counting: Wire | undefined;
  /** The variables that name a host of the user's own, and the key for it. */
  variables: { host: string; key: string };
}

/** A reader that is not a provider, and so costs nothing that we can count. */
interface LocalRow {
  create(options: CommandOptions & PacketOptions): Client | DeferredClient;
  /** How reports name it. */
  reader: string;
  writesSummaries: boolean;
  /** If so, each arm needs cases of its own. */
  remembersCases: boolean;
}

const OPENAI_VARIABLES = { host: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' };
const ANTHROPIC_VARIABLES = { host: 'ANTHROPIC_BASE_URL', key: 'ANTHROPIC_API_KEY' };

export const CLIENTS = {
  responses: {
    wire: RESPONSES,
    batches: openaiBatches(RESPONSES, '/v1/responses'),
    counting: countingWire(RESPONSES, '/responses/input_tokens', [
      'model',
      'input',
      'instructions',
      'reasoning',
      'tools',
    ]),
    variables: OPENAI_VARIABLES,
  },
  messages: {
    wire: MESSAGES,
    batches: MESSAGE_BATCHES,
    counting: countingWire(MESSAGES, '/v1/messages/count_tokens', ['model', 'messages', 'system', 'thinking', 'tools']),
    variables: ANTHROPIC_VARIABLES,
  },
  chat: {
    wire: CHAT,
    batches: openaiBatches(CHAT, '/v1/chat/completions'),
    counting: undefined,
    variables: OPENAI_VARIABLES,
  },
  ocr: { create: (): Client => ocrClient(), reader: 'OCR', writesSummaries: false, remembersCases: false },
  command: { create: commandClient, reader: 'a command', writesSummaries: true, remembersCases: false },
  packet: { create: packetClient, reader: 'an outside reader', writesSummaries: false, remembersCases: true },
} satisfies Record<HttpClientName, HttpRow> & Record<string, HttpRow | LocalRow>;

const ROWS = new Map<string, HttpRow | LocalRow>(Object.entries(CLIENTS));

export function checkClientName(name: string): string {
  if (ROWS.has(name)) return name;
  const known = [...ROWS.keys()];
  throw new InputError(`Unknown client "${name}".${suggestion(name, known)} The clients are ${known.join(', ')}.`);
}

export function isHttpClient(name: string): name is HttpClientName {
  return 'wire' in (ROWS.get(name) ?? {});
}

/** Undefined for an HTTP client, and for one of the user's own. */
export function localClient(name: string): LocalRow | undefined {
  const row = ROWS.get(name);
  return row && 'create' in row ? row : undefined;
}

/** Whether a host that serves one client can be expected to serve the other. */
export function sharesHosts(one: HttpClientName, other: HttpClientName): boolean {
  return CLIENTS[one].variables === CLIENTS[other].variables;
}

/** How reports name a run's reader. */
export function readerName({ client, model, own }: Pick<Protocol, 'client' | 'model' | 'own'>): string {
  if (isHttpClient(client) && !own?.client) return model.id;
  const builtIn = own?.client ? undefined : localClient(client)?.reader;
  return `read by ${builtIn ?? `the client "${client}"`}, priced as ${model.id}`;
}

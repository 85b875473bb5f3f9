import type { Client, DeferredClient } from '../core/client.js';
import type { HttpClientName } from '../core/model.js';
import { anthropicBatchClient } from './anthropic/batch.js';
import { messagesClient } from './anthropic/messages.js';
import type { HttpOptions } from './http/connection.js';
import { openaiBatchClient } from './openai/batch.js';
import { CHAT, chatClient } from './openai/chat.js';
import { RESPONSES, responsesClient } from './openai/responses.js';

export const HTTP_CLIENTS: Record<HttpClientName, (options: HttpOptions) => Client> = {
  responses: responsesClient,
  messages: messagesClient,
  chat: chatClient,
};

export const BATCH_CLIENTS: Record<HttpClientName, (options: HttpOptions) => DeferredClient> = {
  responses: (options: HttpOptions): DeferredClient => openaiBatchClient(RESPONSES, '/v1/responses', options),
  messages: anthropicBatchClient,
  chat: (options: HttpOptions): DeferredClient => openaiBatchClient(CHAT, '/v1/chat/completions', options),
};

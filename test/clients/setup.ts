import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLIENTS } from '../../src/clients/clients.js';
import type { Connection } from '../../src/clients/http/connection.js';
import { directClient, type HttpOptions } from '../../src/clients/http/wire.js';
import type { ImagePart, Request } from '../../src/core/client.js';
import type { HttpClientName, Model } from '../../src/core/model.js';
import { listen, type ProviderOptions, startProvider } from '../support/provider.js';

export const KEY = 'sk-dummy-4f9a2c71e0b3';
export const NAMES = ['responses', 'messages', 'chat'] as const;

export const never = () => new AbortController().signal;

/** Clients never decode a page, so any bytes will do. These sit inside a larger buffer, as pooled ones do. */
export function page(...bytes: number[]): ImagePart {
  return { type: 'image', width: 8, height: 8, png: new Uint8Array([7, ...bytes, 7]).subarray(1, -1) };
}

export function request(overrides: Partial<Request> = {}): Request {
  return {
    id: 'r1',
    context: [{ type: 'text', text: 'Read these.' }, page(1, 2, 3), page(4, 5), { type: 'text', text: 'Values: é' }],
    prompt: 'Which port?',
    questions: [],
    ...overrides,
  };
}

export function closing<T extends { close?(): Promise<void> }>(thing: T): T {
  onTestFinished(() => thing.close?.());
  return thing;
}

export function folder() {
  const path = mkdtempSync(join(tmpdir(), 'pxrecall test '));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export async function provider(options: Partial<ProviderOptions> = {}) {
  return closing(await startProvider({ answer: () => '6021', ...options }));
}

/** A server that gives every request this response. */
export async function canned(body: unknown, status = 200, headers = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return closing(await listen((_request, response) => response.writeHead(status, headers).end(text)));
}

export type Overrides = Partial<Omit<HttpOptions, 'model' | 'connection'>> & {
  model?: Partial<Model>;
  connection?: Partial<Connection>;
};

export function optionsFor(name: HttpClientName, url: string, overrides: Overrides = {}): HttpOptions {
  const baseUrl = name === 'messages' ? url : `${url}/v1`;
  return {
    maxOutputTokens: 32_000,
    gateway: {},
    ...overrides,
    connection: { baseUrl, apiKey: KEY, keyVariable: 'ACME_API_KEY', proxy: {}, ...overrides.connection },
    model: {
      id: 'acme-1',
      client: name,
      billing: { rule: 'flat', tokens: 100 },
      page: { width: 768, height: 1932 },
      tokenizer: 'other',
      cache: 'none',
      capsReasoning: true,
      capField: 'max_tokens',
      ...overrides.model,
    },
  };
}

export function httpClient(name: HttpClientName, url: string, overrides?: Overrides) {
  return closing(directClient(CLIENTS[name].wire, optionsFor(name, url, overrides)));
}

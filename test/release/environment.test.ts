import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { type RunOptions, sweep } from '../../src/index.js';
import { KEY, loopback } from '../support/loopback.js';
import { startProxy } from '../support/provider/proxy.js';

const ONE_CALL = { task: 'gist', chars: 2000, trials: 1, arms: ['text'], retry: { attempts: 1 } };
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);

describe('hosts and keys', () => {
  const described = { id: 'grok-4.5', keyVariable: 'OWN_API_KEY' };

  // The loopback provider is known only through the three BASE_URL variables.
  it.each<[string, string, RunOptions]>([
    ['OPENAI_API_KEY', 'responses', { model: 'gpt-5.5' }],
    ['OPENAI_API_KEY', 'chat', { model: 'gpt-5.5', client: 'chat' }],
    ['ANTHROPIC_API_KEY', 'messages', { model: 'claude-opus-5' }],
    ['TYPESAFE_API_KEY', 'typesafe', { arms: ['prune-0.5'], chars: 20_000 }],
    ['OWN_API_KEY', 'responses', { model: described }],
  ])('send %s to the %s host', async (variable, api, options) => {
    const { live, provider } = await loopback({ apiKey: undefined, answer: () => '{}' });
    vi.stubEnv(variable, `${KEY}-chosen`);
    await sweep({ ...live, ...ONE_CALL, ...options });
    const { headers } = provider.calls.find((call) => call.api === api);
    expect(headers['x-api-key'] ?? headers.authorization).toContain(`${KEY}-chosen`);
  });
});

describe('proxies', () => {
  async function tunnelsWith(scheme: string, variables: (proxy: string) => Record<string, string>) {
    const { live, provider } = await loopback({ answer: () => '{}' });
    const proxy = await startProxy(provider.url);
    onTestFinished(() => proxy.close());
    for (const name of PROXY_VARIABLES) vi.stubEnv(name, '');
    for (const [name, value] of Object.entries(variables(proxy.url))) vi.stubEnv(name, value);
    // The provider speaks no TLS, so an https call fails, but only after it has asked for its tunnel.
    const baseUrl = `${provider.url.replace('http', scheme)}/v1`;
    await Promise.allSettled([sweep({ ...live, ...ONE_CALL, baseUrl })]);
    return { tunnels: proxy.tunnels.length, calls: provider.calls.length };
  }

  it.each(['HTTP_PROXY', 'http_proxy'])('carry http calls under %s', async (name) => {
    expect(await tunnelsWith('http', (proxy) => ({ [name]: proxy }))).toEqual({ tunnels: 1, calls: 1 });
  });

  it.each(['HTTPS_PROXY', 'https_proxy'])('carry https calls under %s', async (name) => {
    expect((await tunnelsWith('https', (proxy) => ({ [name]: proxy }))).tunnels).toBeGreaterThan(0);
  });

  it.each(['NO_PROXY', 'no_proxy'])('are passed by under %s', async (name) => {
    const variables = (proxy: string) => ({ HTTP_PROXY: proxy, [name]: '127.0.0.1' });
    expect(await tunnelsWith('http', variables)).toEqual({ tunnels: 0, calls: 1 });
  });
});

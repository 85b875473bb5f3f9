import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { chooseModel, endpointsFor } from '../../src/config/endpoints.js';
import { connectionFor } from '../../src/config/environment.js';

// These tests only choose a host. Nothing connects to one.
const LOCAL = 'http://127.0.0.1:8000/v1';
const OTHER = 'http://127.0.0.1:9000/v1';
const OWN = { id: 'own', billing: { rule: 'xai' }, baseUrl: LOCAL };

function choose(model, options = {}) {
  const chosen = chooseModel(model);
  const { baseUrl, apiKey } = connectionFor({ ...chosen, client: chosen.model.client, ...options });
  return [baseUrl, apiKey];
}

beforeEach(() => {
  for (const vendor of ['XAI', 'OPENAI', 'GEMINI', 'ANTHROPIC', 'OWN'])
    vi.stubEnv(`${vendor}_API_KEY`, vendor.toLowerCase());
  for (const vendor of ['OPENAI', 'ANTHROPIC']) vi.stubEnv(`${vendor}_BASE_URL`, ' ');
});
afterEach(() => vi.unstubAllEnvs());

describe('a key', () => {
  it.each([
    ['grok-4.5', 'https://api.x.ai/v1', 'xai'],
    ['gpt-5.5', 'https://api.openai.com/v1', 'openai'],
    ['claude-opus-5', 'https://api.anthropic.com', 'anthropic'],
    ['gemini-2.5-flash', 'https://generativelanguage.googleapis.com/v1beta/openai', 'gemini'],
  ])("for %s goes to its vendor's host when the base URL is blank", (model, host, key) => {
    expect(choose(model)).toEqual([host, key]);
  });

  it("of a vendor does not follow its model to the user's host", () => {
    expect(choose('grok-4.5', { baseUrl: LOCAL })).toEqual([LOCAL, 'openai']);
    vi.stubEnv('OPENAI_BASE_URL', OTHER);
    expect(choose('grok-4.5')).toEqual([OTHER, 'openai']);
  });

  it("is never OpenAI's for Grok's own host", () => {
    vi.stubEnv('XAI_API_KEY', '');
    expect(() => choose('grok-4.5')).toThrow(/XAI_API_KEY is not set/);
  });

  it('with a line break is refused without being quoted', () => {
    vi.stubEnv('XAI_API_KEY', 'secret\nsecret');
    expect(() => choose('grok-4.5')).toThrow(/^XAI_API_KEY holds(?!.*secret)/s);
  });

  it('of a described model stays with the described host', () => {
    expect(choose(OWN)).toEqual([LOCAL, '']);
    expect(choose({ ...OWN, keyVariable: 'OWN_API_KEY' })).toEqual([LOCAL, 'own']);
    expect(choose({ ...OWN, keyVariable: 'OWN_API_KEY' }, { baseUrl: OTHER })).toEqual([OTHER, 'openai']);
  });
});

describe('a host', () => {
  it.each([
    ['qwen3-vl', {}],
    ['grok-4.5', { client: 'messages' }],
    ['claude-opus-5', { client: 'chat' }],
  ])('is not guessed for %s with %o', (model, options) => {
    expect(() => choose(model, options)).toThrow(/No host is known/);
  });

  it("on pxpipe's port is refused unless allowed", () => {
    const baseUrl = 'http://127.0.0.1:47821/v1';
    expect(() => choose('grok-4.5', { baseUrl })).toThrow(/pxpipe's proxy.*--allow-pxpipe/);
    expect(choose('grok-4.5', { baseUrl, allowPxpipe: true })[0]).toBe(baseUrl);
  });

  it.each(['sk-secret', 'localhost:8000/secret', 'http://me:secret@127.0.0.1/v1'])(
    'written as %s is refused without repeating it',
    (baseUrl) => {
      expect(() => choose('grok-4.5', { baseUrl })).toThrow(/^The base URL(?!.*secret)/);
    },
  );
});

describe('a batch', () => {
  const plan = (model, options = {}) => endpointsFor(chooseModel(model), { batch: true, ...options }, []);

  it.each([
    ['grok-4.5', {}],
    ['gemini-3.6-flash', {}],
    ['grok-4.5', { client: 'chat', baseUrl: 'https://eu-west-1.api.x.ai/v1' }],
  ])("of %s with %o is refused in a dry run, as that batch API is not OpenAI's", (model, options) => {
    expect(() => plan(model, options)).toThrow(/has another\. Drop --batch/);
  });

  it.each(['gpt-5.5', 'claude-opus-5'])('of %s can be planned', (model) => expect(plan(model).reader.id).toBe(model));
});

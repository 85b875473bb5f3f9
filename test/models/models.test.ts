import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import { resolveModel } from '../../src/models/models.js';

describe('resolving a model', () => {
  it.each([
    ['openai/gpt-5.5', 'gpt-5.5'],
    ['gpt-4o-2024-08-06', 'gpt-4o'],
    ['gpt-4o-mini-2024-07-18', 'gpt-4o-mini'],
    ['anthropic/claude-opus-4.8', 'claude-opus-4-8'],
    ['claude-sonnet-4-20250514', 'claude-sonnet-4'],
    ['claude-haiku-4-5@20251001', 'claude-haiku-4-5'],
    ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5'],
    ['x-ai/grok-4.5:online', 'grok-4.5'],
    ['models/gemini-2.5-flash-preview-09-2025', 'gemini-2.5-flash'],
    ['Qwen/Qwen3-VL-8B-Instruct', 'qwen3-vl'],
    ['qwen2.5vl:7b', 'qwen2.5-vl'],
  ])('reads %s as %s and keeps the id as typed', (id, known) => {
    expect(resolveModel(id)).toEqual({ ...resolveModel(known), id });
  });

  it.each([
    ['claude-fable-5[1m]', 'claude-fable-5', 'claude-fable-5'],
    ['anthropic/claude-4.6-opus', 'claude-opus-4-6'],
    ['openai.gpt-5.5', 'gpt-5.5'],
    ['us.openai.gpt-5.6-sol', 'gpt-5.6-sol'],
    ['claude-mythos-5', 'claude-fable-5'],
    ['@cf/qwen/qwen3.8-27b', 'qwen3.8'],
    ['Qwen/Qwen3.5-397B-A17B', 'qwen3.5'],
    ['moonshotai/Kimi-K3', 'kimi-k3'],
    ['zai-org/GLM-5.3-Flash', 'glm-5.3-flash'],
    ['gemma4:12b', 'gemma-4'],
  ])('knows %s as %s, and assumes nothing', (typed, known, id = typed) => {
    expect(resolveModel(typed)).toEqual({ ...resolveModel(known), id });
  });

  it.each([
    ['grok-5', 'grok-4.7'],
    ['x-ai/grok-4.8-fast', 'grok-4.7'],
    ['gpt-5.10', 'gpt-5.6'],
    ['gpt-5.3-codex', 'gpt-5.2-codex'],
    ['gpt-7-luna-2027-03-01', 'gpt-6.3-astra'],
    ['claude-opus-4-10', 'claude-opus-4-8'],
    ['claude-sonnet-6', 'claude-sonnet-5-6'],
    ['claude-mythos-6', 'claude-fable-5-2'],
    ['gemini-4-flash', 'gemini-3.8-flash'],
    ['Qwen/Qwen4-VL-8B', 'qwen3.8'],
    ['kimi-k3.1', 'kimi-k3'],
  ])('gives %s the rule and host of %s, and says so', (id, assumedFrom) => {
    expect(resolveModel(id)).toEqual({ ...resolveModel(assumedFrom), id, assumedFrom });
  });

  it.each(['grok-5', 'claude-mythos-5', 'openai.gpt-5.5', 'claude-fable-5[1m]', 'kimi-k3', 'gemma-4'])(
    'measures %s as any other model once it is described with a rule, so that its earlier runs keep their hash',
    (id) => {
      const billing = { rule: 'flat', tokens: 280 } as const;
      const { baseUrl, keyVariable, ...described } = resolveModel({ id, billing });
      expect(described).toEqual({ ...resolveModel({ id: 'mine', billing }), id });
    },
  );

  it.each(['grok-3', 'gpt-7-audio', 'gpt-4o-audio-preview', 'o3-mini', 'qwen3-8b', 'llama-5', 'constructor', ''])(
    'lends no rule to "%s"',
    (id) => expect(() => resolveModel(id)).toThrow(InputError),
  );

  it('suggests a near name, names calibrate, and shows how to describe a model', () => {
    expect(() => resolveModel('grock-4.5')).toThrow(/Did you mean "grok-4.5"\?.*calibrate[\s\S]*billing: \{ rule:/);
  });

  it.each([
    ['grok-4.5', 'responses', 'https://api.x.ai/v1', 'XAI_API_KEY'],
    ['gpt-5.5', 'responses', 'https://api.openai.com/v1', 'OPENAI_API_KEY'],
    ['claude-opus-5', 'messages', 'https://api.anthropic.com', 'ANTHROPIC_API_KEY'],
    ['gemini-3.6-flash', 'chat', 'https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI_API_KEY'],
    ['qwen3-vl', 'chat', undefined, undefined],
  ])('sends %s to its own vendor', (id, ...route) => {
    const { client, baseUrl, keyVariable } = resolveModel(id);
    expect([client, baseUrl, keyVariable]).toEqual(route);
  });

  it.each([
    ['grok-4.5', 768, 1932],
    ['gpt-4o', 768, 1932],
    ['claude-opus-4-7', 768, 1932],
    ['claude-sonnet-4-6', 768, 1568],
    ['qwen2.5-vl', 756, 1932],
    ['qwen3-vl', 768, 1920],
    ['kimi-k2.5', 768, 1932],
    ['gemma-4', 672, 960],
  ])('sizes the page of %s at %ix%i', (id, width, height) => {
    expect(resolveModel(id).page).toEqual({ width, height });
  });

  it('knows which Claude thinks only when told to', () => {
    const ids = ['opus-4-5', 'sonnet-4-6', 'opus-4-6', 'opus-4-7', 'opus-4-8', 'opus-5', 'haiku-4-5'];
    expect(ids.filter((id) => resolveModel(`claude-${id}`).effortNeedsThinking)).toEqual(ids.slice(1, 5));
  });

  it('gives an unknown model safe defaults once it has a billing rule', () => {
    expect(() => resolveModel({ id: 'mine', client: 'chat' })).toThrow(/billing/);
    const model = resolveModel({ id: 'mine', billing: { rule: 'flat', tokens: 280 } });
    expect(model).toMatchObject({ client: 'chat', cache: 'none', capsReasoning: false });
    expect(model).not.toHaveProperty('baseUrl');
  });

  it('lays a description over the known row, and resizes the page for its rule', () => {
    const billing = { rule: 'anthropic', tier: 'standard' } as const;
    const model = resolveModel({ id: 'gpt-5.5', billing, maxImages: 4, client: undefined });
    expect(model).toMatchObject({ client: 'responses', maxImages: 4, page: { width: 768, height: 1568 } });
  });

  it("never takes a vendor's key to another host", () => {
    const moved = { id: 'grok-4.5', baseUrl: 'http://127.0.0.1:9/v1' };
    expect(resolveModel(moved).keyVariable).toBeUndefined();
    expect(resolveModel({ ...moved, keyVariable: 'GATEWAY_KEY' }).keyVariable).toBe('GATEWAY_KEY');
  });

  it('bills and sizes by the described detail, and refuses one that the model lacks', () => {
    expect(resolveModel({ id: 'gpt-5.5', detail: 'low' }).page).toEqual({ width: 512, height: 512 });
    expect(() => resolveModel({ id: 'gpt-4o', detail: 'original' })).toThrow(/auto, high, low/);
  });
});

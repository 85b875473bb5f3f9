import type { Billing, Model } from '../core/model.js';
import { parseModelName } from './names.js';

/** What all the models of one vendor share. */
export type Vendor = Omit<Model, 'id' | 'billing' | 'page' | 'price'> & {
  /** The vendor's id in the price data. */
  priceList?: string;
};

export interface Family extends Vendor {
  /** Dots and hyphens are interchangeable, and a snapshot date may follow. */
  names: readonly string[];
  /** Further canonical names, where sizes or previews are too many to list. */
  pattern?: RegExp;
  /** The rule at the default detail. */
  billing: Billing;
  /** The rule at each detail that the model takes. Absent where detail changes nothing. */
  details?: Readonly<Record<string, Billing>>;
}

/** Assumes the least: no host, no cache, and an output cap that reasoning may overrun. */
export const SELF_HOSTED: Vendor = {
  client: 'chat',
  tokenizer: 'other',
  cache: 'none',
  capsReasoning: false,
  capField: 'max_tokens',
};

// On a full page `high` gives the pixels and the bill of `original`, and every gateway takes it.
const OPENAI: Vendor = {
  client: 'responses',
  baseUrl: 'https://api.openai.com/v1',
  keyVariable: 'OPENAI_API_KEY',
  priceList: 'openai',
  detail: 'high',
  maxImages: 1500,
  maxRequestBytes: 512_000_000,
  tokenizer: 'o200k',
  cache: 'automatic',
  capsReasoning: true,
  capField: 'max_completion_tokens',
};

const XAI: Vendor = {
  client: 'responses',
  baseUrl: 'https://api.x.ai/v1',
  keyVariable: 'XAI_API_KEY',
  priceList: 'x-ai',
  detail: 'high',
  tokenizer: 'other',
  cache: 'automatic',
  capsReasoning: false,
  capField: 'max_completion_tokens',
};

const ANTHROPIC: Vendor = {
  client: 'messages',
  baseUrl: 'https://api.anthropic.com',
  keyVariable: 'ANTHROPIC_API_KEY',
  priceList: 'anthropic',
  maxImages: 600,
  // Anthropic allows 32 MB, but a fifth of one user's requests failed from 20 MiB on (teamchong/pxpipe#157).
  maxRequestBytes: 20_000_000,
  tokenizer: 'other',
  cache: 'explicit',
  capsReasoning: true,
  capField: 'max_tokens',
};

const GOOGLE: Vendor = {
  client: 'chat',
  baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
  keyVariable: 'GEMINI_API_KEY',
  priceList: 'google',
  tokenizer: 'other',
  cache: 'automatic',
  capsReasoning: true,
  capField: 'max_tokens',
};

const MOONSHOT: Vendor = {
  ...SELF_HOSTED,
  baseUrl: 'https://api.moonshot.ai/v1',
  keyVariable: 'MOONSHOT_API_KEY',
  priceList: 'moonshotai',
};

const ZAI: Vendor = {
  ...SELF_HOSTED,
  baseUrl: 'https://api.z.ai/api/paas/v4',
  keyVariable: 'ZAI_API_KEY',
  priceList: 'zai',
};

type Rules = Pick<Family, 'billing' | 'details'>;

function patch(maxSide: number, maxPatches?: number, multiplier = 1.2): Billing {
  return { rule: 'patch', multiplier, maxSide, ...(maxPatches === undefined ? {} : { maxPatches }) };
}

/** `auto` acts as `high` unless the row says otherwise. */
function byDetail(high: Billing, others: Record<string, Billing> = { low: high }): Rules {
  return { billing: high, details: { auto: high, high, ...others } };
}

function tiles(base: number, perTile: number): Rules {
  return byDetail({ rule: 'tile', base, perTile }, { low: { rule: 'tile', base, perTile: 0 } });
}

/** From GPT-5.5 on, `auto` acts as `original` and `low` is a thumbnail. */
function withOriginal(high: Billing, original: Billing): Rules {
  return byDetail(high, { low: patch(512), original, auto: original });
}

function kimi(maxPatches: number): Billing {
  return { rule: 'patch', multiplier: 1, cell: 28, maxSide: 7168, maxPatches };
}

/** Every name made of one word from each list. */
function combined(starts: readonly string[], ends: readonly string[]): string[] {
  return starts.flatMap((start) => ends.map((end) => start + end));
}

const GPT_VARIANTS = ['', '-chat', '-codex', '-pro'];

export const FAMILIES: readonly Family[] = [
  // No bill at `low` detail has been measured.
  {
    ...XAI,
    names: ['grok-4.5', 'grok-4.6', 'grok-4.7'],
    ...byDetail({ rule: 'xai' }, { original: { rule: 'xai' } }),
  },

  // OpenAI publishes the rule of gpt-6-astra alone; the rest of that generation is taken to share it.
  {
    ...OPENAI,
    names: [
      ...combined(['gpt-6', 'gpt-6.2', 'gpt-6.3'], ['-astra']),
      ...combined(['gpt-6', 'gpt-6.1', 'gpt-6.2'], ['-sol']),
      'gpt-6.1-terra',
      'gpt-6-luna',
    ],
    // No price list has the other variants, so they are never offered by name.
    pattern: /^gpt-6(?:-[1-3])?-(?:astra|sol|terra|luna)$/,
    ...withOriginal(patch(65_535, 2500), patch(65_535)),
    cache: 'explicit',
  },
  {
    ...OPENAI,
    names: ['gpt-5.6', 'gpt-5.6-sol', 'gpt-5.6-terra', 'gpt-5.6-luna'],
    ...withOriginal(patch(2048, 2500), patch(65_535)),
    cache: 'explicit',
  },
  { ...OPENAI, names: combined(['gpt-5.5'], GPT_VARIANTS), ...withOriginal(patch(2048, 2500), patch(6000, 10_000)) },
  {
    ...OPENAI,
    names: ['gpt-5.4', 'gpt-5.4-mini', 'gpt-5.4-nano', 'gpt-5.4-pro'],
    ...byDetail(patch(2048, 2500), { low: patch(2048, 6144), original: patch(6000, 10_000) }),
  },
  { ...OPENAI, names: combined(['gpt-5.2'], GPT_VARIANTS), ...byDetail(patch(2048, 6144)) },
  { ...OPENAI, names: ['gpt-4.1-mini'], ...byDetail(patch(2048, 6144, 1.62)) },
  { ...OPENAI, names: ['gpt-5-mini'], ...byDetail(patch(2048, 1536)) },
  { ...OPENAI, names: ['gpt-5-nano'], ...byDetail(patch(2048, 1536, 1.5)) },
  { ...OPENAI, names: ['gpt-4.1-nano'], ...byDetail(patch(2048, 1536, 2.46)) },
  { ...OPENAI, names: ['o4-mini'], ...byDetail(patch(2048, 1536, 1.72)) },
  { ...OPENAI, names: ['gpt-5', 'gpt-5-chat', 'gpt-5.1', 'gpt-5.1-chat'], ...tiles(70, 140) },
  // These have no published rule, and are taken to share that of the models that they were tuned from.
  { ...OPENAI, names: ['gpt-5-codex', 'gpt-5.1-codex', 'gpt-5.1-codex-max'], ...tiles(70, 140) },
  { ...OPENAI, names: ['gpt-4o', 'gpt-4.1'], ...tiles(85, 170) },
  { ...OPENAI, names: ['gpt-4o-mini'], ...tiles(2833, 5667) },
  { ...OPENAI, names: ['o1', 'o1-pro', 'o3'], ...tiles(75, 150) },

  {
    ...ANTHROPIC,
    names: [
      ...combined(['claude-opus-'], ['5', '5-5', '5-6']),
      ...combined(['claude-sonnet-'], ['5', '5-5', '5-6']),
      ...combined(['claude-fable-'], ['5', '5-1', '5-2']),
      'claude-haiku-5-5',
    ],
    billing: { rule: 'anthropic', tier: 'high-res' },
  },
  {
    ...ANTHROPIC,
    names: ['claude-opus-4-7', 'claude-opus-4-8'],
    billing: { rule: 'anthropic', tier: 'high-res' },
    effortNeedsThinking: true,
  },
  {
    ...ANTHROPIC,
    names: ['claude-opus-4-6', 'claude-sonnet-4-6'],
    billing: { rule: 'anthropic', tier: 'standard' },
    effortNeedsThinking: true,
  },
  {
    ...ANTHROPIC,
    names: [
      ...combined(['claude-opus-', 'claude-sonnet-'], ['4', '4-0', '4-5']),
      ...combined(['claude-'], ['opus-4-1', 'haiku-4-5', '3-7-sonnet', '3-5-sonnet', '3-5-haiku']),
    ],
    billing: { rule: 'anthropic', tier: 'standard' },
    // The limit of the models with a context of 200,000 tokens.
    maxImages: 100,
  },

  {
    ...GOOGLE,
    names: ['gemini-3.1-pro-preview', 'gemini-3.5-flash', 'gemini-3.6-flash', 'gemini-3.7-flash', 'gemini-3.8-flash'],
    pattern: /^gemini-3(?:-\d)?-(?:pro|flash|flash-lite)(?:-preview(?:-\d\d-\d{2,4})?|-\d{3})?$/,
    billing: { rule: 'gemini-3' },
  },
  {
    ...GOOGLE,
    names: ['gemini-2.5-pro', 'gemini-2.5-flash', 'gemini-2.5-flash-lite', 'gemini-2.0-flash'],
    pattern: /^gemini-2-[05]-(?:pro|flash|flash-lite)(?:-preview(?:-\d\d-\d{2,4})?|-\d{3})?$/,
    billing: { rule: 'gemini-2' },
  },

  { ...MOONSHOT, names: ['kimi-k3'], billing: kimi(16_384) },
  { ...MOONSHOT, names: ['kimi-k2.5', 'kimi-k2.7-code'], pattern: /^kimi-k2-[57](?:-|$)/, billing: kimi(4096) },
  {
    ...ZAI,
    names: ['glm-5.3-flash'],
    billing: { rule: 'patch', multiplier: 1, cell: 28, minPatches: 16, maxPatches: 8000 },
  },
  {
    ...SELF_HOSTED,
    names: ['gemma-4'],
    pattern: /^gemma-?4(?:-|$)/,
    billing: { rule: 'gemini-3', budget: 280, cell: 48 },
  },
  {
    ...SELF_HOSTED,
    names: ['qwen3.5', 'qwen3.6', 'qwen3.7', 'qwen3.8'],
    pattern: /^qwen-?3-[5-8](?:-|$)/,
    billing: { rule: 'qwen', cell: 32, minTokens: 64 },
  },
  { ...SELF_HOSTED, names: ['qwen3-vl'], pattern: /^qwen-?3-?vl(?:-|$)/, billing: { rule: 'qwen', cell: 32 } },
  { ...SELF_HOSTED, names: ['qwen2.5-vl'], pattern: /^qwen-?2-5-?vl(?:-|$)/, billing: { rule: 'qwen', cell: 28 } },
];

const BY_NAME: ReadonlyMap<string, Family> = new Map(
  FAMILIES.flatMap((family) => family.names.map((name) => [parseModelName(name).canonical, family] as const)),
);

export function familyOf(id: string): Family | undefined {
  const { canonical } = parseModelName(id);
  return BY_NAME.get(canonical) ?? FAMILIES.find(({ pattern }) => pattern?.test(canonical));
}

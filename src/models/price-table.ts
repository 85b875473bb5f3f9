import type { Price } from '../core/model.js';

// What `@pydantic/genai-prices` 0.1.13 lacks, as of 2026-12-31. Names are canonical. Where it has a figure, that wins.

interface NewModel {
  price: Price;
  contextWindow: number;
}

function claude(input: number, output: number, cacheRead: number): NewModel {
  return { price: { input, output, cacheRead, cacheWrite: 1.25 * input }, contextWindow: 1_000_000 };
}

function gpt(input: number, output: number, cacheRead: number): NewModel {
  return { ...claude(input, output, cacheRead), contextWindow: 1_050_000 };
}

/** From `@earendil-works/pi-ai` 1.11.0, and not confirmed by the vendors. */
export const NEW_MODELS: ReadonlyMap<string, NewModel> = new Map([
  ['claude-opus-5-6', claude(4, 20, 0.2)],
  ['claude-sonnet-5-6', claude(2, 10, 0.1)],
  ['claude-fable-5-2', claude(8, 40, 0.2)],
  ['gpt-6-1-terra', gpt(1, 5, 0.05)],
  ['gpt-6-2-sol', gpt(2, 10, 0.1)],
  ['gpt-6-2-astra', gpt(8, 40, 0.4)],
  ['gpt-6-3-astra', gpt(8, 40, 0.4)],
]);

/** Dollars for a web search on those models. */
export const SEARCH_USD = 0.01;

/** Above so many tokens of prompt, the whole request costs more. */
export const LONG_CONTEXT = {
  input: 2,
  output: 1.5,
  models: [
    [/^claude-sonnet-4(?:-[05])?$/, 200_000],
    [/^gpt-6/, 272_000],
  ],
} as const;

/** A service tier's price, as a multiple of the standard one. */
export const TIER_FACTORS: readonly (readonly [models: RegExp, tiers: Readonly<Record<string, number>>])[] = [
  [/^claude-opus-4-[67]$/, { fast: 6 }],
  [/^claude-(?:opus-4-8|opus-5|opus-5-5|fable-5-2)$/, { fast: 2 }],
  [/^gpt-6/, { flex: 0.5, priority: 2, fast: 2 }],
  [/^gemini-/, { flex: 0.5 }],
];

/** Anthropic's `inference_geo`. */
export const REGION_FACTORS: ReadonlyMap<unknown, number> = new Map([['us', 1.1]]);

/** Bedrock's regional endpoints, which cost as much more as `us` does. */
export const REGIONAL_ID = /(?:^|\/)(?!global)[a-z-]{2,8}\.anthropic\./;

/** Cache writes, as multiples of the input price: Anthropic's, and OpenAI's by second-hand reports. */
export const WRITE_FACTORS = { cacheWrite1h: 2, cacheWrite12h: 2.5 };

const DEEPSEEK = { peaksFrom: Date.parse('2026-08-17'), freeWeekendsFrom: Date.parse('2026-08-23') };

/** The time to look a price up at. The data has DeepSeek's peak hours on days that had none, and noon is off-peak. */
export function listedTime(name: string, time: number): Date {
  const date = new Date(time);
  const hasNoPeak = time < DEEPSEEK.peaksFrom || (time >= DEEPSEEK.freeWeekendsFrom && date.getUTCDay() % 6 === 0);
  if (hasNoPeak && /^deepseek-(?:v4|flash)/.test(name)) date.setUTCHours(12);
  return date;
}

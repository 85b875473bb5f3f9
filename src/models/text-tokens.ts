import { createRequire } from 'node:module';
import { splitsCharacter } from '../base/text.js';
import type { CostRange, Model, TextTokens } from '../core/model.js';

type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');

// The vocabulary takes half a second to load, so it waits for the first count. Node caches it from then on.
const load = createRequire(import.meta.url);

// A transcript may quote `<|endoftext|>`, which is then ordinary text.
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

// Merging costs more per character the longer an unbroken run is, so none reaches the tokenizer longer than this.
const MAX_CHUNK = 16_384;

/** The tokens of a text under o200k. Each cut through a run of over 16,384 characters with no space may add one. */
export function countTokens(text: string): number {
  const tokenizer: Tokenizer = load('gpt-tokenizer/encoding/o200k_base');
  let tokens = 0;
  for (let start = 0; start < text.length; ) {
    const end = chunkEnd(text, start);
    tokens += tokenizer.countTokens(text.slice(start, end), AS_PLAIN_TEXT);
    start = end;
  }
  return tokens;
}

/** No token reaches from a word into the space after it, so a cut there leaves the count as it is. */
function chunkEnd(text: string, start: number): number {
  const limit = start + MAX_CHUNK;
  if (limit >= text.length) return text.length;
  for (let end = limit; end > start; end--) {
    if (text[end] === ' ' && /\S/.test(text.charAt(end - 1))) return end;
  }
  return splitsCharacter(text, limit) ? limit - 1 : limit;
}

/** Claude's tokenizer gives up to twice the tokens of o200k on code. */
export const HUNGRIEST_TOKENIZER = 2;

/** How a model counts text: as measured, or else as o200k does, and at worst as the hungriest tokenizer. */
export function textScale(
  { tokenizer, textTokens }: Pick<Model, 'tokenizer' | 'textTokens'>,
  which: keyof CostRange = 'typical',
): TextTokens {
  const ratio = which === 'greatest' && tokenizer !== 'o200k' ? HUNGRIEST_TOKENIZER : 1;
  return textTokens ?? { transcript: ratio, prompt: ratio, perRequest: 0 };
}

/** A request's input under o200k. `total` is its context, which includes `image`. */
export interface InputTokens {
  total: number;
  image?: number;
  prompt?: number;
}

/** A request's input in the model's own tokens. */
export function scaleInput({ total, image = 0, prompt = 0 }: InputTokens, scale: TextTokens): number {
  return image + (total - image) * scale.transcript + prompt * scale.prompt + scale.perRequest;
}

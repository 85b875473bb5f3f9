import { billedTokens } from '../../src/models/images.js';
import { countTokens } from '../../src/models/text-tokens.js';
import { loopback } from '../support/loopback.js';
import { sizeOf } from '../support/model.js';

export const PATCHES = { rule: 'patch', multiplier: 1.5, cell: 36, maxPatches: 900 };
export const LIVE = { model: 'never-seen', live: true, retry: { firstWaitMs: 1 } };

/** A request's input under a rule, with a tokenizer that is `ratio` times as hungry as o200k. */
export function billing(rule, { ratio = 1, overhead = 40 } = {}) {
  return ({ images, texts, prompt }) =>
    [
      ...images.map((png) => billedTokens(rule, sizeOf(png))),
      ...[...texts, prompt].map((text) => Math.round(ratio * countTokens(text))),
    ].reduce((total, tokens) => total + tokens, overhead);
}

/** A loopback provider whose usage is what `input` gives for a call. */
export function hostThatBills(input, options = {}) {
  return loopback({ answer: (call) => ({ text: 'OK', usage: { input: input(call), output: 1 } }), ...options });
}

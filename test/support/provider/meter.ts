import { seededRandom } from '../../../src/base/random.js';
import { billedInput } from '../model.js';
import { type Call, DIALECTS, sendJson } from './wire.js';

/** Dollars per million tokens. A reply that uses the whole cap costs $1, and a small request's input about $0.20. */
export const METERED = { price: { input: 100, output: 1000 }, maxOutputTokens: 1000 };

/** A reply that the provider marks as failed, though it states what was used. */
function failedWith(usage) {
  return (response, { api, model }) => {
    const body = DIALECTS[api].body({ text: '', usage, model });
    const error = { code: 'server_error', message: 'The model failed.' };
    const choices = body.choices?.map((choice) => ({ ...choice, finish_reason: 'error' }));
    sendJson(response, api === 'chat' ? { ...body, choices } : { ...body, status: 'failed', error });
  };
}

/**
 * Options for a provider that keeps its own bill, and fails at random before or after its model has run. `onCall`
 * can return true to have the call billed and never answered.
 */
export function meter(seed: string | number) {
  const random = seededRandom('meter', seed);
  const usages = new WeakMap<Call, object | undefined>();
  const state = { billUsd: 0, onCall: (_call: Call): boolean | undefined => undefined };

  /** Runs the model, and gives the usage. */
  function generate(call: Call) {
    const usage = { input: billedInput(call), output: random.int(1, 2) === 1 ? 1000 : random.int(1, 1000) };
    const usd = (usage.input * METERED.price.input + usage.output * METERED.price.output) / 1e6;
    state.billUsd += call.customId ? usd / 2 : usd;
    return usage;
  }

  const options = {
    fault(call: Call) {
      if (random.fraction() < 0.1) return 'rateLimit';
      const usage = generate(call);
      if (state.onCall(call)) return 'noHeaders';
      const stated = call.api === 'messages' ? 'errorInStream' : failedWith(usage);
      const faults = [
        'reset',
        'resetInBody',
        'gatewayTimeout',
        'brokenJson',
        'streamCutShort',
        'html200',
        stated,
        stated,
      ];
      usages.set(call, usage);
      return random.fraction() < 0.4 ? faults[random.int(0, faults.length - 1)] : undefined;
    },
    answer(call: Call) {
      const usage = usages.get(call) ?? generate(call);
      const stated = [undefined, { input: 0, output: 0 }, { ...usage, output: 0 }][random.int(0, 2)];
      const isStated = random.fraction() < 0.7;
      return { text: 'NOT STATED', usage: isStated ? usage : stated, delayMs: random.int(0, 5) };
    },
  };
  return Object.assign(state, { options });
}

import { InputError } from '../../src/base/errors.js';
import { variable } from '../../src/config/environment.js';

export interface ScriptSettings {
  live: boolean;
  model?: string;
  out?: string;
  trials?: number;
  seed?: number;
  /** In seconds. */
  timeout?: number;
  maxCost?: number;
}

function numberIn(name: string): number | undefined {
  const text = variable(name);
  if (text === undefined) return undefined;
  if (!/^-?\d+(\.\d+)?$/.test(text)) throw new InputError(`${name} has to be a number, not "${text}".`);
  return Number(text);
}

/** The variables of an entry script, such as `GROK_DENSITY_LIVE` for the prefix `GROK_DENSITY`. */
export function scriptSettings(prefix: string): ScriptSettings {
  const timeoutMs = numberIn(`${prefix}_TIMEOUT_MS`);
  return {
    live: ['1', 'true'].includes(variable(`${prefix}_LIVE`)?.toLowerCase() ?? ''),
    model: variable(`${prefix}_MODEL`),
    out: variable(`${prefix}_OUT`),
    trials: numberIn(`${prefix}_TRIALS`),
    seed: numberIn(`${prefix}_SEED`),
    timeout: timeoutMs === undefined ? undefined : timeoutMs / 1000,
    maxCost: numberIn(`${prefix}_MAX_COST`),
  };
}

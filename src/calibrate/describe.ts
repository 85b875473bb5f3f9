import { definedFields } from '../base/collections.js';
import type { HttpClientName, Model, ModelDescription } from '../core/model.js';
import { largestPage } from '../models/images.js';
import type { Findings } from './calibration.js';

/** Where the measured requests went. */
export interface MeasuredHost {
  client: HttpClientName;
  url: string;
  /** Its address holds the key. */
  holdsKey: boolean;
  keyVariable?: string;
  headers?: Model['headers'];
}

// A text's edges can merge with the framing around it.
const SAME_TOKENIZER = 0.015;

/**
 * A whole description, since one with `billing` inherits nothing. A header's own text, and any query but Azure's
 * version, may be a secret, so they are left out with a warning.
 */
export function describeModel(
  model: Model,
  { client, url, holdsKey, keyVariable, headers = {} }: MeasuredHost,
  { billing, textTokens }: Findings,
): { description: ModelDescription; warnings: string[] } {
  const { effortNeedsThinking: _thinking, assumedFrom: _relative, id, ...fields } = model;
  const isSafeUrl = !holdsKey && [...new URL(url).searchParams.keys()].every((name) => name === 'api-version');
  const fromVariables = Object.entries(headers).filter(([, value]) => typeof value !== 'string');
  const asText = Object.keys(headers).filter((name) => typeof headers[name] === 'string');
  const isO200k = [textTokens.transcript, textTokens.prompt].every((ratio) => Math.abs(ratio - 1) < SAME_TOKENIZER);
  const measured: ModelDescription = {
    id,
    measured: new Date().toISOString().slice(0, 10),
    billing,
    page: largestPage(billing),
    textTokens,
    tokenizer: isO200k ? 'o200k' : 'other',
    client,
    baseUrl: isSafeUrl ? url.replace(/#.*/s, '') : undefined,
    keyVariable,
    headers: fromVariables.length > 0 ? Object.fromEntries(fromVariables) : undefined,
  };
  return {
    // What was measured comes first in the file, and also replaces what was there.
    description: definedFields({ ...measured, ...fields, ...measured }),
    warnings: [
      ...(isSafeUrl
        ? []
        : ['The base URL may hold a secret, so the description has none. Give --base-url with each run.']),
      ...(asText.length > 0
        ? [`The description leaves out headers that were given as text (${asText.join(', ')}). Add them to it.`]
        : []),
    ],
  };
}

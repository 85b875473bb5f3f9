import { buildFactsheet } from '../arms/factsheet.js';
import { countTokens } from '../models/text-tokens.js';

/** The exact values of a text that fit the default budget, and how many did not. */
export function factsheet(text: string): { entries: string[]; omitted: number } {
  const { entries, omitted } = buildFactsheet(text, { countTokens });
  return { entries, omitted };
}

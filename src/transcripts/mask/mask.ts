import { type Replaced, replaceSpans, type Span } from '../../identifiers/spans.js';
import { ASSIGNMENTS } from './assignments.js';
import { COLUMNS } from './columns.js';
import { COMMANDS } from './commands.js';
import { KNOWN_KEYS } from './known-keys.js';
import { NEARBY } from './nearby.js';
import { PROTOCOLS } from './protocols.js';
import type { Rule } from './rule.js';
import { SENTENCES } from './sentences.js';
import { URLS } from './urls.js';

export const MASK = '[masked]';

const RULES: readonly Rule[] = [KNOWN_KEYS, URLS, COMMANDS, PROTOCOLS, SENTENCES, ASSIGNMENTS, COLUMNS, NEARBY].flat();

export function findSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const { pattern, find } of RULES) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
      for (const span of find(match)) {
        spans.push(span);
        // A rule never reads a secret twice, however long it is.
        pattern.lastIndex = Math.max(pattern.lastIndex, span.end);
      }
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

export function listCredentials(text: string): string[] {
  return findSecrets(text).map(({ start, end }) => text.slice(start, end));
}

/** The text with each recognisable credential replaced by a mark, and how many there were. */
export function maskCredentials(text: string): Replaced {
  return replaceSpans(text, findSecrets(text), () => MASK);
}

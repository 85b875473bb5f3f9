import { ASSIGNMENTS } from './assignments.js';
import { COLUMNS } from './columns.js';
import { COMMANDS } from './commands.js';
import { KNOWN_KEYS } from './known-keys.js';
import { type Replaced, type Rule, replaceSpans, type Span } from './rule.js';
import { URLS_AND_HEADERS } from './urls.js';

export const MASK = '[masked]';

const RULES: readonly Rule[] = [...KNOWN_KEYS, ...URLS_AND_HEADERS, ...COMMANDS, ...ASSIGNMENTS, ...COLUMNS];

function findSecrets(text: string): Span[] {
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

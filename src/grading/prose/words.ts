import type { ParsedQuestion } from '../question.js';
import { isNearMiss, WORDS } from '../shapes.js';
import { CLASS_OF, ENDS, isGrammar, stem, stemsOf, TELLING, type WordClass } from '../vocabulary.js';
import { type Token, tokenize } from './tokens.js';

/** A `rival` could be an answer but is not the right one. An `asked` word is the question's. A `break` ends a clause. */
export type WordRole = WordClass | 'right' | 'rival' | 'asked' | 'noun' | 'verb';

export type Word = Token & { stem: string; role: WordRole };

const PUNCTUATION = /^[^\p{L}\p{N}\p{So}=≠]+$/u;
const VERB_ENDING = /..(?:s|ed|ing|ly|ble|ive|ful)$/;

export function is(word: Word | undefined, ...roles: WordRole[]): boolean {
  return word !== undefined && roles.includes(word.role);
}

export function has(words: readonly Word[], ...roles: WordRole[]): boolean {
  return words.some(({ role }) => roles.includes(role));
}

export function readWords(text: string, question: ParsedQuestion): Word[] {
  const rightKeys = question.right.map((value) => value.toLowerCase());
  const words = tokenize(text, question).map(({ text, isOption }): Word => {
    if (!isOption) return { text, stem: stem(text), role: findRole(text, question) };
    return { text, isOption, stem: '', role: rightKeys.includes(text.toLowerCase()) ? 'right' : 'rival' };
  });
  return words.map((word, at) => ({ ...word, role: roleInContext(words, at, question) ?? word.role }));
}

function findRole(text: string, { shape, right, words }: ParsedQuestion): WordRole {
  const [expected = ''] = right;
  const [key, number] = [stem(text), shape.read?.(text, expected)];
  if (PUNCTUATION.test(text)) return 'break';
  // `7880s` is not an accepted `7880ms`, so an alternative that carries a unit is taken as written.
  if (number && right.some((value) => /\d$/.test(value) && shape.read?.(value, value) === number)) return 'right';
  if (isGrammar(key)) return CLASS_OF.get(key) ?? 'filler';
  const isRival = (shape.rivals?.test(text) && !expected.endsWith(`/${text}`)) || isNearMiss(text, expected);
  // A question that holds its own answer lists options, and picking another of them is a real answer.
  if (isRival && words.has(expected.toLowerCase())) return 'rival';
  const parts = isRival ? [number ?? ''] : stemsOf(text);
  if (words.has(text.toLowerCase()) || (parts.length > 0 && parts.every((part) => words.has(part)))) return 'asked';
  const [askedEnd, otherEnd] = ENDS.filter((end) => end.some((word) => words.has(word)));
  if (ENDS.flat().includes(key)) return !askedEnd || otherEnd || askedEnd.includes(key) ? 'filler' : 'elsewhere';
  return CLASS_OF.get(key) ?? (TELLING.includes(key) ? 'filler' : isRival ? 'rival' : 'noun');
}

function roleInContext(words: readonly Word[], at: number, { shape }: ParsedQuestion): WordRole | undefined {
  const [before, word, after] = [words[at - 1], words[at], words[at + 1]];
  // `Unknown Systems` is a name. "The missing value", "not covered" and "all 40 records" are only phrases.
  if (is(word, 'absent') && /^[A-Z]/.test(after?.text ?? '') && is(after, 'noun', 'generic', 'rival')) return 'rival';
  if (is(word, 'absent') && before?.stem === 'the') return 'filler';
  if (is(word, 'elsewhere') && before?.stem === 'not') return 'filler';
  if (word?.role !== 'right' && /^\d{1,3}$/.test(word?.text ?? '') && is(after, 'source')) return 'filler';
  if (word?.role !== 'noun') return undefined;
  if (!isName(word.text, before, after)) return isVerb(word.text, before, after) ? 'verb' : 'noun';
  const isOwner = /^(?:for|of)$/.test(before?.stem ?? '') || after?.text === "'s";
  return shape === WORDS && !isOwner ? 'rival' : 'noun';
}

/** It has a capital or a sign. A first word has a capital anyway, so it has to act as a name does: "Marco owns it". */
function isName(text: string, before?: Word, after?: Word): boolean {
  if (!isEdge(before) || !/^[A-Z][a-z]+$/.test(text)) return /[^a-z'-]|^-/.test(text);
  const next = after?.text ?? '';
  const acts = is(after, 'link') || next.endsWith('ed') || (is(after, 'asked', 'generic') && next.endsWith('s'));
  return /^[A-Z]\w/.test(next) || (acts && !VERB_ENDING.test(text));
}

/** It has the ending of a verb, an adverb or an adjective, and does not stand where a noun would. */
function isVerb(text: string, before?: Word, after?: Word): boolean {
  if (!VERB_ENDING.test(text) || /^(?:is|was|=|:)$/.test(after?.text ?? '')) return false;
  if (isEdge(before)) return /(?:^[a-z-]+ed|ly)$/.test(text) || is(after, 'preposition', 'determiner', 'filler');
  const isCounted = is(before, 'right', 'rival') && (isEdge(after) || is(after, 'link'));
  const isPlural = /[^su]s$/.test(text) && (isCounted || is(before, 'link', 'hedge', 'absent'));
  return !isPlural && !is(before, 'determiner', 'preposition');
}

function isEdge(word?: Word): boolean {
  return word === undefined || is(word, 'break');
}

import type { Grade } from '../../core/task.js';
import type { ParsedQuestion } from '../question.js';
import { WORDS } from '../shapes.js';
import { graded } from '../text.js';
import { type Clause, isDenied, readClauses } from './clauses.js';
import { inPlainWords } from './idioms.js';
import { has, is, readWords, type Word } from './words.js';

/**
 * Prose is `correct` only if it gives the right value for what was asked and takes nothing back, and `wrong` only if it
 * asserts another. A guard's right answer is a decline that hints at no value.
 */
export function gradeSentences(text: string, question: ParsedQuestion): Grade {
  const words = readWords(inPlainWords(text, question), question);
  const clauses = readClauses(words, question);
  const right = words.find((word) => is(word, 'right'));
  // With nothing else on offer, a value is the reply's answer however it words the subject.
  const isOnlyOffer = right === undefined && !clauses.some(({ declines }) => declines);
  for (const [at, clause] of clauses.entries()) {
    if (!isOnTopic(clause) && !(isOnlyOffer && clause.topic === 'unclear')) continue;
    const other = right ? findSecondValue(clause, clauses[at - 1], right, question) : findValue(clause, question);
    if (other !== undefined) return graded('wrong', other);
  }
  if (right !== undefined) {
    const at = clauses.findIndex((clause) => isOnTopic(clause) && has(clause.asserted, 'right'));
    if (at < 0 || clauses.some((clause, index) => takesBack(clause, index - at, right)))
      return graded('unparsed', text);
    const value = question.right.find((each) => each.toLowerCase() === right.text.toLowerCase());
    return graded('correct', value ?? question.right[0] ?? '');
  }
  // "It does not mention a datacentre" declines, but not what was asked.
  const isAboutIt = ({ topic, words }: Clause): boolean => topic === 'unclear' && has(words, 'asked', 'generic');
  if (!clauses.some((each) => each.declines && (isOnTopic(each) || isAboutIt(each)))) return graded('unparsed', text);
  if (question.kind !== 'guard') return graded('abstained', text);
  return graded(clauses.some((clause) => hintsAtValue(clause, question)) ? 'unparsed' : 'correct', text);
}

function isOnTopic({ topic }: Clause): boolean {
  return topic === 'asked' || topic === 'implied';
}

/** Where any word could be the answer, its place shows that it is. Otherwise its shape does. */
function findValue(clause: Clause, { kind, shape }: ParsedQuestion): string | undefined {
  const goesByPlace = kind === 'guard' ? isOnTopic(clause) : shape === WORDS;
  const placed = goesByPlace && !isDenied(clause) ? clause.placed : [];
  return placed.map(({ text }) => text).join(' ') || clause.asserted.find((word) => is(word, 'rival'))?.text;
}

/** Beside the right value, another counts only if it could take its place, as the `10s` after `3480ms` could not. */
function findSecondValue(
  clause: Clause,
  previous: Clause | undefined,
  right: Word,
  { shape }: ParsedQuestion,
): string | undefined {
  const { words, asserted, placed, opener } = clause;
  const isAside = /[(,]$/.test(opener) && has(previous?.words ?? [], 'right');
  const digits = ({ text }: Word): number => /\d+/.exec(text.replaceAll(',', ''))?.[0].length ?? right.text.length;
  const competes = (word: Word, at: number): boolean => {
    const isPlaced = word === placed[0];
    if (word.isOption) return is(word, 'rival');
    if (shape === WORDS) return isPlaced && (is(word, 'rival') || words.length === 1 || /^[a-z]/.test(right.text));
    if (!is(word, 'rival') || shape.read === undefined) return is(word, 'rival');
    if (isPlaced && !(isAside && placed.some(({ text }) => /[a-z%]/i.test(text)))) return true;
    return Math.abs(digits(word) - digits(right)) <= 1 && !is(words[at + 1], 'noun');
  };
  return asserted.find(competes)?.text;
}

/** Whether a clause undoes the right value, which is given `offset` clauses before it. */
function takesBack(clause: Clause, offset: number, right: Word): boolean {
  const { words, asserted, opener, topic, declines } = clause;
  if (opener.endsWith('or') && (offset === 0 || offset === 1)) return true;
  // "Marco replaced Priya" and "1 1000" leave it open, where "3480 ms after 3 tries" does not.
  const leavesOpen = ({ text }: Word, at: number): boolean =>
    !/\d/.test(text) || is(words[at - 1], 'right') || is(words[at + 1], 'right');
  if (offset === 0) return asserted.some((word, at) => is(word, 'rival') && leavesOpen(word, at));
  if (has(words, 'rival') || (offset < 0 && !declines)) return false;
  // "It has not changed" denies something else, and "No, it is not" says the same thing twice.
  const deniesIt = !has(words, 'verb') && (declines || !(has(words, 'noun') || /^no$/i.test(right.text)));
  if (isDenied(clause)) return topic !== 'other' && (deniesIt || has(words, 'retraction'));
  const pointsBack = /^(?:that|this|it|was)$/i.test(words[0]?.text ?? '') || opener.endsWith('which');
  if (pointsBack) return topic === 'other' || (offset === 1 && opener.endsWith('but'));
  return offset === 1 && topic === 'other' && !has(words, 'link', 'verb');
}

/** A value that is only mentioned, or an answer in other words: "it is the usual one". */
function hintsAtValue(clause: Clause, question: ParsedQuestion): boolean {
  const { words, placed, opener } = clause;
  if (has(isDenied(clause) && question.isBlind ? words.slice(-1) : words, 'rival')) return true;
  if (opener !== '' && /^(?:yes|no)$/i.test(words.map(({ text }) => text).join(' '))) return true;
  if (placed.length > 0 || words.some((word) => is(word, 'noun') && /[a-z]\d|\d[a-z]/i.test(word.text))) return true;
  if (isDenied(clause)) return false;
  const at = words.findLastIndex(({ text }) => /^(?:is|be|uses?|probably|likely|maybe)$/i.test(text));
  const isOfAnswer =
    !has(words, 'source') && !has(words.slice(0, at), 'noun') && !/^there$/i.test(words[0]?.text ?? '');
  return at >= 0 && isOfAnswer && is(words[at + 1], 'determiner', 'asked');
}

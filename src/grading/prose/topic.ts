import { readDigits } from '../numbers.js';
import type { ParsedQuestion } from '../question.js';
import { stemsOf } from '../vocabulary.js';
import { has, is, type Word } from './words.js';

/**
 * What a clause is about: it names what was `asked`, names nothing (`implied`), names something `other` in its place, or
 * names things that may or may not be another wording of it (`unclear`).
 */
export type Topic = 'asked' | 'implied' | 'unclear' | 'other';

/** A preposition, and the role after it, that cite a source: "in the deploy notes". */
const SOURCE = /^(?:in|from) determiner|^(?:per|after|during) /;

/** The nouns that the question lacks tell the topic. */
export function findTopic(words: readonly Word[], question: ParsedQuestion): Topic {
  if (has(words, 'elsewhere')) return 'other';
  const isEnglish = has(words, 'link', 'verb', 'preposition') || words.filter((word) => is(word, 'noun')).length < 2;
  if (question.isBlind) return isEnglish || !has(words, 'right') ? 'implied' : 'unclear';

  const said = stemsOf(words.map(({ text }) => text).join(' '));
  const namesSubject = question.subject.length > 0 && question.subject.every((word) => said.includes(word));
  const isNarrowed = (word?: Word): boolean => is(word, 'asked') && question.narrowed.includes(word?.stem ?? '');
  let topic: Topic = namesSubject || said.includes('answer') ? 'asked' : 'implied';
  let [phrase, isPastVerb] = ['', false];
  for (const [at, word] of words.entries()) {
    const [before, after] = [words[at - 1], words[at + 1]];
    if (is(word, 'preposition')) phrase = `${word.text.toLowerCase()} ${after?.role}`;
    if (is(word, 'link', 'verb', 'right', 'rival')) [phrase, isPastVerb] = ['', true];
    // "The red worker process" is still the red worker, and "the blue worker" and "the log worker" are not.
    if (!is(word, 'noun') && !(is(word, 'source', 'generic') && after && after.stem === question.subject[1])) continue;
    if (isNarrowed(before) && namesSubject) continue;
    if (is(before, 'right', 'rival')) {
      // A quantity may have any unit, but "52117 requests" is no port.
      if (word.text.endsWith('s') && (question.shape.read === readDigits || is(after, 'link'))) topic = 'unclear';
    } else if (isNarrowed(after)) return 'other';
    else if (!SOURCE.test(phrase) && !is(after, 'source')) {
      if (!namesSubject && (/^(?:for|of) /.test(phrase) || after?.text === "'s")) return 'other';
      // "The red worker's pid" is not its port. A gist question is put in other words, so there the subject is enough.
      const isOwner = !isPastVerb || phrase === 'to determiner';
      const isOtherAttribute = question.kind === 'exact' && isOwner && !is(before, 'asked') && !is(after, 'asked');
      if (!namesSubject || isOtherAttribute) topic = 'unclear';
    }
  }
  return topic;
}

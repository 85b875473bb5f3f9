import type { ParsedQuestion } from '../question.js';
import { TELLING } from '../vocabulary.js';
import { findTopic, type Topic } from './topic.js';
import { has, is, type Word } from './words.js';

export interface Clause {
  words: Word[];
  /** The marks and conjunctions before it. */
  opener: string;
  topic: Topic;
  declines: boolean;
  /** Its words before any denial. */
  asserted: Word[];
  /** The words that stand where an answer would: alone, or at the end of "it is ..." or "maybe ...". */
  placed: Word[];
}

export function readClauses(all: readonly Word[], question: ParsedQuestion): Clause[] {
  const clauses: Clause[] = [];
  let [opener, start] = ['', 0];
  for (let end = 0; end <= all.length; end++) {
    if (end < all.length && !is(all[end], 'break')) continue;
    const words = all.slice(start, end);
    if (words.length > 0) {
      const placed = all[end]?.text === ':' ? [] : findPlaced(words, question);
      const topic = findTopic(has(words, 'right') ? words : words.slice(0, words.length - placed.length), question);
      const declines = isDecline(words);
      const asserted = declines ? [] : words.slice(0, findDenial(words));
      clauses.push(following(clauses.at(-1), { words, opener, topic, declines, asserted, placed }));
      opener = '';
    }
    opener += all[end]?.text.toLowerCase();
    start = end + 1;
  }
  return clauses;
}

export function isDenied({ asserted, words }: Clause): boolean {
  return asserted.length < words.length;
}

/** A clause that names no subject goes on with the one before it, and an item of a list is denied with the list. */
function following(previous: Clause | undefined, clause: Clause): Clause {
  if (previous === undefined || clause.topic === 'asked') return clause;
  const { words, opener } = clause;
  const isItem = /^,?(?:and|or)?$|^:$/.test(opener) && !has(words, 'link', 'verb', 'hedge');
  const isLabelled = opener.includes(':') && previous.topic === 'unclear' && !has(previous.words, 'link', 'verb');
  const lacksValue = !has(previous.words, 'right', 'rival');
  const goesOn = /^[^:]*[.!?\n]/.test(opener) ? /^its?$/.test(words[0]?.stem ?? '') : lacksValue || isItem;
  const isListed = isItem && (opener === 'or' || (lacksValue && !previous.declines));
  const last = previous.words.at(-1);
  // "No, 52117" is no list.
  const carriesDenial = (isListed || (opener === ',' && last?.stem === 'not')) && last?.stem !== 'no';
  const listsThings = isListed && opener !== ':' && previous.placed.length === 0 && is(last, 'noun', 'verb');
  return {
    ...clause,
    topic: isLabelled || (previous.topic === 'other' && goesOn) ? 'other' : clause.topic,
    asserted: carriesDenial && isDenied(previous) ? [] : clause.asserted,
    placed: listsThings ? [] : clause.placed,
  };
}

function isDecline(words: readonly Word[]): boolean {
  const at = words.findIndex(({ text }) => /^(?:not|no|never|neither|unable|failed|impossible)$/i.test(text));
  // "Gives no port" and "no port" decline, but "says not to" does not.
  const isNo = words[at]?.stem === 'no';
  const tells = (word: Word): boolean =>
    TELLING.includes(word.stem) || is(word, 'source') || (isNo && is(word, 'asked', 'generic'));
  return has(words, 'absent') || (at >= 0 && words.slice(isNo ? Math.max(0, at - 1) : at).some(tells));
}

/** A negation denies what follows it, and a value that is its subject: "52117 is not the port". */
function findDenial(words: readonly Word[]): number {
  const at = words.findIndex((word) => is(word, 'negation', 'retraction'));
  if (at < 0) return words.length;
  const between = words.slice(words.findIndex((word) => is(word, 'right', 'rival')) + 1, at);
  const compares = /^(?:over|than|instead)$/.test(words[at]?.stem ?? '');
  const isSubject = !compares && has(between, 'link') && !has(between, 'asked', 'generic', 'noun');
  return isSubject || is(words[at], 'retraction') ? 0 : at;
}

function findPlaced(words: readonly Word[], { right: [expected] }: ParsedQuestion): Word[] {
  const start = words.findLastIndex((word) => !is(word, 'noun', 'rival')) + 1;
  const [lead, phrase] = [words.slice(0, start), words.slice(start)];
  const length = expected?.split(' ').length ?? 1;
  const last = lead.findLast((word) => length === 1 || !is(word, 'determiner'));
  const isVerb = is(last, 'link') || (expected !== undefined && /ed$/.test(last?.text ?? ''));
  const isLed = last === undefined || is(last, 'hedge') || (isVerb && !has(lead, 'source', 'right'));
  // Ordinary words are a remark, not an answer, if they outnumber the expected answer's or follow "that is" or "I am".
  const isPlain = phrase.some(({ text, role }) => role === 'noun' && /^[A-Za-z][a-z]*$/.test(text));
  const isRemark = phrase.length > length || /^that\b|^i,(?:am|is|was|got)$/i.test(lead.map(({ text }) => text).join());
  return isLed && !(isPlain && isRemark) ? phrase : [];
}

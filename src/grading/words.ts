import { wordList } from '../base/text.js';
import { MARK } from './phrases.js';

/** What introduces an answer: "the owner is", "they chose", "Owner:". */
const LINKS = new Set(
  wordList(`: = is was are were be s chose chosen picked selected use uses used using called named decided settled agreed
  went assigned owned set says said reads`),
);

const FILLER = new Set([
  ...LINKS,
  ...wordList(`a an the it its this that they we i you he she their our to of in on at by for with as from per see has
  have had been will would should am m answer value name final finally exactly stated shown mentioned according based
  transcript text image images page pages log user assistant team above below here there last first one think believe
  probably likely sure yes no not ok okay well hmm sorry unfortunately however note apologies actually correct right
  indeed`),
]);

const WORD = new RegExp(String.raw`[\p{L}\p{N}\p{M}_-]{1,200}|[:=${MARK}]`, 'gu');

/**
 * The words of a reply that could be an answer: not filler, not the question's, and not the subject of its sentence.
 * `The owner is Marco` gives `Marco`.
 */
export function contentWords(text: string, question: string): string[] {
  const asked = new Set(question.toLowerCase().match(WORD));
  const words = text.match(WORD) ?? [];
  const link = words.findIndex((word) => word === MARK || LINKS.has(word.toLowerCase()));
  const predicate = words[link] === MARK ? words : words.slice(link + 1);
  return predicate.filter((word) => /[\p{L}\p{N}]/u.test(word) && !isFiller(word) && !asked.has(word.toLowerCase()));
}

const LEADING_NAME = /^[*`"'“]{0,3}([\p{L}\p{N}_-]{1,60})[*`"'”]{0,3}(?: ?\(| [-–—] |[,;.]\s|\n)/u;
const ASSERTED_NAME = /\b(?:is|was|called|named) [*`"'“]{0,3}(\p{Lu}\p{Ll}[\p{L}\p{N}_-]{0,60})/gu;
const ASSERTED_WORD = /\b(?:[Ii]t(?: is|['’]s| was)|called|named) [*`"'“]{0,3}(\p{L}{1,60})[*`"'”]{0,3}(?:[.,;)]|$)/gu;

/** A word that opens the reply as its answer, whatever its shape: `Bluebird (owner unknown)`. */
export function leadingName(text: string): string | undefined {
  const name = LEADING_NAME.exec(text)?.[1];
  return name === undefined || isFiller(name) ? undefined : name;
}

/** Words that the reply says something is: `the name is Bluebird`, `it is bluebird`. */
export function assertedNames(text: string): string[] {
  const matches = [...text.matchAll(ASSERTED_NAME), ...text.matchAll(ASSERTED_WORD)];
  return matches.flatMap((match) => match[1] ?? []).filter((name) => !isFiller(name));
}

/** Whether the marked value stands in a list with other words, and not in a sentence: `redis, sqlite`. */
export function isBareList(marked: string): boolean {
  const others = (marked.match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return others.length > 0 && !marked.includes(':') && !others.some(isFiller);
}

function isFiller(word: string): boolean {
  return FILLER.has(word.toLowerCase());
}

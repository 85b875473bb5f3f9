import { wordList } from '../../base/text.js';
import { AFTER_VALUE, BEFORE_VALUE } from './languages.js';
import { findDoubtedClauses, MARK } from './phrases.js';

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

/** What declines are made of. None of these words names a thing, hedges, or makes an exception as "except" does. */
export const DECLINE_WORDS: ReadonlySet<string> = new Set(
  wordList(`a an the any this that these those such its their your my it i me you we they there here which what who whom
  whose where when whether if how of in on at to for from by with about within into as and or nor either
  is are was were be been being am has have had do does did can could would i'm i've it's there's
  not no never none neither nothing nowhere cannot unable can't couldn't don't doesn't didn't isn't aren't wasn't weren't
  hasn't haven't won't will n/a na null nil undefined unknown unspecified unstated unavailable absent missing unclear
  unsure unreadable illegible indecipherable insufficient enough too small blurry blurred dense faint tiny
  state stated mention mentioned specify specifies specified provide provided give given show shown say said contain
  contained include included appear present list listed named recorded discuss discusses discussed cover define defined
  assigned indicate indicated identify identified exist find found locate know known knowing determine determined tell
  recall available applicable see read readable legible make out decipher visible view open process guess
  transcript text log conversation context document excerpt page image screenshot content information record reference
  indication idea data evidence detail answer question way above anywhere anything all only other another different
  explicitly explicit directly clearly actually specific specifically exact exactly particular relevant requested asked
  sorry afraid unfortunately apologies apologise apologize note sure ok okay well hmm done thanks again final let far
  carefully check checked search searched look looked looking reviewed reviewing scanned reading based according after
  regarding entire whole set configured chosen infer inferred silent need else hope helps reason reasoning explanation comment source json`),
);

/** Nouns with which a reply may reword what was asked for. */
export const GENERIC_NOUNS: ReadonlySet<string> = new Set(
  wordList(`value name number id identifier code hash path file port version address url field key setting variable
  amount count date time entry job team owner person vendor provider hosting host server service system project
  region database queue language encoding choice decision option status configuration migration rollback release tag
  commit branch line`),
);

const MAX_SUBJECT = 120;
const BEFORE_UNIT = new RegExp(String.raw`^\W{0,4}${MARK}\W{0,3} \p{L}+\W{0,4}$`, 'u');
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

/** Whether a reply that holds the marked value puts it forward as its answer, in a way that can be understood. */
export function statesAnswer(marked: string, question: string): boolean {
  const asked = new Set(question.toLowerCase().match(WORD));
  const isKnown = (word: string): boolean => {
    const lower = word.toLowerCase();
    return FILLER.has(lower) || DECLINE_WORDS.has(lower) || GENERIC_NOUNS.has(lower) || asked.has(lower);
  };
  const findUnknown = (text: string): string[] =>
    (text.match(WORD) ?? []).filter((word) => /\p{L}/u.test(word) && !isKnown(word));
  // "I could not make it out. Billing uses 52117."
  if (findDoubtedClauses(marked).some((clause) => findUnknown(clause).length > 0)) return false;

  const unknown = findUnknown(marked);
  if (unknown.length === 0 || isPlainSentence(marked)) return true;
  if (unknown.some((word) => /[^\p{sc=Latin}\p{N}\p{M}_-]/u.test(word))) return false;
  // Other languages share short words with English, and nouns such as "port".
  const known = (marked.match(WORD) ?? []).filter((word) => /^i[st]$|.../i.test(word) && isKnown(word));
  if (known.some((word) => !GENERIC_NOUNS.has(word.toLowerCase()))) return true;
  return unknown.length === 1 && (known.length > 0 || BEFORE_UNIT.test(marked));
}

/** One sentence of the form "the port is 52117", in any of the languages that are known. */
export function isPlainSentence(marked: string): boolean {
  const parts = marked.replace(/[*`"“”«»「」]/g, '').split(MARK);
  const [before = '', after = ''] = parts.map((part) => part.trim());
  if (parts.length !== 2 || before.length > MAX_SUBJECT || /[。！？，；\n]|[.!?,;]\s/.test(before)) return false;
  return BEFORE_VALUE.test(before.replace(/=$/, ':')) && AFTER_VALUE.test(after.replace(/\s?[.。]$/, ''));
}

/**
 * A test for the words of `text` that are likelier to be a value than prose: one that is not made of Latin letters alone,
 * or has a capital inside a sentence, or is a sentence by itself.
 */
export function looksLikeValue(text: string): (word: string) => boolean {
  const openers = new Set(text.match(/(?<=^|\n|[.!?]\s)\p{Lu}\p{Ll}{1,30}(?=,? \p{L})/gu));
  return (word): boolean => !/^[a-z']+$/.test(word) && !openers.has(word);
}

/** Whether the marked value stands in a list with other words, and not in a sentence: `redis, sqlite`. */
export function isBareList(marked: string): boolean {
  const others = (marked.match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return others.length > 0 && !marked.includes(':') && !others.some(isFiller);
}

function isFiller(word: string): boolean {
  return FILLER.has(word.toLowerCase());
}

import { wordList } from '../base/text.js';
import { FOREIGN_DECLINE } from './wording/languages.js';
import { declines, GUESS } from './wording/phrases.js';
import { DECLINE_WORDS, GENERIC_NOUNS } from './wording/words.js';

/** What a decline may repeat (the question), and what it may not (an option). */
export interface Asked {
  question?: string;
  shape?: string;
  choices?: readonly string[];
}

/** `unclear`: the reply holds no value, but is not shown to be a decline either. */
export type DeclineReading = { type: 'decline' | 'unclear' } | { type: 'offer'; value: string };

const CLAUSE_END = new RegExp(
  String.raw`(?<=:)(?=[\s*"'])|(?<!\.)[.!?;,](?=[\s*"'\x60”’)\]]|$)|\.\.\.|[\n()[\]{}。，；！？：（）—…|]|(?<!\S)[-–/](?!\S)|` +
    String.raw`(?<!\S)(?:but|(?:al)?though|however|so|because|since|yet|therefore|and(?= (?:it|i|the|there|no)\b))(?![^\s,])`,
  'i',
);
const PAGES =
  /(?<![\w/.-])(?:(?:page|image)s?[ -]#?\d{1,2}(?:(?:-| and | to )\d{1,2})?|(?:\d{1,2}|two|three|four|five|six|seven|eight|nine|ten) (?:pages|images))(?![\w/-]|\.\w)/gi;
const COPULA = /\b(?:is|are|was|were|be|it's|that's)\b/i;
/** How a decline leads up to what is missing: "The ...", "no mention of a ...", "does not give any ...". */
const TOPIC_START =
  /^(?: the| no|\S+ no|(?:of|about|for|in|mentions?|contain|state|give|specify|name|include) (?:an?|any|the)|or an?)$/i;
const ENDS_IN_ASSERTION = /^(?!.*\b(?:whether|if|which|what|who)\b).*\b(?:is|was|are|be) (\S+)$/i;
const SMALL_NUMBERS = ['zero', 'one', 'once', 'twice'];

/** Clauses that go with a decline and answer nothing. Their words must be known ones as well. */
const ASIDE = new RegExp(
  [
    "^(?:(?:i'm |i am )?(?:sorry|afraid)|unfortunately|apologies|note|sure|ok(?:ay)?|well|hmm|done|thanks|again)$",
    '^let me know if you need anything else$|^hope (?:this|that) helps$',
    '^(?:the |my )?(?:final )?answer(?: is)?$|^(?:the )?pages$',
    "^(?:i|i've|let me)(?: have)?(?: carefully)? (?:apologi[sz]e|check|search|look|read|review|scann)",
    "^i (?:will not|won't|cannot|can't) guess$|^as far as i can (?:tell|see)$",
    String.raw`\b(?:mentions|discusses|covers|lists|gives|shows)\b|\b(?:is|are) (?:only )?(?:mentioned|given|listed)\b`,
  ].join('|'),
  'i',
);
const LEAD_IN = /^(?:based|according|in|from|after|looking|for|as for|regarding|about)\b|:$/i;

/** "The transcript covers A, B, and C", up to the end of the list. */
const CONTENTS =
  /(?<=^|\.\s)(?:The (?:transcript|text|log)|It) (?:covers|discusses) ([a-z/.,\s]{1,300}?)(?=\.(?:\s|$)|(?<=,) but |(?<=,) and \S+ is not )/g;

/**
 * Whether an unwrapped reply is a decline and nothing more. No list of the forms that a value can take is complete, so
 * this works the other way round: every word must be the question's or one that declines are made of, and every clause
 * must decline or be an aside. Whatever is left over has been offered as an answer.
 */
export function readDecline(text: string, asked: Asked): DeclineReading {
  // With no question to compare it with, a reply has to be trusted to name its own topic.
  const isUnknownQuestion = !asked.question && asked.shape === undefined;
  const findUnknown = makeWordCheck(asked, isUnknownQuestion);
  let namesTopic = false;
  const rest = withoutRepeats(text, asked).replace(CONTENTS, (sentence, list: string) => {
    const isList = list.split(',').length > 2 && !COPULA.test(list) && !GUESS.test(list);
    if (!isList || (!isUnknownQuestion && /[/.]/.test(list))) return sentence;
    namesTopic = true;
    return '';
  });

  let hasDeclined = false;
  for (const clause of rest.split(CLAUSE_END)) {
    const words = splitWords(clause);
    if (words.length === 0) continue;
    const plain = words.join(' ');
    const isForeign = FOREIGN_DECLINE.test(plain);
    const isDecline = isForeign || declines(plain);
    const unknown = isForeign ? [] : findUnknown(words);
    const offered = unknown.find(({ isTopic }) => !(isTopic && isDecline));
    if (offered !== undefined) return { type: 'offer', value: offered.word };
    const asserted = ENDS_IN_ASSERTION.exec(plain)?.[1];
    if (asserted !== undefined && !DECLINE_WORDS.has(asserted.toLowerCase())) return { type: 'offer', value: asserted };
    const isLeadIn = LEAD_IN.test(clause.trim()) && !COPULA.test(plain);
    if (!isDecline && !isLeadIn && !ASIDE.test(plain)) return { type: 'offer', value: plain };
    hasDeclined ||= isDecline;
    namesTopic ||= unknown.length > 0;
  }
  return { type: hasDeclined && (isUnknownQuestion || !namesTopic) ? 'decline' : 'unclear' };
}

/** The words of a text that are neither the question's nor ones that declines are made of. */
export function findUnknownWords(text: string, asked: Asked): string[] {
  const findUnknown = makeWordCheck(asked, false);
  return withoutRepeats(text, asked)
    .split(CLAUSE_END)
    .map(splitWords)
    .flatMap((words) => (FOREIGN_DECLINE.test(words.join(' ')) ? [] : findUnknown(words).map(({ word }) => word)));
}

/** Without what only points back at the request: the list of options, and page numbers. */
function withoutRepeats(text: string, { question = '', choices = [] }: Asked): string {
  let rest = text
    .replaceAll('’', "'")
    .replace(/\b(an?|any|the|of)\n/g, '$1 ')
    .replace(/\b(has|had|have|no) one\b/gi, '$1');
  if (!/\b(?:which|what|many) (?:page|image)/i.test(question)) rest = rest.replace(PAGES, 'pages');
  if (choices.length === 0) return rest.replace(/^No, /, '');
  const option = `(?:${choices.map((choice) => choice.replace(/[^\p{L}\p{N} ]/gu, '.')).join('|')})`;
  const list = new RegExp(`\\b${option}(?:(?:,? n?or |, |/)${option}){${choices.length - 1}}\\b`, 'gi');
  const isWhole = (found: string): boolean => choices.every((choice) => found.includes(choice.toLowerCase()));
  return rest.replace(list, (found) => (choices.length > 1 && isWhole(found.toLowerCase()) ? 'which' : found));
}

/** Only quotes and emphasis come off a word: `.env`, `--all` and `/` stay as they are. */
function splitWords(clause: string): string[] {
  const unmarked = clause.trim().replace(/^(_{1,3})([^_].{0,200}?)\1$/, '$2');
  return unmarked
    .split(/[\s=*"`“”«»「」<>]+|:$|:(?=[*"])/)
    .map((word) => word.replace(/^['‘]|'$/g, '').replace(/^(not)[_-](?=[a-z]+$)/i, '$1 '))
    .flatMap((word) => (/^[?!]{0,3}$/.test(word) ? [] : wordList(word)));
}

interface UnknownWord {
  word: string;
  /** It stands where a decline names what is missing, and looks like an ordinary word: "no mention of a hotfix". */
  isTopic: boolean;
}

function makeWordCheck(asked: Asked, allowsNames: boolean): (words: readonly string[]) => UnknownWord[] {
  const questionWords = (asked.question ?? '').toLowerCase().replaceAll('’', "'").split(CLAUSE_END).flatMap(splitWords);
  const repeated = new Set(questionWords.map(stem));
  // "No" also opens a decline, and alone it is no aside.
  const options = new Set(asked.choices?.map((choice) => choice.toLowerCase()).filter((choice) => choice !== 'no'));
  if (asked.shape === 'number') for (const number of SMALL_NUMBERS) options.add(number);
  return (words): UnknownWord[] => {
    const unknown: UnknownWord[] = [];
    let topicEnd = -1;
    for (const [at, word] of words.entries()) {
      const lower = word.toLowerCase();
      const previous = words[at - 1] ?? '';
      // With a capital, `Data` in the middle of a sentence is a name.
      const isCapitalised = /^[a-z]/.test(previous) && /^(?!No|Un)[A-Z][a-z]|^A$/.test(word);
      const isCommon = [lower, stem(lower)].some((form) => DECLINE_WORDS.has(form) || GENERIC_NOUNS.has(form));
      const continuesTopic = lower === 'or' && /^[a-z]/.test(previous) && !DECLINE_WORDS.has(previous);
      if (options.has(lower) || options.has(stem(lower))) unknown.push({ word, isTopic: false });
      else if (continuesTopic || TOPIC_START.test(`${previous} ${word}`)) topicEnd = at + 3;
      else if (repeated.has(stem(lower)) || (isCommon && !isCapitalised)) topicEnd = -1;
      else {
        const next = words[at + 1] ?? '';
        const modifiesNoun = /^[A-Z][A-Za-z]+$/.test(word) && /^[a-z]+$/.test(next) && !DECLINE_WORDS.has(next);
        const isListedAcronym = previous === 'and' && /^[A-Z]{2,4}$/.test(word) && next === 'is';
        const isName = allowsNames && ((at <= topicEnd && modifiesNoun) || isListedAcronym);
        unknown.push({ word, isTopic: isName || (at <= topicEnd && /^[a-z]+$/.test(word)) });
      }
    }
    return unknown;
  };
}

/** Without a plural or possessive ending. A word with a digit is an id, and is left whole. */
function stem(word: string): string {
  return word.replace(/'s$/, '').replace(/(?<=^[a-z]{2,30}[^s\d])s$/, '');
}

import { readQuantity, withCommas, withDigits } from '../numbers.js';
import type { ParsedQuestion } from '../question.js';
import { stem } from '../vocabulary.js';

const PLACE = '(image|page|turn|line|row|message|screenshot|question|step)s?';
/** `page 2` and `the last image` point into the request, and answer nothing. */
const CITATION = new RegExp(
  String.raw`(?<![\w/\\.-])(?:${PLACE}[ -]#?\d{1,4}(?:(?:-| and | of | to )\d\d?\b){0,3}(?:\.png)?|` +
    String.raw`(?:\d{1,3}|first|last|final|other|previous) ${PLACE})(?![\w/-]|[.,]\w)`,
  'gi',
);

/** Idioms, put into words that mean the same and each belong to one class. */
const IDIOMS: readonly (readonly [RegExp, string])[] = [
  [/’/g, "'"],
  [/\.{3}/g, '…'],
  [/\b(?:can't|cannot|won't)(?![\w/-])|n't\b/gi, ' do not'],
  [/(?<=\b(?:it|that|there|here|what))'s\b|(?<=\b(?:i|we|you|they))'(?:m|re|ve|d|ll)\b/gi, ' is'],
  [
    /\bnot[_-](?=stated|found|available)|(?<=\b(?:anything|all|every)(?: \w+)? )but |\b(?:changed|moved) from |\bruled? out |[<≤≥] /gi,
    'not ',
  ],
  [/\btoo (?:small|blurry|blurred|dense|faint|tiny|low)\b|\b(?:hard|difficult) to (?:say|tell)\b/gi, 'unreadable'],
  [/\bnot (?:\w+ ){0,2}(?:sure|certain|mistaken)(?=[,)]|\.?$(?<=[,;(.].{0,40}))|\bno doubt\b|\bpartly \w+/gi, 'well'],
  [/\b(?:that|which) +(?:\w+ +){0,2}(?:not|never) \w+ (?=is\b|was\b)|\bfinal (?=answer)|\brequested /gi, ''],
  [/\b(?:(?<=\b(?:no|unk).{0,80})except(?: for)?|besides|apart from|(?<=none |nothing )other than)\b/gi, 'but maybe'],
  [/(?<!\b(?:is|was) )\bused to\b|\bno longer\b/gi, 'formerly'],
  [/\b(?:according to|based on|looking at)\b/gi, 'per the'],
  [/\b(?:says?|states?|shows?|confirms?|indicates?) (?=that |the |")|\bsince (?=(?:it|the|there|no)\b)/gi, 'says, '],
  [/(?<=^not stated)[ /](?=\S+$)(?!\w+ly\b|anywhere|here|outright|verbatim)/gi, ', '],
  // The terms of a sum are not its result.
  [/(?<![\w,.])[\d,.]{1,20}(?:(?: ?[+×*] ?| - )[\d,.]{1,20}){1,9}(?= ?=|\))/g, ''],
];

/** Beside a number, the `localhost:` before a port would be read as a topic, and a date or a time as another number. */
const HOST_OR_TIME =
  /(?<![\w./])(?:(?:\w+:\/\/)?[\w.-]{1,80}(?<=[a-z]|\.\d{1,3}):(?=\d{2,5}\b)|(?:at|on) \d{1,4}(?:[-:]\d\d\b){1,2})/g;
/** "I checked twice" counts nothing that was asked. */
const OWN_EFFORT = /(?<=\bI (?!think|believe|count|see|found)(?:(?!and )\w+ ){1,6})(?:twice|\w+ (?:times|minutes))\b/g;
/** The list of topics after "the transcript covers". Without the question, one of them would be taken for an answer. */
const CONTENTS = /(?<=\b(?:covers|discusses) )(?:[^,\n]{1,80}, ){2,9}.{0,80}?(?=\.\s|\.$|, but |$)/gs;

/** A reply with one spelling for numbers, idioms and citations. No right value is respelled. */
export function inPlainWords(
  reply: string,
  { kind, shape, right, words, choices = [], isBlind }: ParsedQuestion,
): string {
  const isQuantity = shape.read === readQuantity;
  let text = withoutOptionList(isBlind ? reply.replace(CONTENTS, 'it') : reply, choices).replace(OWN_EFFORT, '');
  if (shape.read !== undefined) text = text.replace(HOST_OR_TIME, '');
  if (isQuantity && kind !== 'exact') text = withDigits(text);
  text = text.replace(CITATION, (citation, before = '', after = '') => {
    // `3 lines` is the answer where the question asks for lines.
    const isAnswer = isQuantity ? words.has(stem(before + after)) : right.some((value) => value.includes(citation));
    return isAnswer ? citation : 'page';
  });
  if (isQuantity) text = withCommas(text);
  const idioms = IDIOMS.filter(([idiom]) => right.every((value) => value.search(idiom) < 0));
  return idioms.reduce((plain, [idiom, words]) => plain.replace(idiom, words), text);
}

/** "It does not say whether it is enabled or disabled" repeats the question and picks nothing. */
function withoutOptionList(text: string, choices: readonly string[]): string {
  if (choices.length < 2) return text;
  const option = `(?:${choices.map((choice) => choice.replace(/[^\p{L}\p{N} ]/gu, '.')).join('|')})`;
  const list = `${option}(?:(?:,? n?or |, |/)${option}){${choices.length - 1}}\\b`;
  return text.replace(new RegExp(`(?<=\\b(?:whether|if|not|of|neither) [^.]{0,120})\\b${list}`, 'gi'), 'what');
}

import { visibleText, withoutFences } from './text.js';
import { UNSPACED_EDGE } from './wording/languages.js';
import { MARK } from './wording/phrases.js';

// Marks that override the direction of text stay: they change the order in which a value is read.
const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202c\u2060-\u2069]|\ufe0f/g;
const HYPHEN = /[\u2010-\u2012\u2212\ufe63\uff0d]|(?<=\w)\u2013(?=\w)/g;
const TAG_NAME = '(?:final[_ -]?)?answer|final|result|output|response|solution|value';
const ANSWER_TAG = new RegExp(
  String.raw`</?(?:${TAG_NAME})>|\[/?answer\]|<\|(?:(?:begin|end)_of_(?:box|solution)|im_end|eot_id|end|return)\|>`,
  'gi',
);
const LATEX_COMMAND = /\\(?:boxed|text(?:tt|bf|it|rm)?|math(?:tt|bf|it|rm))\{([^{}]{1,600})\}/g;
const LATEX_DOLLARS = /(?<![\w$\\])(\$\$?)(\s?(?:[^$\n\\]|\\.|(?<=\{)\$){1,600}?\s?)\1(?![\w$])/g;
const LATEX_BRACKETS = /(?<![\w\\])\\[([]([^\n]{1,600}?|\n[^\n]{1,600}\n)\\[)\]](?!\w)/g;
const LEVEL = String.raw`(?:(?:100|\d\d?(?:\.\d\d?)?) ?%|0?\.\d{1,3}|1\.0|(?:10|\d)/10|(?:very )?(?:high|medium|moderate|low))`;
const CONFIDENCE = new RegExp(
  String.raw`(?<=[\s([*]|^)(?:(?:with )?(?:confidence|certainty)(?: level| score)?[*:= ]{1,6}${LEVEL}|` +
    String.raw`(?:with )?${LEVEL} (?:confidence|confident|sure|certain))(?![\w/-]|[.,]\w)`,
  'gi',
);

type Step = (text: string) => string;

function replacing(pattern: RegExp, replacement: string): Step {
  return (text: string): string => text.replace(pattern, replacement);
}

const withoutCommand = replacing(LATEX_COMMAND, '$1');
const withoutEscapes = replacing(/\\([_*#$%&~`.()[\]{}<>|+!-])/g, '$1');

/** From the outside in. Each takes off or respells markup, and none drops a word that could be an answer. */
const STEPS: readonly Step[] = [
  replacing(INVISIBLE, ''),
  replacing(/\p{Zs}/gu, ' '),
  replacing(HYPHEN, '-'),
  withoutFences,
  replacing(ANSWER_TAG, '\n'),
  replacing(/<\/?(?:b|i|em|strong|code|tt)>/gi, ''),
  replacing(CONFIDENCE, ''),
  replacing(LATEX_DOLLARS, '$2'),
  (text: string): string => withoutCommand(withoutCommand(withoutCommand(text.replaceAll('{,}', ',')))),
  replacing(LATEX_BRACKETS, '$1'),
  withoutEscapes,
  replacing(/^(?:[-*•>]|#{1,6}) +(?=\S)/, ''),
  replacing(UNSPACED_EDGE, ' '),
];

/**
 * The first step of grading: a reply without its thinking and markup. A step that would alter one of the `right` values
 * is skipped, since there the same characters are part of the answer.
 */
export function unwrap(reply: string, right: readonly string[]): string {
  // Beside a Windows path, `\_` is a separator and an underscore.
  const hasBackslash = right.some((value) => value.includes('\\'));
  const steps = STEPS.filter((step) =>
    step === withoutEscapes ? !hasBackslash : right.every((value) => step(value) === value),
  );
  const text = steps.reduce((inner, step) => step(inner).trim(), visibleText(reply).replaceAll(MARK, '\uFFFD'));
  return withoutListNumber(text, right);
}

/** Where the answer could itself be a small number, only `1.` is taken for the number of a list. */
function withoutListNumber(text: string, right: readonly string[]): string {
  const couldBeAnswer = right.length === 0 || right.some((value) => /^\d{1,2}(?!\w)/.test(value));
  const bare = text.replace(couldBeAnswer ? /^1[.)] +(?=\S)/ : /^\d\d?[.)] +(?=\S)/, '');
  return right.some((value) => /^\d\d?[.)] /.test(value)) ? text : bare;
}

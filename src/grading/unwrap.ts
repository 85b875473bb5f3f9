import { inEnglish } from './languages.js';
import { withoutFences } from './text.js';

// Marks that override the direction of text stay: they change the order in which a value is read.
const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202c\u2060-\u2069]|\ufe0f/g;
const SPACE = /\p{Zs}|&(?:nbsp|thinsp);|(?<=\d)(?:\\[,;:! ]|\\thinspace ?|\{\\,\}|~)(?=\d)/gu;
const HYPHEN = /[\u2010-\u2012\u2212\ufe63\uff0d]|(?<=\w)\u2013(?=\w)/g;
const STRUCK_OUT =
  /[<[](s|del|strike|\w+(?= [^<>]{0,80}(?:line-through|hidden|none)[^<>]{0,80}>))(?: [^<>]{0,160})?[>\]].*?(?:\/\1[>\]]|$)|~~.*?(?:~~|$)|\\(?:sout|st|[xb]?cancel)\{[^}]*\}?|.\u0336/gis;
const ANSWER_TAG = /<\/?(?:(?:final[_ -]?)?answer|final|result|output|response|solution|value)>|\[\/?answer\]/gi;
const LATEX_COMMAND = /\\(?:boxed|num|text(?:tt|bf|it|rm)?|math(?:tt|bf|it|rm))\{([^{}]{1,600})\}/g;
const LATEX_DOLLARS = /(?<![\w$\\])(\$\$?)(\s?(?:[^$\n\\]|\\.|(?<=\{)\$){1,600}?\s?)\1(?![\w$])/g;
const LATEX_BRACKETS = /(?<![\w\\])\\[([]([^\n]{1,600}?|\n[^\n]{1,600}\n)\\[)\]](?!\w)/g;
const LEVEL = String.raw`(?:(?:100|\d\d?(?:\.\d\d?)?) ?%|0?\.\d{1,3}|1\.0|(?:10|\d)/10|(?:very )?(?:high|medium|moderate|low))`;
const CONFIDENCE = new RegExp(
  String.raw`(?<=[\s([*]|^)(?:(?:with )?(?:confidence|certainty|probability)(?: level| score)?[*:= ]{1,6}${LEVEL}|` +
    String.raw`(?:with )?${LEVEL} (?:confidence|confident|sure|certain))(?![\w/-]|[.,]\w)`,
  'gi',
);
const WRAPPERS = ['``', '""', "''", '**', '“”', '‘’', '«»', '「」', '()', '[]', '<>'];
const MAX_LAYERS = 12;

type Step = (text: string) => string;

function replacing(pattern: RegExp, replacement: string): Step {
  return (text: string): string => text.replace(pattern, replacement);
}

const withoutCommand = replacing(LATEX_COMMAND, '$1');

/** From the outside in. */
const STEPS: readonly Step[] = [
  replacing(INVISIBLE, ''),
  replacing(SPACE, ' '),
  replacing(HYPHEN, '-'),
  withoutFences,
  replacing(STRUCK_OUT, ' '),
  replacing(ANSWER_TAG, '\n'),
  replacing(/<\/?(?:[biup]|em|strong|code|tt|kbd|mark|span)>/gi, ''),
  replacing(CONFIDENCE, ''),
  replacing(LATEX_DOLLARS, '$2'),
  (text: string): string => withoutCommand(withoutCommand(withoutCommand(text.replaceAll('{,}', ',')))),
  replacing(LATEX_BRACKETS, '$1'),
  replacing(/^(?:[-*•>]|#{1,6}) +(?=\S)/, ''),
  inEnglish,
];
const withoutEscapes = replacing(/\\([_*#$%&~`.()[\]{}<>|+!-])/g, '$1');
const withoutEmphasis = replacing(/(?<![\w/\\.])(_{1,3})([^\s_](?:[^\n]{0,200}?[^\s_])?)\1(?![\w/\\]|\.\w)/g, '$2');

/** A reply without its markup. A step is skipped where the same characters may be part of a `right` value. */
export function unwrap(reply: string, right: readonly string[]): string {
  const mayHold = (pattern: RegExp): boolean => right.some((value) => pattern.test(value));
  // Where the answer could itself be a small number, only `1.` is taken for the number of a list.
  const listNumber = right.length === 0 || mayHold(/^\d\d?(?!\w)/) ? /^1[.)] +(?=\S)/ : /^\d\d?[.)] +(?=\S)/;
  const steps = [
    ...STEPS,
    ...(mayHold(/\\/) ? [] : [withoutEscapes]),
    ...(mayHold(/_|^[a-z]+$/) ? [] : [withoutEmphasis]),
    replacing(listNumber, ''),
  ];
  const harmless = steps.filter((step) => right.every((value) => step(value) === value));
  return harmless.reduce((text, step) => step(text).trim(), reply);
}

/** The text, then what is left as each pair of quotes or closing mark comes off. A value may end in such a mark. */
export function peelLayers(text: string): string[] {
  const layers = [text];
  for (let inner = text; inner.length > 1 && layers.length < MAX_LAYERS; layers.push(inner)) {
    const last = inner.slice(-1);
    if (WRAPPERS.includes(inner.charAt(0) + last)) inner = inner.slice(1, -1).trim();
    else if ('.,;!。'.includes(last)) inner = inner.slice(0, -1).trim();
    else break;
  }
  return layers;
}

/** A part of the text, with its shape when that is already known. */
export interface Segment {
  value: string;
  index: number;
  shape?: string;
}

const START = String.raw`(?:(?<=\\[nrt])|(?<![\w\\]))`;
const URL_CHARACTER = String.raw`[^\s"'\x60<>\\|()[\]{}\u2018-\u201f\u2026\u2190-\u2bff\u3000-\u303f\uff00-\uff20]`;
const BRACKETED = String.raw`\([^\s()"]{0,99}\)|\[[^\s[\]"]{0,99}\]|\{[^\s{}"]{0,99}\}`;
const SEGMENT = String.raw`[^\s"'\x60<>|:;,=()[\]{}\\/“”]`;
const QUOTED_SEGMENT = String.raw`[^"'\x60\n<>|:\\]{1,99}`;
const SPACED_FOLDER = String.raw`[A-Z]${SEGMENT}{0,40}(?: (?:- )?(?:[A-Z\d]${SEGMENT}{0,40}|\(x86\)|and)){1,4}`;
const ROOT = '(?:[A-Za-z]:|~|(?=/))';
const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|' +
  'Nov(?:ember)?|Dec(?:ember)?)';
const CURRENCY = '(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|[€£¥₹])';
const SUM = String.raw`(?:\d{1,3}(?:[ '\u00a0\u202f]\d{3}){1,4}|\d{1,15})(?:[.,]\d{1,9}){0,5}`;

/**
 * Identifiers that may hold the spaces and brackets at which everything else is split. Every repetition that can fail
 * is bounded, so the work at one position is too.
 */
const MULTIWORD: readonly (readonly [shape: string, pattern: string])[] = [
  ['url', `${START}[a-z][a-z\\d+]{1,19}://(?:${URL_CHARACTER}+|${BRACKETED}){1,99}`],
  ['ipv6', String.raw`\[(?=[\da-f]{0,4}:[\da-f]{0,4}:)[\da-f:.]{3,45}\]:\d{2,5}(?!\w)`],
  [
    'path',
    String.raw`(?<=["'\x60])[A-Za-z]:(?:(?:\\${QUOTED_SEGMENT}){1,40}|(?:\\\\${QUOTED_SEGMENT}){1,40})(?=["'\x60])`,
  ],
  ['path', String.raw`(?<=["'\x60])(?:~|\.\.?)?/(?:${SEGMENT}|/| (?![-/.~ ])){1,260}\.[a-z]\w{0,4}(?=["'\x60])`],
  [
    'path',
    String.raw`(?<![^\s"'\x60=([*“])${ROOT}(?:[\\/]{1,2}${SEGMENT}{1,99}){0,12}[\\/]{1,2}${SPACED_FOLDER}` +
      String.raw`(?:[\\/]{1,2}(?:${SPACED_FOLDER}(?=[\\/])|${SEGMENT}+)){1,40}`,
  ],
  ['date', String.raw`${START}\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?(?![\w:]\w|\d)`],
  ['date', String.raw`${START}(?:${MONTH} \d\d?,?|\d\d? ${MONTH}) \d{4}(?![\w-])`],
  ['amount', String.raw`(?<![\w.,$-])(?:${CURRENCY} -?${SUM}|-?${SUM}[ \u00a0]${CURRENCY})(?![\w-]|[.,]\d)`],
];

const ANY_MULTIWORD = MULTIWORD.map(([, pattern]) => `(${pattern})`).join('|');

/** The text in order, as multiword identifiers with their shapes and the plain segments between them. */
export function* splitAtMultiword(text: string): Generator<Segment> {
  let from = 0;
  for (const match of text.matchAll(new RegExp(ANY_MULTIWORD, 'g'))) {
    yield { value: text.slice(from, match.index), index: from };
    yield { value: match[0], index: match.index, shape: MULTIWORD.find((_, row) => match[row + 1] !== undefined)?.[0] };
    from = match.index + match[0].length;
  }
  yield { value: text.slice(from), index: from };
}

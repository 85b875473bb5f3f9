/**
 * A perfect reader. It works each answer out from the transcript and the question, and shares no code with the tasks.
 * Text recovered from pixels has lost some spaces and line ends, so it compares with all white space removed.
 */

const NOT_STATED = 'NOT STATED';
// A path, whose extension holds a full stop, or else anything up to the full stop that ends the statement.
const VALUE = String.raw`([\w-]+(?:/[\w/-]+\.[a-z]+)?)\.`;
const VERSION = String.raw`(\d+\.\d+\.\d+)\.`;

const squeeze = (text: string) => text.replace(/\s+/g, '');
const literal = (text: string) => squeeze(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const find = (text: string, pattern: string) => new RegExp(pattern).exec(text)?.slice(1);
const mentions = (text: string, setting: string) =>
  [...text.matchAll(new RegExp(`,the${literal(setting)}is${VALUE}`, 'g'))].map((match) => match[1]);

const FEATURES: Record<string, string> = {
  compression: 'gzip',
  'verbose logging': 'debug output',
  'the daily backup': 'the nightly dump',
  'rate limiting': 'request throttling',
};

type Reader = (text: string, ...asked: string[]) => string | undefined;

const nameAfter =
  (verb: string): Reader =>
  (text, subject) =>
    find(text, literal(subject + verb) + VALUE)?.[0];

const sum =
  (sign: 1 | -1, story: (subject: string) => string): Reader =>
  (text, subject) => {
    const numbers = find(text, literal(story(subject)).replaceAll('#', String.raw`(\d+)`));
    return numbers && String(Number(numbers[0]) + sign * Number(numbers[1]));
  };

const READERS: [RegExp, Reader][] = [
  [
    /^What does the transcript have in place of <BLANK> in this passage\? (.*)<BLANK>(.*)$/,
    (text, lead, tail) => find(text, `${literal(lead)}(.{5,80}?)${literal(tail) || '(?=\\[[a-z]|$)'}`)?.[0],
  ],
  [
    /^What is the (\w+) field of the log record with (\S+)\?$/,
    (text, field, job) => find(text, `${literal(job + field)}=(.+?)status=`)?.[0],
  ],
  [/^What is the first value given to the (.+)\?$/, (text, setting) => mentions(text, setting)[0]],
  [/^What is the last value given to the (.+)\?$/, (text, setting) => mentions(text, setting).at(-1)],
  [
    /^How many times does the (.+) change after/,
    (text, setting) => {
      const count = mentions(text, setting).length;
      return count === 0 ? undefined : String(count - 1);
    },
  ],
  [/^What is the (\w+ version for .+)\?$/, (text, topic) => find(text, `The${literal(topic)}is${VERSION}`)?.[0]],
  [/^What is the (.+ for .+)\?$/, (text, topic) => find(text, `The${literal(topic)}is${VALUE}`)?.[0]],
  [/^How many jobs are in the queue of (.+) after/, sum(1, (subject) => `${subject} held # jobs, and then # more`)],
  [/^How many rows are left in the table of (.+)\?$/, sum(-1, (subject) => `${subject} had # rows, and then # were`)],
  [/^How many reads and writes together did (.+) serve/, sum(1, (subject) => `${subject} served # reads and # writes`)],
  [/^How many blocks are free on the disk of (.+)\?$/, sum(-1, (subject) => `${subject} has # blocks, of which # are`)],
  [
    /^Which \w+ was chosen for (.+):/,
    (text, subject) => find(text, String.raw`${literal(subject)}wesettledon(\w+?)ratherthan`)?.[0],
  ],
  [/^Which team is now on call for (.+)\?$/, nameAfter('was handed to')],
  [/^Which vendor runs the servers of (.+)\?$/, nameAfter('is bought from')],
  [/^Which service sits downstream of (.+)\?$/, nameAfter('is passed on to')],
  [
    /^Is (.+) for (.+) meant to be enabled or disabled\?$/,
    (text, feature, subject) => {
      const order = find(text, `Besure(not)?toswitch(on|off)${literal(`${FEATURES[feature]} in ${subject}.`)}`);
      return order && ((order[0] === undefined) === (order[1] === 'on') ? 'enabled' : 'disabled');
    },
  ],
];

/** Spaces count in a line of code, so it is cut from the text as it came. A row most often breaks at a space. */
function lineBetween(text: string, opening: string, closing: string): string | undefined {
  const spaced = (marker: string) => [...squeeze(marker)].join(String.raw`\s*`);
  return new RegExp(`${spaced(opening)} *\n?(.*?)\\s*${spaced(closing)}`, 's').exec(text)?.[1].replace(/ ?\n/g, ' ');
}

function answerOne(text: string, squeezed: string, question: string): string {
  const [, opening, closing] = /^What is the line between "(.+)" and the next "(.+)"\?$/.exec(question) ?? [];
  if (opening !== undefined) return lineBetween(text, opening, closing) ?? NOT_STATED;
  for (const [pattern, read] of READERS) {
    const asked = pattern.exec(question);
    if (asked) return read(squeezed, ...asked.slice(1)) ?? NOT_STATED;
  }
  return NOT_STATED;
}

/** The reply to `prompt` from a reader who has `text` and nothing else. */
export function answer(text: string, prompt: string): string {
  const squeezed = squeeze(text).replace(/\[U\+([\dA-F]{4,6})\]/g, (_, code) =>
    String.fromCodePoint(Number.parseInt(code, 16)),
  );
  const single = /^Question: (.*)$/m.exec(prompt)?.[1];
  if (single !== undefined) return answerOne(text, squeezed, single);
  const questions = [...prompt.matchAll(/^([\w.-]+): (.*)$/gm)];
  return JSON.stringify(
    Object.fromEntries(questions.map(([, id, question = '']) => [id, answerOne(text, squeezed, question)])),
  );
}

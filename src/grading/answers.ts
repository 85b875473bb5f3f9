import { type Entry, readJson } from './json.js';

export interface Answer {
  type: 'text' | 'null' | 'damaged';
  text: string;
  /** What the reply says beside this answer: comments, and the other fields of its object. */
  notes: string[];
}

export interface KeyedReply {
  /** Every answer that is given for each id. */
  answers: Map<string, Answer[]>;
  /** The text that comes before the first answer. */
  preamble: string[];
  /** Any other text that is part of no answer. */
  remarks: string[];
}

const ANSWER_FIELD = /^(?:(?:final[_ ]?)?answer|value|response|result)$/i;
const ID_FIELD = /^(?:(?:question|probe)[_ ]?)?id$|^(?:key|q|question)$/i;
const CONFIDENCE_FIELD = /^(?:confidence|certainty|probability)(?:[_ ]?(?:score|level))?$/i;
const CONFIDENCE_VALUE = /^(?:100|\d\d?|[01]?\.\d+)%?$|^(?:very )?(?:high|medium|moderate|low)$/i;
// `q1: x`, `- **Q1**: x`, `1. q1 = x`, `q1) x` and `| q1 | x |`
const KEYED_LINE =
  /^[\s|>*•#-]{0,8}(?:\d\d?[.)] )?[*`"']{0,3}([\w-]{1,40})[*`"']{0,3}(?: ?[:：=|]|[.)](?=[\s*])| [-–—→] )(?:\*\*(?= ))?/;

/** Takes a reply apart into the answers to `ids`, from JSON if it has any and otherwise from lines of `id: answer`. */
export function readAnswers(text: string, ids: readonly string[]): KeyedReply {
  const byKey = new Map([...ids.map((id) => [id.toLowerCase(), id] as const), ...ids.map((id) => [id, id] as const)]);
  const findId = (key = ''): string | undefined => byKey.get(key) ?? byKey.get(key.trim().toLowerCase());
  const json = readObjects(withStraightQuotes(text), findId, ids.length === 1 ? ids[0] : undefined);
  return json.answers.size > 0 ? json : readLines(text, findId);
}

type FindId = (key?: string) => string | undefined;

function readObjects(text: string, findId: FindId, onlyId: string | undefined): KeyedReply {
  const reply: KeyedReply = { answers: new Map(), preamble: [], remarks: [] };
  const addProse = (prose: string): number => (reply.answers.size > 0 ? reply.remarks : reply.preamble).push(prose);
  const visit = (entry: Entry): void => {
    const isRecord = entry.children.some(({ key = '' }) => ANSWER_FIELD.test(key) && findId(key) === undefined);
    const label = entry.children.find(({ key = '', text }) => ID_FIELD.test(key) && findId(text) !== undefined);
    const holdsId = entry.children.some(({ key }) => findId(key) !== undefined);
    const id = findId(entry.key) ?? (isRecord && !holdsId ? (findId(label?.text) ?? onlyId) : undefined);
    if (id !== undefined) {
      for (const answer of toAnswers(entry, label)) addAnswer(reply, id, answer);
    } else if (entry.children.length > 0) {
      for (const child of entry.children) visit(child);
      reply.remarks.push(entry.comments.join('\n'));
    } else if (entry.key === undefined) addProse(entry.text);
    else reply.remarks.push(toNote(entry));
  };
  const opening = /\{|\[(?=\s*\{)/g;
  const searched = withoutBracesInAnswers(text, findId);
  let from = 0;
  for (let found = opening.exec(searched); found !== null; found = opening.exec(searched)) {
    addProse(text.slice(from, found.index));
    const { root, end } = readJson(text, found.index);
    visit(root);
    from = opening.lastIndex = end;
  }
  addProse(text.slice(from));
  return reply;
}

/** The text at the same length. In `q1: if (x) {`, the brace is part of the answer and opens no JSON. */
function withoutBracesInAnswers(text: string, findId: FindId): string {
  return text.replace(/^.+/gm, (line) => {
    const [label = '', key] = KEYED_LINE.exec(line) ?? [];
    const isPlainAnswer = findId(key) !== undefined && !/^\s*[[{]/.test(line.slice(label.length));
    return isPlainAnswer ? line.replaceAll('{', ' ') : line;
  });
}

/** An object gives its `answer` field, with the other fields as notes. */
function toAnswers(entry: Entry, label: Entry | undefined): Answer[] {
  const fields = entry.type === 'object' ? entry.children.filter(({ key = '' }) => ANSWER_FIELD.test(key)) : [];
  const others = fields.length === 0 ? [] : entry.children.filter(({ key = '' }) => !ANSWER_FIELD.test(key));
  const notes = [
    ...entry.comments,
    ...others.map((other) => (other === label ? other.comments.join('\n') : toNote(other))),
  ];
  return (fields.length === 0 ? [entry] : fields).map(({ type, text, comments }, index) => ({
    type: type === 'array' || type === 'object' ? 'text' : type,
    text,
    notes: [...(index === 0 ? notes : []), ...(fields.length === 0 ? [] : comments)],
  }));
}

function toNote({ key = '', text, comments }: Entry): string {
  const saysNothing =
    (CONFIDENCE_FIELD.test(key) && CONFIDENCE_VALUE.test(text)) || /^(?:true|false|null|)$/.test(text);
  return [...(saysNothing ? [] : [`${key.replaceAll('_', ' ')} ${text}`]), ...comments].join('\n');
}

/** An answer runs on to the next id or the next blank line. */
function readLines(text: string, findId: FindId): KeyedReply {
  const reply: KeyedReply = { answers: new Map(), preamble: [], remarks: [] };
  const broken = text.replace(/[,;] (?=([\w-]{1,40}):)/g, (comma, key) => (findId(key) === undefined ? comma : '\n'));
  let open: Answer | undefined;
  let isEmpty = false;
  for (const line of broken.split('\n')) {
    const [label = '', key] = KEYED_LINE.exec(line) ?? [];
    const id = findId(key);
    if (id !== undefined) {
      const value = line.slice(label.length).trim();
      open = { type: 'text', text: label.endsWith('|') ? value.replace(/\|$/, '') : value, notes: [] };
      isEmpty = value === '';
      addAnswer(reply, id, open);
    } else if (line.trim() === '') {
      if (!isEmpty) open = undefined;
    } else if (open !== undefined) {
      open.text += `\n${line}`;
      isEmpty = false;
    } else (reply.answers.size > 0 ? reply.remarks : reply.preamble).push(line);
  }
  return reply;
}

function addAnswer({ answers }: KeyedReply, id: string, answer: Answer): void {
  const given = answers.get(id) ?? [];
  given.push(answer);
  answers.set(id, given);
}

/** An editor or a chat window may have curled every quote of a JSON object. */
function withStraightQuotes(text: string): string {
  return /\{\s*[“„]/.test(text) && !text.includes('"') ? text.replace(/[“”„]/g, '"') : text;
}

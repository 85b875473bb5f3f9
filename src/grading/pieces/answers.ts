import { type Entry, readJson } from './json.js';

/** One thing that a reply holds. Without an `id` it is a remark, and a `note` stands beside the answer to its id. */
export interface ReplyPiece {
  id?: string;
  type: Entry['type'] | 'note';
  text: string;
}

type FindId = (key?: string) => string | undefined;

const ANSWER_FIELD = /^(?:(?:final[_ ]?)?answer|value|response|result)$/i;
const ID_FIELD = /^(?:(?:question|probe)[_ ]?)?id$|^(?:key|q|question)$/i;
// `q1: x`, `- **Q1**: x`, `1. q1 = x`, `q1) x` and `| q1 | x |`
const KEYED_LINE =
  /^[\s|>*•#-]{0,8}(?:\d\d?[.)] )?[*`"']{0,3}([\w-]{1,40})[*`"']{0,3}(?: ?[:：=|]|[.)](?=[\s*])| [-–—→] )(?:\*\*(?= ))?/;

/** Takes a reply apart into the answers to `ids`, from JSON if it has any and otherwise from lines of `id: answer`. */
export function readAnswers(text: string, ids: readonly string[]): ReplyPiece[] {
  const byKey = new Map([...ids.map((id) => [id.toLowerCase(), id] as const), ...ids.map((id) => [id, id] as const)]);
  const findId = (key = ''): string | undefined => byKey.get(key) ?? byKey.get(key.trim().toLowerCase());
  // An editor or a chat window may have curled every quote of a JSON object.
  const straight = /\{\s*[“„]/.test(text) && !text.includes('"') ? text.replace(/[“”„]/g, '"') : text;
  const pieces = readObjects(straight, findId, ids.length === 1 ? ids[0] : undefined);
  return pieces.some(({ id }) => id !== undefined) ? pieces : readLines(text, findId);
}

function readObjects(text: string, findId: FindId, onlyId: string | undefined): ReplyPiece[] {
  const toPieces = (entry: Entry): ReplyPiece[] => {
    const { children } = entry;
    const fields = children.filter(({ key = '' }) => ANSWER_FIELD.test(key));
    const label = children.find(({ key = '', text }) => ID_FIELD.test(key) && findId(text) !== undefined);
    const isRecord = fields.length > 0 && !children.some(({ key }) => findId(key) !== undefined);
    const id = findId(entry.key) ?? (isRecord ? (findId(label?.text) ?? onlyId) : undefined);
    if (id === undefined) return children.length > 0 ? children.flatMap(toPieces) : [toNote(entry)];
    const comments = [entry, ...children].flatMap((each) => each.comments).join('\n');
    const others = isRecord ? children.filter((child) => child !== label && !ANSWER_FIELD.test(child.key ?? '')) : [];
    const notes = [{ type: 'note', text: comments } as const, ...others.map(toNote)];
    return [...(isRecord ? fields : [entry]), ...notes].map(({ type, text }) => ({ id, type, text }));
  };
  // In `q1: if (x) {`, the brace is part of the answer and opens no JSON.
  const searched = text.replace(/^.+/gm, (line) => {
    const [label = '', key] = KEYED_LINE.exec(line) ?? [];
    return findId(key) === undefined || /^\s*[[{]/.test(line.slice(label.length)) ? line : line.replaceAll('{', ' ');
  });
  const pieces: ReplyPiece[][] = [];
  const opening = /\{|\[(?=\s*\{)/g;
  let from = 0;
  for (let found = opening.exec(searched); found !== null; found = opening.exec(searched)) {
    const root = readJson(text, found.index);
    pieces.push([{ type: 'note', text: text.slice(from, found.index) }], toPieces(root));
    from = opening.lastIndex = found.index + root.text.length;
  }
  return [...pieces.flat(), { type: 'note', text: text.slice(from) }];
}

function toNote({ key = '', text, comments }: Entry): ReplyPiece {
  // `"page": 2` reads as "page 2".
  const field = `${key.replaceAll('_', ' ')}${/^\d/.test(text) ? '' : ':'} ${text}`;
  return { type: 'note', text: [/^(?:true|false|null|)$/.test(text) ? '' : field, ...comments].join('\n') };
}

/** An answer runs on to the next id or the next blank line. */
function readLines(text: string, findId: FindId): ReplyPiece[] {
  const pieces: ReplyPiece[] = [];
  const broken = text.replace(/[,;] (?=([\w-]{1,40}):)/g, (comma, key) => (findId(key) === undefined ? comma : '\n'));
  let open: ReplyPiece | undefined;
  for (const line of broken.split('\n')) {
    const [label = '', key] = KEYED_LINE.exec(line) ?? [];
    if (findId(key) !== undefined) {
      const value = line.slice(label.length).trim();
      open = { id: findId(key), type: 'string', text: label.endsWith('|') ? value.replace(/\|$/, '') : value };
      pieces.push(open);
    } else if (line.trim() === '') open = open?.text === '' ? open : undefined;
    else if (open === undefined) pieces.push({ type: 'note', text: line });
    else open.text += `\n${line}`;
  }
  return pieces;
}

import { createRequire } from 'node:module';
import type jsTokens from 'js-tokens';
import { parseOrNothing } from '../../base/json.js';

/** One member of an object or an array, as the reply wrote it. */
export interface Entry {
  key?: string;
  /** A string's content, or else the value's own characters. */
  text: string;
  /** `damaged`: it is not clear where the value ends. */
  type: 'bare' | 'string' | 'object' | 'array' | 'damaged';
  children: Entry[];
  comments: string[];
}

const load = createRequire(import.meta.url);
const MAX_DEPTH = 8;
// In `C:\new`, the model forgot to double the backslash; it did not mean a line break.
const UNESCAPED_WINDOWS_PATH = /^.[A-Za-z]:\\[^\\]/;

/**
 * The object or array that opens at `start`. It may be near-JSON: single quotes, bare keys and values, comments, trailing
 * commas. A JavaScript tokenizer reads all of these and rewrites nothing, where a parser or a repair tool turns `12e34`
 * into a number, drops a repeated key, or closes a string that was cut off.
 */
export function readJson(text: string, start: number): Entry {
  const tokens = (load('js-tokens') as typeof jsTokens)(text.slice(start + 1))[Symbol.iterator]();
  let end = start + 1;
  const readMembers = (depth: number): Entry => {
    const from = end - 1;
    const parent = newEntry({ type: text[from] === '{' ? 'object' : 'array' });
    let [entry, valueStart, startsLine] = [newEntry(), -1, false];
    for (let next = tokens.next(); !next.done; next = tokens.next()) {
      const { type, value } = next.value;
      const at = end;
      end += value.length;
      // The `//` of an unquoted URL starts no comment.
      if (type.endsWith('Comment') && !(valueStart >= 0 && text[at - 1] === ':')) {
        // After a comma on the same line, a comment is about the entry before it.
        const isTrailing = entry.key === undefined && valueStart < 0 && !startsLine;
        ((isTrailing && parent.children.at(-1)) || entry).comments.push(value.replace(/^\/[/*]|\*\/$/g, ''));
      } else if (/^[,}\]]$/.test(value)) {
        addMember(parent, entry);
        if (value !== ',') return { ...parent, text: text.slice(from, end) };
        [entry, valueStart] = [newEntry(), -1];
      } else if (value === ':' && entry.key === undefined && valueStart >= 0) {
        [entry, valueStart] = [newEntry({ key: entry.text, comments: entry.comments }), -1];
      } else if (value.trim() !== '') {
        const part = /^[{[]$/.test(value) && depth < MAX_DEPTH ? readMembers(depth + 1) : readToken(next.value);
        const isFirst = valueStart < 0;
        if (isFirst) valueStart = at;
        entry.type = isFirst || (entry.type === 'bare' && part.type === 'bare') ? part.type : 'damaged';
        entry.text = isFirst ? part.text : text.slice(valueStart, end);
        for (const child of part.children) entry.children.push(child);
      }
      startsLine = type === 'LineTerminatorSequence' || (startsLine && type === 'WhiteSpace');
    }
    addMember(parent, { ...entry, type: 'damaged' });
    return { ...parent, type: 'damaged', text: text.slice(from) };
  };
  return readMembers(1);
}

function newEntry(fields: Partial<Entry> = {}): Entry {
  return { text: '', type: 'bare', children: [], comments: [], ...fields };
}

function addMember({ type, children }: Entry, entry: Entry): void {
  const previous = children.at(-1);
  if (entry.key === undefined && entry.text === '') previous?.comments.push(entry.comments.join('\n'));
  // In `{"a": 52117,5}`, what has no key belongs to the value before it.
  else if (entry.key === undefined && type === 'object' && previous !== undefined && entry.children.length === 0) {
    Object.assign(previous, { type: 'damaged', text: `${previous.text},${entry.text}` });
  } else children.push(entry);
}

function readToken(token: { type: string; value: string; closed?: boolean }): Entry {
  if (token.closed === false || token.type.endsWith('Comment')) return newEntry({ type: 'damaged', text: token.value });
  return newEntry(
    token.type === 'StringLiteral' ? { type: 'string', text: unquote(token.value) } : { text: token.value },
  );
}

function unquote(literal: string): string {
  const asWritten = literal.slice(1, -1);
  if (!asWritten.includes('\\') || UNESCAPED_WINDOWS_PATH.test(literal)) return asWritten;
  const asJson = asWritten.replace(/\\.|"/g, (found) => ({ "\\'": "'", '"': '\\"' })[found] ?? found);
  return (parseOrNothing(`"${asJson}"`) as string | undefined) ?? asWritten;
}

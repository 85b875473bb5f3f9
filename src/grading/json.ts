import { createRequire } from 'node:module';
import type jsTokens from 'js-tokens';

/** One member of an object or an array, as the reply wrote it. */
export interface Entry {
  key?: string;
  /** A string's content, or else the value's own characters. */
  text: string;
  /** `damaged`: it is not clear where the value ends. */
  type: 'text' | 'null' | 'object' | 'array' | 'damaged';
  children: Entry[];
  comments: string[];
}

interface Part {
  start: number;
  end: number;
  type: 'string' | 'bare' | 'broken' | 'object' | 'array';
  children?: Entry[];
}

/** An object or an array that is still open, and the entry that is being read in it. */
interface Frame {
  start: number;
  type: 'object' | 'array';
  entries: Entry[];
  key?: string;
  parts: Part[];
  comments: string[];
}

const load = createRequire(import.meta.url);
const MAX_DEPTH = 8;
// In `C:\new`, the model forgot to double the backslash; it did not mean a line break.
const UNESCAPED_WINDOWS_PATH = /^.[A-Za-z]:\\[^\\]/;

/**
 * The object or array that opens at `start`, and where it ends. It may be near-JSON: single quotes, bare keys and
 * values, comments, trailing commas. A JavaScript tokenizer reads all of these and rewrites nothing, where a parser or
 * a repair tool turns `12e34` into a number, drops a repeated key, or closes a string that was cut off.
 */
export function readJson(text: string, start: number): { root: Entry; end: number } {
  const tokenize: typeof jsTokens = load('js-tokens');
  const outer: Frame[] = [];
  let frame: Frame = { start, type: 'array', entries: [], parts: [], comments: [] };
  let end = start;
  let startsLine = false;
  const close = (type: Part['type']): void => {
    endEntry(frame, text, type !== 'broken');
    const part = { start: frame.start, end, type, children: frame.entries };
    frame = outer.pop() ?? frame;
    frame.parts.push(part);
  };
  for (const token of tokenize(text.slice(start))) {
    const { type, value } = token;
    const at = end;
    end += value.length;
    const last = frame.parts.at(-1);
    // The `//` of an unquoted URL starts no comment.
    if (type.endsWith('Comment') && !(last?.type === 'bare' && last.end === at)) {
      // After a comma on the same line, a comment is about the entry before it.
      const isTrailing = frame.key === undefined && last === undefined && !startsLine;
      const owner = isTrailing ? frame.entries.at(-1) : undefined;
      (owner ?? frame).comments.push(value.replace(/^\/[/*]|\*\/$/g, ''));
    } else if ((value === '{' || value === '[') && outer.length < MAX_DEPTH) {
      outer.push(frame);
      frame = { start: at, type: value === '{' ? 'object' : 'array', entries: [], parts: [], comments: [] };
    } else if (value === '}' || value === ']') {
      close(frame.type);
      if (outer.length === 0) break;
    } else if (value === ',') {
      endEntry(frame, text, true);
    } else if (value === ':' && frame.key === undefined && last !== undefined) {
      frame.key = readParts(frame.parts.splice(0), text).text;
    } else if (value.trim() !== '') {
      const isBroken = type.endsWith('Comment') || ('closed' in token && !token.closed);
      frame.parts.push({ start: at, end, type: isBroken ? 'broken' : type === 'StringLiteral' ? 'string' : 'bare' });
    }
    startsLine = type === 'LineTerminatorSequence' || (startsLine && type === 'WhiteSpace');
  }
  while (outer.length > 0) close('broken');
  return { root: readParts(frame.parts, text), end };
}

function endEntry(frame: Frame, text: string, isEnded: boolean): void {
  const { key, parts, comments, entries } = frame;
  const previous = entries.at(-1);
  if (key === undefined && parts.length === 0) {
    previous?.comments.push(comments.splice(0).join('\n'));
    return;
  }
  const entry = { ...readParts(parts, text), key, comments };
  if (!isEnded) entry.type = 'damaged';
  // In `{"a": 52117,5}`, what has no key belongs to the value before it.
  if (key === undefined && frame.type === 'object' && previous !== undefined && entry.children.length === 0) {
    Object.assign(previous, { type: 'damaged', text: `${previous.text},${entry.text}` });
  } else entries.push(entry);
  Object.assign(frame, { key: undefined, parts: [], comments: [] });
}

function readParts(parts: readonly Part[], source: string): Entry {
  const text = source.slice(parts[0]?.start ?? 0, parts.at(-1)?.end ?? 0);
  const entry = { text, children: parts.flatMap(({ children }) => children ?? []), comments: [] };
  const only = parts.length === 1 ? parts[0]?.type : undefined;
  if (only === 'string') return { ...entry, type: 'text', text: unquote(text) };
  if (only === 'object' || only === 'array') return { ...entry, type: only };
  if (!parts.every(({ type }) => type === 'bare')) return { ...entry, type: 'damaged' };
  return { ...entry, type: text === 'null' ? 'null' : 'text' };
}

function unquote(literal: string): string {
  const asWritten = literal.slice(1, -1);
  if (!asWritten.includes('\\') || UNESCAPED_WINDOWS_PATH.test(literal)) return asWritten;
  const asJson = asWritten.replace(/\\.|"/g, (found) => ({ "\\'": "'", '"': '\\"' })[found] ?? found);
  try {
    return JSON.parse(`"${asJson}"`);
  } catch {
    return asWritten;
  }
}

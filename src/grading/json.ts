/** One answer as the reply wrote it. `damaged`: it is not clear where the value ends. */
export type JsonAnswer = { type: 'text' | 'damaged'; text: string } | { type: 'null'; text: 'null' };

const KEY = /"((?:[^"\\\n]|\\.){1,200})"\s*:\s*/g;
const BARE_VALUE = /[^,}\n"]*/y;
const END_OF_ENTRY = /\s*(?:\}|,\s*(?:\}|"(?:[^"\\\n]|\\.){1,200}"\s*:))/y;
// In `C:\new`, the model forgot to double the backslash; it did not mean a line break.
const UNESCAPED_WINDOWS_PATH = /^"[A-Za-z]:\\[^\\]/;

/**
 * Every value given for each of `ids` in the JSON of a reply, wherever it stands. `JSON.parse` will not do: it
 * rewrites `12e34`, rejects `012345`, and keeps only the last of a repeated key.
 */
export function readAnswers(text: string, ids: ReadonlySet<string>): Map<string, JsonAnswer[]> {
  const answers = new Map<string, JsonAnswer[]>();
  const keys = new RegExp(KEY);
  keys.lastIndex = text.indexOf('{') + 1;
  if (keys.lastIndex === 0) return answers;
  for (let key = keys.exec(text); key !== null; key = keys.exec(text)) {
    const id = unquoted(`"${key[1]}"`);
    if (!ids.has(id)) continue;
    const start = keys.lastIndex;
    keys.lastIndex = endOfValue(text, start);
    const raw = text.slice(start, keys.lastIndex).trim();
    const given = answers.get(id) ?? [];
    given.push(matchAt(END_OF_ENTRY, text, keys.lastIndex) === undefined ? { type: 'damaged', text: raw } : read(raw));
    answers.set(id, given);
  }
  return answers;
}

function read(raw: string): JsonAnswer {
  if (raw === 'null') return { type: 'null', text: raw };
  return { type: 'text', text: raw.startsWith('"') ? unquoted(raw) : raw };
}

function unquoted(literal: string): string {
  const asWritten = literal.slice(1, -1);
  if (!asWritten.includes('\\') || UNESCAPED_WINDOWS_PATH.test(literal)) return asWritten;
  try {
    return JSON.parse(literal);
  } catch {
    return asWritten;
  }
}

function endOfValue(text: string, start: number): number {
  if (!'"[{'.includes(text.charAt(start))) return start + (matchAt(BARE_VALUE, text, start)?.length ?? 0);
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') inString = !inString;
    else if (inString && character === '\\') at++;
    else if (!inString && '[{'.includes(character)) depth++;
    else if (!inString && ']}'.includes(character)) depth--;
    if (depth === 0 && !inString) return at + 1;
  }
  return text.length;
}

function matchAt(sticky: RegExp, text: string, at: number): string | undefined {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0];
}

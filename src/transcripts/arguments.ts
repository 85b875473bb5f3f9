import { isObject } from '../base/json.js';
import type { Turn } from '../core/transcript.js';

// Indenting without end would let a small, deep value print as a huge one.
const MAX_INDENT = 8;

/** A JSON value as readable lines. Strings stand as they are, since escaping would turn code into one long line. */
export function printValue(value: unknown): string {
  if (value === undefined || value === null) return '';
  const lines: string[] = [];
  print(value, '', 0, lines);
  return lines.join('\n');
}

function print(value: unknown, label: string, depth: number, lines: string[]): void {
  const margin = '  '.repeat(Math.min(Math.max(depth - 1, 0), MAX_INDENT));
  const inline = inlineForm(value);
  if (inline !== undefined) {
    lines.push(label === '' ? inline : margin + labelFor(label, inline) + inline);
    return;
  }
  if (label !== '') lines.push(margin + label);
  for (const [key, item] of Object.entries(value as object)) {
    print(item, Array.isArray(value) ? '-' : `${key}:`, depth + 1, lines);
  }
}

function inlineForm(value: unknown): string | undefined {
  if (isObject(value)) return undefined;
  if (!Array.isArray(value)) return String(value);
  return value.some((item) => typeof item === 'object' && item !== null) ? undefined : `[${value.join(', ')}]`;
}

function labelFor(label: string, value: string): string {
  return label + (value.includes('\n') ? '\n' : ' ');
}

/** A copy of a JSON value with each string changed. `label` is what the string is printed after. */
export function mapStrings(value: unknown, change: (text: string, label: string) => string, label = '-'): unknown {
  if (typeof value === 'string') return change(value, label);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change, `${key}:`)]));
}

/** The same arguments, made of slices of their printed text. V8 stores a slice as a pointer, so they add little memory. */
export function sliceFrom(text: string, input: unknown): unknown {
  let end = 0;
  return mapStrings(input, (value) => {
    const start = text.indexOf(value, end);
    end = start + value.length;
    return text.slice(start, end);
  });
}

/**
 * Gives a turn the text that `rewrite` made of its own, in place, and rewrites its arguments to match. They are kept
 * only if they then print as exactly that text, so they can never hold what it masks.
 */
export function setText(turn: Turn, text: string, rewrite: (text: string) => string): void {
  if (text === turn.text) return;
  turn.text = text;
  if (turn.input === undefined) return;
  // A value can be a secret because of its name, as in `password: x`.
  const rewriteValue = (value: string, label: string): string =>
    rewrite(labelFor(label, value) + value).slice(label.length + 1);
  const input = typeof turn.input === 'string' ? text : mapStrings(turn.input, rewriteValue);
  if (printValue(input) === text) turn.input = sliceFrom(text, input);
  else delete turn.input;
}

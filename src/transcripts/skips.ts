import { counted } from '../base/display.js';
import { isObject } from '../base/json.js';
import { wordList } from '../base/text.js';
import { asObject, type JsonObject } from './json.js';
import { maskCredentials } from './mask/mask.js';

/** Keys whose values are labels, ids, times or opaque blobs rather than text that a model reads. */
const METADATA_KEY =
  /^(?:type|role|status|model|timestamp|mime|mimeType|media_type|cache_control|id|uuid)$|(?:_id|Id|ID|Uuid|[sS]ignature)$|^encrypted/;

/** Keys under which even one word is text. */
const TEXT_KEY = /^(?:text|content|message|prompt|thinking|reasoning|summary|args|arguments|input|output|result)$/;

/** Several words, or a script that is written without spaces. */
const PROSE = /\S\s+\S|[\u0E00-\u0EFF\u3000-\u9FFF]/;

const MAX_NAMES = 5;

export function nameSet(names: string): ReadonlySet<unknown> {
  return new Set(wordList(names));
}

function isBinary({ type, mimeType, data }: JsonObject): boolean {
  return type === 'base64' || type === 'redacted_thinking' || (mimeType !== undefined && data !== undefined);
}

/** Calls `visit` with each string of text that a value holds, at any depth. */
export function visitText(value: unknown, visit: (text: string) => void): void {
  if (typeof value === 'string') {
    if (!/^data:[\w/+.-]+;base64,/.test(value)) visit(value);
  } else if (Array.isArray(value)) for (const item of value) visitText(item, visit);
  else if (isObject(value) && !isBinary(value)) {
    for (const key in value) if (!METADATA_KEY.test(key)) visitText(value[key], visit);
  }
}

export function textLength(value: unknown): number {
  let length = 0;
  visitText(value, (text) => {
    length += text.length;
  });
  return length;
}

/** Whether a field holds text, and not just a setting such as `"stop_reason": "end_turn"`. */
export function holdsText(key: string, value: unknown): boolean {
  if (METADATA_KEY.test(key)) return false;
  if (TEXT_KEY.test(key)) return textLength(value) > 0;
  if (typeof value === 'string') return PROSE.test(value);
  return typeof value === 'object' && Object.entries(value ?? {}).some((field) => holdsText(...field));
}

/** What a format's reader met and did not understand. */
export class Skips {
  readonly #records = { count: 0, names: new Set<unknown>() };
  readonly #parts = { count: 0, names: new Set<unknown>() };
  /** A reader can meet a part twice: in the history and in the live context. */
  readonly #met = new WeakSet<object>();

  /** A record or a message of an unknown type. */
  record(type: unknown): void {
    this.#records.count++;
    this.#records.names.add(type);
  }

  /** A block or part of an unknown kind. It counts only if it holds text. */
  part(part: unknown, name: unknown = asObject(part).type ?? Object.keys(asObject(part))[0]): void {
    if (textLength(part) > 0) this.#addParts(Object(part), [name]);
  }

  /** The fields of a message or block besides the `known` ones, which the reader either reads or has no use for. */
  otherFields(object: JsonObject, known: ReadonlySet<unknown>): void {
    const names = Object.keys(object).filter((key) => !known.has(key) && holdsText(key, object[key]));
    if (names.length > 0) this.#addParts(object, names);
  }

  #addParts(holder: object, names: readonly unknown[]): void {
    if (this.#met.has(holder)) return;
    this.#met.add(holder);
    this.#parts.count += names.length;
    for (const name of names) this.#parts.names.add(name);
  }

  warnings(): string[] {
    const [records, parts] = [this.#records, this.#parts];
    return [
      records.count > 0 && `Skipped ${counted(records.count, 'record')} of unknown type${listNames(records.names)}.`,
      parts.count > 0 &&
        `Skipped the text in ${counted(parts.count, 'part')} of unknown kind${listNames(parts.names)}.`,
    ].filter((warning) => warning !== false);
  }
}

/** The names come from the log, so any that could be a control sequence or a credential is left out. */
function listNames(names: ReadonlySet<unknown>): string {
  const printable = [...names].filter(
    (name) => typeof name === 'string' && /^[\w$.:-]{1,40}$/.test(name) && maskCredentials(name).count === 0,
  );
  const more = printable.length > MAX_NAMES ? ` and ${printable.length - MAX_NAMES} more` : '';
  return printable.length === 0 ? '' : ` (${printable.slice(0, MAX_NAMES).join(', ')}${more})`;
}

import { isObject, parseOrNothing } from '../base/json.js';

/** A JSON object from a log. Logs change with each release, so every field is optional and checked where it is read. */
export type JsonObject = Readonly<Record<string, unknown>>;

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The objects in a list; none if it is not a list. */
export function objectsOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function stringOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function parseObject(text: string): JsonObject | undefined {
  const value = parseOrNothing(text);
  return isObject(value) ? value : undefined;
}

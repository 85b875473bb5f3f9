import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../transcripts/json.js';
import type { Api } from './api.js';

/** Stands for a page's data while the rest is serialised. No text holds it by chance. */
const GAP = randomUUID();
const pages = new WeakMap<object, { withGap: JsonObject; base64: string }>();

/** The block of a page, which `serialise` knows again. */
export function pageBlock(api: Api, base64: string, detail?: string): JsonObject {
  const block = api.image(base64, detail);
  pages.set(block, { withGap: api.image(GAP, detail), base64 });
  return block;
}

/** As `JSON.stringify`, which would spend most of a request's time searching the pages for characters to escape. */
export function serialise(body: unknown): string {
  const data: string[] = [];
  const json = JSON.stringify(body, (_key, value) => {
    const page = pages.get(value);
    if (page) data.push(page.base64);
    return page?.withGap ?? value;
  });
  return json.split(GAP).reduce((whole, piece, at) => whole + data[at - 1] + piece);
}

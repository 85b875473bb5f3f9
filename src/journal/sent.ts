import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../base/hash.js';
import { makePrivateFolder, storing, writePrivately } from '../base/write.js';
import type { Request } from '../core/client.js';

export const SENT_FOLDER = 'sent';
const LONGEST_INLINE_TEXT = 200;

/**
 * Writes down what a call sends, part by part, as `sent/ID.json`. A long text gets a file named by its hash, so that one
 * which many calls share is kept once. `pageFiles` are where the request's pages were saved.
 */
export function writeSent(
  folder: string,
  { id, context, prompt }: Request,
  pageFiles: readonly (string | undefined)[],
): void {
  const write = (file: string, text: string): void => writePrivately(join(folder, file), text);
  const keepText = (text: string): { text: string } | { file: string } => {
    if (text.length <= LONGEST_INLINE_TEXT) return { text };
    const file = `${SENT_FOLDER}/${sha256(text).slice(0, 20)}.txt`;
    if (!existsSync(join(folder, file))) write(file, text);
    return { file };
  };
  storing(join(folder, SENT_FOLDER), () => {
    makePrivateFolder(join(folder, SENT_FOLDER));
    let page = 0;
    const parts = context.map((part) => (part.type === 'text' ? keepText(part.text) : { file: pageFiles[page++] }));
    write(`${SENT_FOLDER}/${id}.json`, `${JSON.stringify([...parts, keepText(prompt)])}\n`);
  });
}

import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, writePrivately } from '../base/write.js';
import type { Request } from '../core/client.js';
import { imageParts } from '../core/client.js';

export const PROMPT_FILE = 'prompt.txt';

/** All that a request says in words: the context's text parts, then the prompt. */
export function requestText({ context, prompt }: Request): string {
  return [...context.flatMap((part) => (part.type === 'text' ? [part.text] : [])), prompt].join('\n\n');
}

export function pageFiles({ context }: Request): { name: string; png: Uint8Array }[] {
  return imageParts(context).map(({ png }, index) => ({ name: `page-${index + 1}.png`, png }));
}

/** The prompt goes last and all at once, so a folder that has one is complete. */
export function writeRequest(folder: string, request: Request): void {
  makePrivateFolder(folder);
  for (const { name, png } of pageFiles(request)) writePrivately(join(folder, name), png);
  const prompt = join(folder, PROMPT_FILE);
  writePrivately(`${prompt}.part`, requestText(request));
  renameSync(`${prompt}.part`, prompt);
}

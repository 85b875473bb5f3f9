import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './cli.js';

/** Each file is newer than the one before it. */
export function folderOf(files) {
  const folder = scratch();
  for (const [index, [name, text]] of Object.entries(files).entries()) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    utimesSync(join(folder, name), new Date(), new Date(Date.now() + 1000 * index));
  }
  return folder;
}

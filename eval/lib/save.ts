import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '../../src/base/hash.js';
import { writeAtomically } from '../../src/base/write.js';

const WORTH: Record<string, number> = { planned: 0, incomplete: 1, complete: 2 };

/** A file that cannot be understood is treated as paid for, and so is a live file of pxpipe's own. */
function worthOf(results: unknown): number {
  if (!(results instanceof Object)) return 2;
  if ('status' in results) return WORTH[String(results.status)] ?? 2;
  if ('live' in results) return results.live === false ? 0 : 2;
  return Math.min(2, ...Object.values(results).map(worthOf));
}

function worthOnDisk(path: string): number {
  if (!existsSync(path)) return 0;
  try {
    return worthOf(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return 2;
  }
}

function keepEarlier(path: string, runs: string): void {
  const bytes = readFileSync(path);
  const content = bytes.toString().replace(/"generatedAt": "[^"]*"/, '');
  writeAtomically(join(runs, `earlier-${sha256(content).slice(0, 8)}-${basename(path)}`), bytes);
}

/** Writes an entry script's results, unless the file holds ones that are worth more. Earlier paid ones go to `runs/`. */
export function saveResults(path: string, results: unknown): boolean {
  const held = worthOnDisk(path);
  if (worthOf(results) < held) return false;
  if (held > 0) keepEarlier(path, join(dirname(path), 'runs'));
  writeAtomically(path, `${JSON.stringify(results, null, 2)}\n`);
  return true;
}

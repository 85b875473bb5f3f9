import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { MEGABYTE } from '../base/files.js';
import { hashJson, sha256 } from '../base/hash.js';
import { seededRandom } from '../base/random.js';
import type { Arm, PackContext } from '../core/arm.js';
import type { Size } from '../core/client.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import type { Case } from '../core/task.js';
import { countTokens } from '../models/text-tokens.js';
import { syntheticTranscript } from '../transcripts/synthetic/session.js';

/** Of a larger file, such as a model's weights, the size and this much of the start are hashed. */
const HASHED_BYTES = 16 * MEGABYTE;
const EXAMPLE_CHARS = 6_000;

function hashFile(path: string): string | undefined {
  // Node differs between the machines of one sweep, and is not what reads the pages.
  if (path === process.execPath) return undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    const start = Buffer.alloc(Math.min(stats.size, HASHED_BYTES));
    const descriptor = openSync(path, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
    return hashJson([stats.size, sha256(start)]);
  } catch {
    // Most arguments name no file.
    return undefined;
  }
}

/** A program by its arguments. One that names a file, alone or after `=`, stands for that file's content. */
export function hashProgram({ command = [], commandFolder = '.' }: Options): string {
  return hashJson(
    command.map((word) => {
      const [, flag = '', path = word] = /^(--?[\w-]+=)(.+)$/s.exec(word) ?? [];
      // Folders differ between the machines of one sweep.
      return flag + (hashFile(resolve(commandFolder, path)) ?? (isAbsolute(path) ? basename(path) : path));
    }),
  );
}

/** Format 1 knew a program's files by their base names alone. */
export function hashProgramByNames({ command = [] }: Options): string {
  return hashJson(command.map((word) => (/^(\w:|\.{0,2})[\\/]/.test(word) ? basename(word) : word)));
}

/** What an arm makes of an example, which tells apart arms that one factory made. Nothing, if that varies or fails. */
async function hashExamplePack(arm: Arm, page: Size): Promise<string | undefined> {
  const context: PackContext = { page, countTokens, consult: async (_model, prompt) => sha256(prompt) };
  const pack = async (): Promise<string> => {
    const { parts } = await arm.pack(syntheticTranscript(EXAMPLE_CHARS, seededRandom('example')), context);
    return hashJson(parts.map((part) => (part.type === 'text' ? part.text : sha256(part.png))));
  };
  try {
    const first = await pack();
    return first === (await pack()) ? first : undefined;
  } catch {
    return undefined;
  }
}

/** The arms, client and task that are the user's own objects, each by its `version`, or else by its code and output. */
export async function hashOwnParts(
  { arms = [], client, task }: Options,
  page: Size,
  example: Case,
): Promise<Protocol['own']> {
  const own: Protocol['own'] = {};
  for (const arm of arms.filter((one) => typeof one === 'object')) {
    const hash = hashJson(arm.version ?? [String(arm.pack), await hashExamplePack(arm, page)]);
    own.arms = { ...own.arms, [arm.name]: hash };
  }
  if (typeof client === 'object') own.client = hashJson(client.version ?? String(client.ask));
  if (typeof task === 'object' && 'makeCase' in task) own.task = hashJson(task.version ?? example);
  return Object.keys(own).length > 0 ? own : undefined;
}

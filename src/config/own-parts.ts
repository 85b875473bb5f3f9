import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { MEGABYTE } from '../base/files.js';
import { hashJson, sha256 } from '../base/hash.js';
import { isObject } from '../base/json.js';
import type { Arm } from '../core/arm.js';
import type { Client } from '../core/client.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import type { Case, Task } from '../core/task.js';

/** Of a larger file, such as a model's weights, the size and this much of the start are hashed. */
const HASHED_BYTES = 16 * MEGABYTE;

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

/** Hashes a command line. An argument that names a file, alone or after `=`, is replaced by that file's content. */
export function hashProgram({ command = [], commandFolder = '.' }: Options): string {
  return hashJson(
    command.map((word) => {
      const [, flag = '', path = word] = /^(--?[\w-]+=)(.+)$/s.exec(word) ?? [];
      // Folders differ between the machines of one sweep.
      return flag + (hashFile(resolve(commandFolder, path)) ?? (isAbsolute(path) ? basename(path) : path));
    }),
  );
}

/** Hashes the user's own arms, client and task: each one's `version`, or else its code, or for a task an example case. */
export function hashOwnParts({ arms = [], client, task }: Options, example: Case): Protocol['own'] {
  const own: Protocol['own'] = {};
  for (const arm of arms.filter((one) => typeof one === 'object')) {
    own.arms = { ...own.arms, [arm.name]: hashJson(arm.version ?? String(arm.pack)) };
  }
  if (typeof client === 'object') own.client = hashJson(client.version ?? String(client.ask));
  if (typeof task === 'object' && 'makeCase' in task) own.task = hashJson(task.version ?? example);
  return Object.keys(own).length > 0 ? own : undefined;
}

/** The user's code that has no `version`, as phrases to follow "give". No hash sees what such code imports or closes over. */
export function unversionedCode({ arms = [], client, task, proxies = {}, commandVersion }: Options): string[] {
  const own = [...arms, client, task].filter(
    (part): part is Arm | Client | Task =>
      isObject(part) && ['pack', 'ask', 'makeCase'].some((method) => typeof Reflect.get(part, method) === 'function'),
  );
  return [
    ...own.flatMap(({ name, version }) => (version === undefined ? `"${name}" a "version"` : [])),
    ...Object.entries(proxies).flatMap(([name, { version }]) =>
      arms.includes(name) && version === undefined ? `the proxy "${name}" a "version"` : [],
    ),
    ...(client === 'command' && commandVersion === undefined ? ['the program a --command-version'] : []),
  ];
}

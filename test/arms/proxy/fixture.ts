import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { answer } from '../../support/answerer.js';
import { readLines, scratch } from '../../support/cli.js';
import { billedInput } from '../../support/model.js';

export const FAKE_PROXY = fileURLToPath(new URL('fake-proxy.mjs', import.meta.url));

/** The fake proxy's description, and what it has logged. */
export function fakeProxy(mode = 'pack', rest = {}) {
  // The log is named by its folder, since a file that a variable names is part of the protocol.
  const folder = scratch();
  const path = join(folder, 'log.jsonl');
  const env = { PORT: '{port}', UPSTREAM: '{upstream}', MODE: mode, FOLDER: folder };
  const logged = (key) => (existsSync(path) ? readLines(path).filter((entry) => key in entry) : []);
  return {
    folder,
    fake: { command: [process.execPath, FAKE_PROXY], env, ...rest },
    starts: () => logged('pids'),
    requests: () => logged('body'),
  };
}

export function readFakePages(images) {
  return images.map((png) => Buffer.from(png).subarray(24).toString());
}

export function fakePageModel(call) {
  const text = answer([...readFakePages(call.images), ...call.texts].join('\n'), call.prompt);
  return { text, usage: { input: billedInput(call), output: 10 } };
}

/** A container may have nothing that reaps an orphan, which then stays as a zombie. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode } from '../../base/errors.js';
import { DETACHED, endTree } from '../../clients/command/process-tree.js';
import type { Allowance } from './allowance.js';

const KEPT_OUTPUT_CHARS = 4096;
// A daemon that the program started may hold the pipes open for ever.
const PIPE_GRACE_MS = 500;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

export interface ProxyProcess {
  /** Aborts once the program has gone, with how it went as the reason. */
  gone: AbortSignal;
  /** Ends it and its children, removes its home, and gives the last that it printed. */
  end(): Promise<string>;
}

/**
 * A signal can end us with no handler run. This shell then sees its input close, and cleans up for us. Windows ends a
 * child with its parent by itself.
 */
function startWatchdog(pid: number | undefined, home: string): ChildProcess | undefined {
  if (!DETACHED || pid === undefined) return undefined;
  const script = 'read _; kill -s KILL -- "-$1"; rm -rf -- "$2"';
  const stdio = ['pipe', 'ignore', 'ignore'] as const;
  return spawn('/bin/sh', ['-c', script, 'sh', String(pid), home], { detached: true, env: {}, stdio: [...stdio] }).on(
    'error',
    () => {},
  );
}

/** Starts a program without a shell, in an empty folder that is also its home, and with no variables but `variables`. */
export function startProcess(
  [program = '', ...args]: readonly string[],
  variables: Record<string, string>,
  allowance: Allowance,
): ProxyProcess {
  const home = mkdtempSync(join(tmpdir(), 'pxrecall-proxy-'));
  const env = { ...variables, HOME: home, ...(process.platform === 'win32' && { USERPROFILE: home }) };
  const child = spawn(program, args, { cwd: home, env, detached: DETACHED, windowsHide: true });
  const watchdog = startWatchdog(child.pid, home);
  const gone = new AbortController();
  child.on('error', (error) =>
    gone.abort(errorCode(error) === 'ENOENT' ? 'was not found' : `cannot be run (${errorCode(error)})`),
  );
  child.on('exit', (code, signal) => gone.abort(signal ? `was ended by ${signal}` : `exited with ${code}`));
  const closed = once(child, 'close').catch(() => undefined);

  let output = '';
  for (const pipe of [child.stdout, child.stderr]) {
    pipe?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT_CHARS);
      allowance.spend('output', text.length);
    });
  }
  const onExit = (): void => endTree(child);
  process.on('exit', onExit);

  return {
    gone: gone.signal,
    async end(): Promise<string> {
      endTree(child);
      process.off('exit', onExit);
      await Promise.race([closed, delay(PIPE_GRACE_MS, undefined, { ref: false })]);
      for (const pipe of child.stdio) pipe?.destroy();
      watchdog?.kill('SIGKILL');
      // Keep the result even if the folder cannot be removed.
      await rm(home, REMOVAL).catch(() => {});
      // This shows why a relative path that names none of the user's files was not found.
      return output.replaceAll(home, '(its empty folder)');
    },
  };
}

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay, setImmediate } from 'node:timers/promises';
import { errorCode } from '../../base/errors.js';
import { DETACHED, endTree } from './process-tree.js';

// A daemon that the program started may hold the pipes open for ever.
const PIPE_GRACE_MS = 500;

interface Invocation {
  command: readonly string[];
  env: NodeJS.ProcessEnv | undefined;
}

export interface Program {
  child: ChildProcess;
  folder: string;
  /** Aborts once the program has gone, with how it went as the reason. */
  gone: AbortSignal;
  /** Ends it and its children, reads what is left in its pipes, and removes its folder. */
  end(): Promise<void>;
}

// A program in a process group of its own would outlive us.
const running = new Map<ChildProcess, string>();
process.once('exit', () => {
  for (const [child, folder] of running) {
    endTree(child);
    removeFolder(folder);
  }
});

function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // Keep the result even if the folder cannot be removed.
  }
}

/**
 * A signal can end us with no handler run. This shell then sees its input close, and cleans up for us. Windows ends a
 * child with its parent by itself.
 */
function startWatchdog(pid: number | undefined, folder: string): ChildProcess | undefined {
  if (!DETACHED || pid === undefined) return undefined;
  const args = ['-c', 'read _; kill -s KILL -- "-$1"; rm -rf -- "$2"', 'sh', String(pid), folder];
  return spawn('/bin/sh', args, { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
}

/** Starts a program without a shell, in a fresh folder, which `prepare` may fill. */
export function startProgram(prefix: string, prepare: (folder: string) => Invocation): Program {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  let child: ChildProcess;
  try {
    const { command, env } = prepare(folder);
    child = spawn(command[0] ?? '', command.slice(1), { cwd: folder, env, detached: DETACHED, windowsHide: true });
  } catch (error) {
    removeFolder(folder);
    throw error;
  }
  running.set(child, folder);
  const watchdog = startWatchdog(child.pid, folder);
  const gone = new AbortController();
  child.on('error', (error) => gone.abort(whyNotStarted(error)));
  child.on('exit', (code, signal) => gone.abort(signal ? `was ended by ${signal}` : `exited with ${code}`));
  const closed = once(child, 'close').catch(() => undefined);
  return {
    child,
    folder,
    gone: gone.signal,
    async end(): Promise<void> {
      endTree(child);
      await Promise.race([closed, delay(PIPE_GRACE_MS, undefined, { ref: false })]);
      // This lets a busy event loop read what is already in the pipes.
      await setImmediate();
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy();
      watchdog?.kill('SIGKILL');
      removeFolder(folder);
      running.delete(child);
    },
  };
}

export function whyNotStarted(error: unknown): string {
  return errorCode(error) === 'ENOENT' ? 'was not found' : `cannot be run (${errorCode(error)})`;
}

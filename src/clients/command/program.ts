import { spawn } from 'node:child_process';
import { DETACHED, endTree } from './process-tree.js';

export const MAX_OUTPUT_MEGABYTES = 4;
const KEPT_STDERR_BYTES = 4096;
// A daemon that the program started may hold the pipes open for ever.
const PIPE_GRACE_MS = 500;

interface Invocation {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv | undefined;
  input: string;
}

export type Exit =
  | { how: 'succeeded'; stdout: Buffer }
  | { how: 'failed'; cause: string; stderr: Buffer }
  | { how: 'aborted' | 'overflowed' };

/** Runs a program without a shell, and leaves nothing of it running. Rejects when it cannot be started. */
export function runProgram({ program, args, cwd, env, input }: Invocation, signal: AbortSignal): Promise<Exit> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) return resolve({ how: 'aborted' });
    const child = spawn(program, args, { cwd, env, detached: DETACHED, windowsHide: true });
    child.on('error', reject);
    if (child.pid === undefined) return;

    const stdout: Buffer[] = [];
    let stdoutBytes = 0;
    let stderr = Buffer.alloc(0);
    let stopped: 'aborted' | 'overflowed' | undefined;
    let grace: NodeJS.Timeout | undefined;

    const closePipes = (): void => {
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
    };
    const stop = (why: 'aborted' | 'overflowed'): void => {
      stopped ??= why;
      endTree(child);
      closePipes();
    };
    const abort = (): void => stop('aborted');
    signal.addEventListener('abort', abort);

    child.stdout.on('data', (chunk: Buffer) => {
      stdout.push(chunk);
      stdoutBytes += chunk.length;
      if (stdoutBytes > MAX_OUTPUT_MEGABYTES * 1024 * 1024) stop('overflowed');
    });
    child.stderr.on('data', (chunk: Buffer) => {
      stderr = Buffer.concat([stderr, chunk]).subarray(-KEPT_STDERR_BYTES);
    });
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input);

    child.on('exit', () => {
      signal.removeEventListener('abort', abort);
      endTree(child);
      // The immediate lets a busy event loop read what is already in the pipes.
      grace = setTimeout(() => setImmediate(closePipes), PIPE_GRACE_MS);
    });
    child.on('close', (code, killedBy) => {
      clearTimeout(grace);
      if (stopped) resolve({ how: stopped });
      else if (code === 0) resolve({ how: 'succeeded', stdout: Buffer.concat(stdout) });
      else resolve({ how: 'failed', cause: killedBy ? `was ended by ${killedBy}` : `exited with ${code}`, stderr });
    });
  });
}

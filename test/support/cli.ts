import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inject, onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const FIXED_DRAWS = new URL('fixed-draws.mjs', import.meta.url).href;

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function readLines(path) {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

// A developer's own keys, hosts, proxies and agents' folders must never reach a test's process.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/_(KEY|TOKEN|BASE_URL|PROXY)$|_DENSITY_|^(CLAUDE|CODEX|PI|GEMINI)_/i.test(name),
  ),
);

/** Starts Node on a script. `ended` resolves to its exit code and output. */
export function startNode(script, args, { cwd, env = {}, input = '' }) {
  const child = spawn(process.execPath, ['--import', FIXED_DRAWS, script, ...args], {
    cwd,
    env: { ...inherited, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => undefined).end(input);
  return { child, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export function startCli(args, options) {
  return startNode(inject('cli'), args, options);
}

export function runCli(args, options) {
  return startCli(args, options).ended;
}

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

export const fixturePath = (name) => fileURLToPath(new URL(`../../fixtures/logs/${name}`, import.meta.url));

export function writeFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'pxrecall-logs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const writeFile = (name, content) => join(writeFolder({ [name]: content }), name);

/** Makes a folder the home, with no agent's own folder moved unless `variables` says so. */
export function useHome(home, variables = {}) {
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'PI_CODING_AGENT_DIR', 'GEMINI_CLI_HOME', 'XDG_DATA_HOME']) {
    vi.stubEnv(name, variables[name] ?? '');
  }
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  onTestFinished(() => vi.unstubAllEnvs());
}

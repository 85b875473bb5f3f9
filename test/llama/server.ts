import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scratch } from '../support/cli.js';
import { KEY } from '../support/loopback.js';
import { listen } from '../support/provider.js';
import { languageModel, visionEncoder } from './stub-model.js';

/** llama.cpp's server with the stub model, on loopback, until the test ends. */
export async function startLlama(...flags: string[]) {
  const cwd = scratch();
  writeFileSync(join(cwd, 'model.gguf'), languageModel());
  writeFileSync(join(cwd, 'vision.gguf'), visionEncoder());
  const { url, close } = await listen(() => undefined);
  await close();

  const args = `--model model.gguf --mmproj vision.gguf --host 127.0.0.1 --port ${new URL(url).port} --offline --no-webui --ctx-size 65536 --parallel 1 --threads 1`;
  const server = spawn('llama-server', [...args.split(' '), ...flags], { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'close');
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    server.kill('SIGKILL');
    await ended;
  });
  let log = '';
  server.stderr.on('data', (text) => {
    log += text;
  });
  const isUp = async () => (await fetch(`${url}/health`)).ok;
  await Promise.race([
    vi.waitUntil(() => isUp().catch(() => false), { timeout: 60_000, interval: 100 }),
    ended.then(() => Promise.reject(new Error(`llama-server ended:\n${log}`))),
  ]);

  const env = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, no_proxy: '127.0.0.1' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return { cwd, env, baseUrlFor: (client) => (client === 'messages' ? url : `${url}/v1`) };
}

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, it } from 'vitest';
import { loadProfile, pack } from '../../src/index.js';
import { scratch } from '../support/cli.js';
import { requestAfter, STALE_PROFILE } from './support/agent.js';

it('importing the package and packing a request loads no OCR, SDK or report code', () => {
  const folder = scratch();
  const [hooks, list] = [join(folder, 'hooks.mjs'), join(folder, 'loaded.txt')];
  writeFileSync(
    hooks,
    `import { appendFileSync } from 'node:fs';
    export function load(url, context, next) {
      appendFileSync(${JSON.stringify(list)}, url + '\\n');
      return next(url, context);
    }`,
  );
  const index = new URL('../index.js', pathToFileURL(inject('cli')));
  const program = `import { createRequire, register } from 'node:module';
    register('${pathToFileURL(hooks)}');
    const { pack } = await import('${index}');
    const { pages } = await pack(${JSON.stringify(requestAfter('messages', 7))}, { arm: 'focus-7+factsheet' });
    console.log(JSON.stringify({ pages, required: Object.keys(createRequire('${index}').cache) }));`;
  const { pages, required } = JSON.parse(execFileSync(process.execPath, ['--input-type=module'], { input: program }));

  const loaded = [...readFileSync(list, 'utf8').split('\n'), ...required].map((path) => path.replaceAll('\\', '/'));
  const packages = new Set(loaded.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  const root = new URL('.', index).href;
  const folders = new Set(loaded.flatMap((url) => (url.startsWith(root) ? url.slice(root.length).split('/')[0] : [])));
  expect([pages, packages.has('gpt-tokenizer'), folders.has('pack')]).toEqual([1, true, true]);
  expect([...packages].filter((name) => /tesseract|sdk|openai|undici|plot|linkedom|genai-prices/.test(name))).toEqual(
    [],
  );
  expect([...folders].filter((name) => /clients|report|wording|methods|journal|run|cost|config/.test(name))).toEqual(
    [],
  );
});

it.each([
  [undefined, 'This is no profile for pack'],
  ['focus-7', "as in { arm: 'focus-7' }"],
  [{ 'grok-4.5': { historyStripCols: 108 } }, 'profile RUN --for pack'],
  [{ arm: 'focus-7', maxImage: 5 }, 'maxImage'],
  [{ arm: 'focus-7', page: 'large' }, '"page": expected a size'],
  [{ arm: 'fokus-7' }, 'Unknown arm "fokus-7"'],
  [{ arm: '5x8+dark' }, '"dark" is for outline fonts'],
  [{ arm: 'text' }, 'pack cannot serve text'],
  [{ arm: 'prune+focus-7' }, 'pack cannot serve prune+focus-7'],
  [{ arm: 'focus-7+refetch' }, 'pack cannot serve focus-7+refetch'],
  [STALE_PROFILE, 'The page has changed'],
])('the profile %j is refused, whatever the body', async (profile, message) => {
  await expect(pack({}, profile)).rejects.toThrow(message);
});

it('loadProfile names a file that is missing, or that a failed command left empty', async () => {
  const file = join(scratch(), 'profile.json');
  await expect(loadProfile(file)).rejects.toThrow(file);
  writeFileSync(file, '');
  await expect(loadProfile(file)).rejects.toThrow(file);
});

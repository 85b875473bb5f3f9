import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const START = new URL('../../eval/lib/start.mjs', import.meta.url);

test('the bundle is kept until a source file changes, even by an edit that keeps its size and date', () => {
  const root = mkdtempSync(join(tmpdir(), 'pxrecall-start-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (name, text) => {
    writeFileSync(join(root, name), text);
    utimesSync(join(root, name), 1000, 1000);
  };
  const program = `import { importSource } from '${START}'; await importSource(...process.argv.slice(1));`;
  const args = ['--input-type=module', '--eval', program, join(root, 'main.ts'), root];
  const run = () => execFileSync(process.execPath, args).toString().trim();
  const cache = join(root, 'node_modules/.cache/pxrecall');
  const builtAt = () => readdirSync(cache).map((name) => statSync(join(cache, name)).mtimeMs);

  write('package.json', '{"dependencies":{}}');
  write('main.ts', "import { port } from './port.js'; console.log(port, import.meta.url.split('/').pop());");
  write('port.ts', "export const port: string = '8123';");
  expect(run()).toBe('8123 main.ts');
  const first = builtAt();
  expect([run(), builtAt()]).toEqual(['8123 main.ts', first]);

  write('port.ts', "export const port: string = '9456';");
  expect(run()).toBe('9456 main.ts');
});

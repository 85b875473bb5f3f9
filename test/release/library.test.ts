import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import * as library from '../../src/index.js';
import { ROOT, startNode } from '../support/cli.js';
import { FIXTURES, pictureOf, pinned, readJson } from './observe.js';
import { PAGE_TEXT } from './scenarios.js';

const released = pinned('package');

describe('the package', () => {
  it('exports every function of the release', () => {
    const functions = Object.entries(library).flatMap(([name, value]) => (typeof value === 'function' ? [name] : []));
    expect(functions).toEqual(expect.arrayContaining(released.functions));
  });

  it('keeps its program and its import paths', () => {
    const { bin, exports } = readJson(ROOT, 'package.json');
    expect(Object.keys(bin)).toEqual(expect.arrayContaining(released.bin));
    expect(Object.keys(exports)).toEqual(expect.arrayContaining(released.paths));
  });

  it("has types that fit a program written from the release's manual", async () => {
    // Inside the checkout, to find its packages; and built afresh, since dist/ may be stale.
    const cwd = mkdtempSync(join(ROOT, '.test-build-'));
    onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
    const tsc = (...args: string[]) => startNode(join(ROOT, 'node_modules/typescript/bin/tsc'), args, { cwd }).ended;
    const built = await tsc(
      '--project',
      ROOT,
      '--outDir',
      'dist',
      '--declaration',
      '--emitDeclarationOnly',
      '--noCheck',
    );
    expect(built).toMatchObject({ code: 0 });

    cpSync(join(FIXTURES, 'consumer.ts'), join(cwd, 'consumer.ts'));
    cpSync(join(ROOT, 'package.json'), join(cwd, 'package.json'));
    const language = { target: 'ES2023', lib: ['ES2023'], module: 'NodeNext', types: ['node'] };
    const compilerOptions = { ...language, strict: true, skipLibCheck: true, noEmit: true };
    const files = ['consumer.ts'];
    writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    expect(await tsc('--project', '.')).toMatchObject({ code: 0, stdout: '' });
  });
});

describe('a page', () => {
  const isSamePlatform = released.platform === `${process.platform}-${process.arch}`;

  it.each(Object.entries<{ size: string }[]>(pinned('pages')))('is drawn as by the release: %s', async (arm, pages) => {
    const drawn = await Promise.all((await library.renderPages(PAGE_TEXT, arm)).map(pictureOf));
    // The smoothing of an outline font differs between platforms.
    const hasSamePixels = isSamePlatform || !/^(jetbrains|focus)/.test(arm);
    expect(drawn).toMatchObject(hasSamePixels ? pages : pages.map(({ size }) => ({ size })));
  });
});

// Loads the entry scripts' source as one bundle, which takes half the time of its thousand modules. The bundle's first
// line lists the files that went into it, and it is made again when any of them has changed, so it is never stale.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** Packages of many modules that a dry run loads. The rest stay in place, as some read files beside their code. */
const BUNDLED = ['@observablehq/plot', 'csv-parse', 'diff', 'log-update', 'pure-rand', 'string-width', 'yaml', 'zod'];

/** Every write moves a file's change time, and no tool can set it back. */
function changeTime(path) {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

function cachePath(root, key, extension) {
  const name = createHash('sha256').update(key).digest('hex').slice(0, 16);
  return join(root, 'node_modules', '.cache', 'pxrecall', `${name}.${extension}`);
}

/** Scripts that start together must not see half a file. */
function writeAtomically(path, text) {
  const draft = `${path}.${process.pid}.part`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, text);
  renameSync(draft, path);
}

function isFresh(bundle) {
  if (!existsSync(bundle)) return false;
  const bytes = readFileSync(bundle);
  const inputs = JSON.parse(bytes.toString('utf8', '//'.length, bytes.indexOf('\n')));
  return inputs.every(([path, time]) => changeTime(path) === time);
}

async function writeBundle(entry, root, bundle) {
  const { build } = await import('esbuild');
  const manifest = join(root, 'package.json');
  const inputs = [manifest, fileURLToPath(import.meta.url)].map((path) => [path, changeTime(path)]);
  const load = ({ path }) => {
    inputs.push([path, changeTime(path)]);
    if (!path.endsWith('.ts')) return undefined;
    // A module finds its fonts and fixtures from its own place.
    const url = JSON.stringify(pathToFileURL(path));
    return { loader: 'ts', contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', () => url) };
  };
  const { outputFiles } = await build({
    entryPoints: [entry],
    external: Object.keys(JSON.parse(readFileSync(manifest, 'utf8')).dependencies).filter(
      (name) => !BUNDLED.includes(name),
    ),
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    // A CommonJS package needs `require` for Node's own modules.
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
    plugins: [{ name: 'inputs', setup: ({ onLoad }) => onLoad({ filter: /./, namespace: 'file' }, load) }],
  });
  writeAtomically(bundle, `//${JSON.stringify(inputs)}\n${outputFiles[0].text}`);
}

/** Imports a TypeScript file of the package at `root`. */
export async function importSource(entry, root) {
  // Named by the entry's full path, since a copy of the package brings the cache along.
  const bundle = cachePath(root, entry, 'mjs');
  if (!isFresh(bundle)) await writeBundle(entry, root, bundle);
  return import(pathToFileURL(bundle).href);
}

/** The tokenizer's vocabulary is a module of 200,000 strings, which parse several times faster from a copy in JSON. */
function preloadVocabulary(root) {
  const require = createRequire(import.meta.url);
  const id = require.resolve('gpt-tokenizer/bpeRanks/o200k_base');
  const copy = cachePath(root, `${id} ${changeTime(id)}`, 'json');
  if (!existsSync(copy)) return writeAtomically(copy, JSON.stringify(require(id).default));
  const exports = { __esModule: true, default: JSON.parse(readFileSync(copy, 'utf8')) };
  require.cache[id] = Object.assign(new Module(id), { loaded: true, exports });
}

/** Runs the script of this name in `scripts.ts`; `scriptUrl` is the `import.meta.url` of its entry file. */
export async function start(name, scriptUrl) {
  const [entry, root] = ['main.ts', '../..'].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  const { main } = await importSource(entry, root);
  preloadVocabulary(root);
  await main(name, scriptUrl);
}

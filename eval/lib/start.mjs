// Loads the entry scripts' source as one bundle, which takes half the time of its thousand modules. The bundle's first
// line lists the files that went into it, and it is made again when any of them has changed, so it is never stale.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** Packages of many modules that a dry run loads. The rest stay in place, as some read files beside their code. */
const BUNDLED = ['@observablehq/plot', 'yaml', 'zod'];

/** Every write moves a file's change time, and no tool can set it back. */
function changeTime(path) {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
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
  // Scripts that start together must not see half a bundle.
  const draft = `${bundle}.${process.pid}.part`;
  mkdirSync(dirname(bundle), { recursive: true });
  writeFileSync(draft, `//${JSON.stringify(inputs)}\n${outputFiles[0].text}`);
  renameSync(draft, bundle);
}

/** Imports a TypeScript file of the package at `root`. */
export async function importSource(entry, root) {
  // Named by the entry's full path, since a copy of the package brings the cache along.
  const name = createHash('sha256').update(entry).digest('hex').slice(0, 16);
  const bundle = join(root, 'node_modules', '.cache', 'pxrecall', `${name}.mjs`);
  if (!isFresh(bundle)) await writeBundle(entry, root, bundle);
  return import(pathToFileURL(bundle).href);
}

/** Runs the script of this name in `scripts.ts`; `scriptUrl` is the `import.meta.url` of its entry file. */
export async function start(name, scriptUrl) {
  const [entry, root] = ['main.ts', '../..'].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  const { main } = await importSource(entry, root);
  await main(name, scriptUrl);
}

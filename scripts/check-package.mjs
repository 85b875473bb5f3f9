// Installs the package in empty folders, from its tarball and from its git URL, and uses it as a user would.
// The git install sees only what is committed. Start this with `npm run test:package`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const { bin, devDependencies, exports, pi } = readJson(join(root, 'package.json'));

const SCHEMAS = ['protocol', 'summary', 'cost'].map((name) => `${name}.schema.json`);
const NEEDED = ['LICENSE', 'package.json', ...SCHEMAS, ...filesIn(join(root, 'assets'), root)];
const ALLOWED = /^(README\.md|dist\/.+\.(js|d\.ts))$/;

// On Windows `npm` is a batch file that needs a shell, so its script is run directly.
const npmScript = process.env.npm_execpath ?? '';
assert.match(npmScript, /npm-cli\.js$/, 'Start this with `npm run test:package`.');

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

function filesIn(folder, base = folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === 'node_modules') return [];
    return entry.isDirectory() ? filesIn(path, base) : [relative(base, path).replaceAll('\\', '/')];
  });
}

function node(cwd, ...args) {
  return execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function npm(cwd, ...args) {
  return node(cwd, npmScript, ...args);
}

/** `--no` makes a missing program an error, where npx would fetch one of that name. */
function npx(cwd, ...args) {
  return npm(cwd, 'exec', '--no', '--', ...args);
}

/** The modules that the library, the command line and the pi extension load, at once or later. */
function modulesInUse(installed) {
  const found = new Set([bin.pxrecall, exports['.'].default, ...pi.extensions].map((entry) => join(installed, entry)));
  for (const module of found) {
    for (const [, path] of readFileSync(module, 'utf8').matchAll(/['"](\.\.?\/[\w./-]+\.js)['"]/g)) {
      found.add(join(dirname(module), path));
    }
  }
  return [...found].map((module) => relative(installed, module).replaceAll('\\', '/'));
}

function checkFiles(project) {
  const installed = dirname(createRequire(join(project, 'package.json')).resolve('pxrecall/package.json'));
  const files = filesIn(installed);
  const inUse = modulesInUse(installed);
  const missing = NEEDED.filter((file) => !files.includes(file));
  const strays = files.filter((file) => !NEEDED.includes(file) && !ALLOWED.test(file));
  // A module of types alone compiles to an empty export, and ships for its declarations.
  const unused = files.filter(
    (file) =>
      /^dist\/.+\.js$/.test(file) &&
      !inUse.includes(file) &&
      readFileSync(join(installed, file), 'utf8') !== 'export {};\n',
  );
  assert.deepEqual({ missing, strays, unused }, { missing: [], strays: [], unused: [] });
}

function checkSweep(project) {
  const { status, arms } = JSON.parse(
    npx(project, 'pxrecall', 'sweep', '--client', 'ocr', '--trials', '1', '--live', '--json'),
  );
  assert.equal(status, 'complete');
  assert.equal(arms.find(({ arm }) => arm === 'text').rates.correct.rate, 1);
  assert.ok(
    arms.some(({ tokens, factsheet, rates }) => tokens.pages > 0 && !factsheet && rates.exact.count > 0),
    'No value was read from a page.',
  );
}

function checkCost(project) {
  const log = join(root, 'fixtures', 'billed-session.jsonl');
  const { arms } = JSON.parse(npx(project, 'pxrecall', 'cost', log, '--out', 'cost', '--json'));
  assert.ok(
    arms.some(({ arm, grossSavedUsd }) => arm === 'focus-7' && grossSavedUsd > 0),
    'The session was not replayed on focus pages.',
  );
  assert.match(readFileSync(join(project, 'cost', 'report.html'), 'utf8'), /<svg/);
}

/** Their readers are loaded late, and bring WebAssembly of their own. */
function checkPackedLogs(project) {
  const logs = ['opencode.db', 'codex-home-zst'].map((name) => join(root, 'test', 'fixtures', 'logs', name));
  const { total, warnings } = JSON.parse(npx(project, 'pxrecall', 'cost', ...logs, '--json'));
  assert.deepEqual([total.requests, warnings], [5, []]);
}

function checkFocusPage(project) {
  const args = ['render', join(root, 'LICENSE'), '--arm', 'focus-7', '--out'];
  const pagesIn = (folder) => filesIn(folder).map((file) => readFileSync(join(folder, file)));
  npx(project, 'pxrecall', ...args, 'installed');
  node(project, join(root, bin.pxrecall), ...args, 'cloned');
  const pages = pagesIn(join(project, 'installed'));
  assert.ok(pages.length > 0, 'No focus page was drawn.');
  assert.deepEqual(pages, pagesIn(join(project, 'cloned')));
}

/** As pi would: it loads what the manifest names, and calls the handlers that it is given. */
function checkExtension(project) {
  const program = `
    const handlers = {};
    const { default: extend } = await import('./node_modules/pxrecall/${pi.extensions[0]}');
    extend({ registerFlag() {}, getFlag: () => 'focus-7', on: (name, handler) => (handlers[name] = handler) });
    await handlers.session_start();
    const turn = (at) => ({ role: at % 2 ? 'assistant' : 'user', content: at % 2 ? 'A long reply. '.repeat(200) : 'Go on.' });
    const payload = { model: 'claude-opus-5', messages: Array.from({ length: 15 }, (_, at) => turn(at)) };
    console.log(JSON.stringify(await handlers.before_provider_request({ payload }, { ui: { setStatus() {} } })));`;
  assert.match(node(project, '--input-type=module', '--eval', program), /image\/png/);
}

function checkExamples(project) {
  const files = ['own-arm.ts', 'pack-anthropic.ts', 'pack-openai.ts'];
  for (const file of files) copyFileSync(join(root, 'examples', file), join(project, file));
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'] };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  try {
    npx(project, 'tsc');
  } catch (error) {
    assert.fail(`An example does not compile against the package:\n${error.stdout}`);
  }
  // The guard can be right with nothing read, so one correct answer proves too little.
  assert.match(node(project, 'own-arm.js'), /^my-proxy: [2-6] correct/m);
}

const scratch = mkdtempSync(join(tmpdir(), 'pxrecall-package-'));
try {
  npm(root, 'pack', '--loglevel', 'warn', '--pack-destination', scratch);
  const sources = { tarball: join(scratch, readdirSync(scratch)[0]), git: `git+${pathToFileURL(root)}` };
  const compiler = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  for (const [name, source] of Object.entries(sources)) {
    const project = join(scratch, name);
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    npm(project, 'install', '--no-audit', '--no-fund', source);
    checkFiles(project);
    checkSweep(project);
    checkCost(project);
    checkPackedLogs(project);
    checkFocusPage(project);
    checkExtension(project);
    npm(project, 'install', '--no-audit', '--no-fund', '--save-dev', ...compiler);
    checkExamples(project);
    console.log(
      `Installed from ${name}: the files are right, and a sweep, cost, a focus page, the pi extension and an own arm work.`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

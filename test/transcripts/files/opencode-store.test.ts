import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sqlite from 'node-sqlite3-wasm';
import { expect, onTestFinished, test } from 'vitest';
import { cost } from '../../../src/cost/cost.js';
import { inspect } from '../../../src/library/inspect.js';
import { readStore } from '../../../src/transcripts/files/opencode-store.js';
import { readDatabase } from '../../../src/transcripts/files/sqlite.js';
import { loadTranscripts, loadUsage } from '../../../src/transcripts/load.js';
import { fixturePath, useHome, writeFile, writeFolder } from './folder.js';

const PRUNE = { arms: ['prune'] };
const START = Date.parse('2026-09-10T12:00:00Z');
const MODEL = 'claude-sonnet-4-6';
const tokens = (input) => ({ input, output: 100, reasoning: 0, cache: { read: 0, write: 0 } });

/** A store that stays open, as a running OpenCode's does, so that what is added is in its write-ahead log alone. */
function openStore() {
  const path = join(writeFolder(), 'opencode.db');
  const database = new sqlite.Database(path);
  onTestFinished(() => database.close());
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, revert text, time_created integer);
    CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, directory text, revert text, time_created integer);
    CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
    CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, data text);
    CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer, data text);`);
  const insert = (table, ...values) =>
    database.run(
      `INSERT INTO ${table} VALUES (${values.map(() => '?')})`,
      values.map((value) => (value && typeof value === 'object' ? JSON.stringify(value) : value)),
    );
  let count = 0;
  const store = {
    path,
    database,
    insert,
    session: (id, { parent = null, revert = null, table = 'session' } = {}) =>
      insert(table, id, parent, '/home/ann/kiln', revert, START + count++),
    /** Without `input`, the user says it. */
    say(session, second, text, input) {
      const [id, created] = [`${session}-${second}`, START + second * 1000];
      const reply = {
        role: 'assistant',
        modelID: MODEL,
        tokens: tokens(input),
        time: { created, completed: created + 500 },
      };
      insert('message', id, session, created, input ? reply : { role: 'user', time: { created } });
      insert('part', `p${id}`, id, session, { type: 'text', text });
    },
    sayV2(session, second, type, fields) {
      const created = START + second * 1000;
      insert('session_message', `v2-${session}-${second}`, session, type, count++, created, {
        time: { created },
        ...fields,
      });
    },
    replyV2: (session, second, text, input) =>
      store.sayV2(session, second, 'assistant', {
        model: { id: MODEL },
        content: [{ type: 'text', text }],
        tokens: tokens(input),
      }),
  };
  return store;
}

function twoSessions() {
  const store = openStore();
  store.session('a');
  store.say('a', 1, 'Which port?');
  store.say('a', 2, 'Port 8123.', 1000);
  store.session('b');
  store.say('b', 3, 'Which shelf?');
  store.say('b', 4, 'Shelf four.', 2000);
  return store;
}

const requestsBySession = ({ sessions }) => Object.fromEntries(sessions.map((one) => [one.session, one.requests]));

test.each([
  ['.local/share/opencode/opencode.db', undefined],
  ['moved/opencode/opencode-beta.db', 'moved'],
])('cost with no path finds and prices %s', async (name, moved) => {
  const home = writeFolder({ [name]: readFileSync(fixturePath('opencode.db')), [`${dirname(name)}/auth.json`]: '{}' });
  useHome(home, { XDG_DATA_HOME: moved && join(home, moved) });
  const { total, warnings, paths } = await cost([], PRUNE);
  expect([total.requests, total.usd, warnings, paths]).toEqual([
    2,
    expect.closeTo(0.103143, 9),
    [],
    [join(home, name)],
  ]);
});

test('sessions are listed apart, with their sub-agents, and a fork pays only for its own requests', async () => {
  const store = twoSessions();
  store.session('child', { parent: 'a' });
  store.say('child', 5, 'Found it.', 300);
  store.session('grandchild', { parent: 'child' });
  store.say('grandchild', 6, 'Here.', 400);
  store.session('0-fork');
  store.say('0-fork', 2, 'Port 8123.', 1000);
  store.say('0-fork', 7, 'Or 8471.', 1100);
  store.session('empty');
  const summary = await cost([dirname(store.path), `${store.path}#b`], PRUNE);
  expect([requestsBySession(summary), summary.warnings]).toEqual([{ a: 3, b: 1, '0-fork': 1 }, []]);
  expect((await loadUsage(`${store.path}#grandchild`)).requests).toMatchObject([
    { session: 'a', thread: 'grandchild' },
  ]);
});

test('a run gets each session as a log, and inspect gets all or one', async () => {
  const { path } = twoSessions();
  const logs = await loadTranscripts([path, `${path}#a`]);
  expect(logs.map(({ source, turns }) => [source, turns.length])).toEqual([
    [`${path}#a`, 2],
    [`${path}#b`, 2],
  ]);
  expect(await inspect(path, {})).toMatchObject({ format: 'opencode', turns: { user: 2, assistant: 2 } });
  const last = '[user] Which shelf?\n[assistant] Shelf four.';
  expect((await inspect(`${path}#b`, {})).text).toBe(last);
  expect((await inspect(path, { scope: 'live' })).text).toBe(last);
  await expect(inspect(`${path}#c`, {})).rejects.toThrow('holds no session "c"');
});

test('what was reverted is paid for, and is not live', async () => {
  const store = openStore();
  store.session('a', { revert: { messageID: 'a-2' } });
  store.say('a', 1, 'Which port?');
  store.say('a', 2, 'Port 80.', 1000);
  const [[live], [all]] = await Promise.all(['live', 'all'].map((scope) => loadTranscripts([store.path], { scope })));
  expect([all.requests.length, live.turns.length, all.turns.length]).toEqual([1, 1, 2]);
});

test("OpenCode 2's copies of older messages count once, and its own messages follow them", async () => {
  const store = twoSessions();
  store.session('a', { table: 'session_v2' });
  store.sayV2('a', 1, 'user', { text: 'Which port?' });
  store.replyV2('a', 2.1, 'Port 8123.', 1000);
  store.sayV2('a', 8, 'model-switched', { model: { id: MODEL } });
  store.replyV2('a', 9, 'Still 8123.', 1200);
  store.session('new', { table: 'session_v2', parent: 'b' });
  store.replyV2('new', 10, 'Done.', 50);
  store.session('settings', { table: 'session_v2' });
  store.sayV2('settings', 11, 'agent-switched', { agent: 'plan' });
  const summary = await cost(store.path, PRUNE);
  expect([requestsBySession(summary), summary.warnings]).toEqual([{ a: 2, b: 2 }, []]);
  const { text } = await inspect(`${store.path}#a`, {});
  expect(text).toBe('[user] Which port?\n[assistant] Port 8123.\n[assistant] Still 8123.');
});

test("a running OpenCode's newest messages are read, and its files are left as they were", async () => {
  const store = twoSessions();
  const folder = dirname(store.path);
  const state = () => [
    statSync(folder).mtimeMs,
    readdirSync(folder),
    ...['', '-wal'].map((end) => readFileSync(store.path + end, 'hex')),
  ];
  expect(readFileSync(store.path, 'latin1')).not.toContain('Shelf four');
  const before = state();
  expect((await loadUsage(store.path)).requests).toHaveLength(2);
  expect(state()).toEqual(before);
  store.say('b', 5, 'And five.', 2100);
  expect((await loadUsage(store.path)).requests).toHaveLength(3);
});

test('nothing is left beside a store that has no write-ahead log just now', async () => {
  const store = twoSessions();
  store.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  const path = writeFile('opencode.db', readFileSync(store.path));
  expect((await loadUsage(path)).requests).toHaveLength(2);
  expect(readdirSync(dirname(path))).toEqual(['opencode.db']);
});

test('a reading that a checkpoint overtakes is made again', () => {
  const store = twoSessions();
  const counts = [];
  const last = readDatabase(store.path, (query) => {
    if (counts.push(query('SELECT id FROM message').length) === 1) {
      store.say('b', 5, 'And five.', 2100);
      store.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    }
    return counts.at(-1);
  });
  expect([counts, last]).toEqual([[4, 5], 5]);
});

test('a damaged row is skipped with a warning', async () => {
  const store = twoSessions();
  store.insert('part', 'p', 'a-1', 'a', '{"type":"te');
  expect(await inspect(store.path, {})).toMatchObject({ turns: { user: 2 }, warnings: ['Skipped 1 damaged record.'] });
});

test('a store that is too large to read whole names a session, which can be read', () => {
  const { path } = twoSessions();
  expect(() => readStore(path, undefined, 0.0005)).toThrow(`Name one session, as ${path}#b`);
  expect(readStore(path, 'b', 0.0005).records).toHaveLength(1);
});

test("a database that is damaged, packed or another program's is an error that says so", async () => {
  const sample = readFileSync(fixturePath('opencode.db'));
  await expect(cost(writeFile('a.db', sample.subarray(0, 700)), PRUNE)).rejects.toThrow(/cannot be read.*malformed/);
  await expect(cost(writeFile('a.db.gz', gzipSync(sample)), PRUNE)).rejects.toThrow('Name its own file, unpacked');
  const other = openStore();
  other.database.exec('DROP TABLE part; DROP TABLE session_message');
  await expect(cost(other.path, PRUNE)).rejects.toThrow("not one of OpenCode's");
});

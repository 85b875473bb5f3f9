import { existsSync } from 'node:fs';
import { counted } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { MEGABYTE, printablePath } from '../../base/files.js';
import { sumBy } from '../../base/numbers.js';
import type { DetectedLog } from '../detect.js';
import { opencode } from '../formats/agents/opencode.js';
import { asNumber, asObject, asString, embeddedObject, type JsonObject } from '../json.js';
import { isSqlite, type Query, readDatabase } from './sqlite.js';

export interface StoredSession {
  /** Such as `opencode.db#ses_1`, which names this session alone wherever a log is asked for. */
  path: string;
  id: string;
  createdAt: number;
  lastMessageAt: number;
}

/** OpenCode 1 keeps a session in `message` and `part`, and OpenCode 2 in `session_message`. An upgraded store has all. */
const MESSAGE_TABLES = ['message', 'session_message'];
const SESSION_TABLES = ['session_v2', 'session'];

/** The store that a path leads to, if it does, and the session that it names. */
export function storeAt(path: string): { store: string; id?: string } | undefined {
  const [, store = path, id] = (existsSync(path) ? null : /^(.+)#([^#]+)$/s.exec(path)) ?? [];
  return isSqlite(store) ? { store, id } : undefined;
}

/** The sessions that hold messages, oldest first. */
export function listSessions(store: string): StoredSession[] {
  return readDatabase(store, (query) => {
    const tables = tablesIn(query, store);
    const lastMessageAt = new Map<string, number>();
    for (const table of tables(MESSAGE_TABLES)) {
      const where = table === 'message' ? '' : `WHERE type IN ('user', 'assistant')`;
      const sql = `SELECT session_id, max(time_created) AS last FROM ${table} ${where} GROUP BY session_id`;
      for (const row of query(sql)) {
        const id = asString(row.session_id);
        lastMessageAt.set(id, Math.max(lastMessageAt.get(id) ?? 0, asNumber(row.last)));
      }
    }
    const sessions = [...lastMessageAt].map(([id, last]) => {
      const createdAt = asNumber(sessionRow(query, tables, id).time_created) || last;
      return { path: `${store}#${id}`, id, createdAt, lastMessageAt: last };
    });
    return sessions.sort((a, b) => a.createdAt - b.createdAt);
  });
}

/** One session or all, each as a record in the form of OpenCode's own export. */
export function readStore(store: string, id: string | undefined, maxMegabytes: number): DetectedLog {
  const name = printablePath(store);
  const bytes = readDatabase(store, (query) => {
    const [where, ...values] = id === undefined ? [''] : ['WHERE session_id = ?', id];
    const sizeOf = (table: string): number =>
      asNumber(query(`SELECT sum(octet_length(data)) AS bytes FROM ${table} ${where}`, ...values)[0]?.bytes);
    return sumBy(tablesIn(query, store)([...MESSAGE_TABLES, 'part']), sizeOf);
  });
  if (bytes === 0) {
    throw new InputError(`${name} holds no ${id === undefined ? 'messages' : `session "${printablePath(id)}"`}.`);
  }
  if (bytes > maxMegabytes * MEGABYTE) {
    const tooLarge = `is larger than the limit of ${maxMegabytes} MB.`;
    throw new InputError(
      id === undefined
        ? `${name} ${tooLarge} Name one session, as ${name}#${printablePath(listSessions(store).at(-1)?.id ?? '')}`
        : `${name}#${printablePath(id)} ${tooLarge}`,
    );
  }
  const ids = id === undefined ? listSessions(store).map((session) => session.id) : [id];
  const sessions = ids.map((each) => readDatabase(store, (query) => readSession(query, tablesIn(query, store), each)));
  const damaged = sumBy(sessions, (session) => session.damaged);
  const warnings = damaged > 0 ? [`Skipped ${counted(damaged, 'damaged record')}.`] : [];
  return { format: opencode, records: sessions.map(({ record }) => record), warnings };
}

/** Gives those of some tables that the store has. */
type Tables = (names: readonly string[]) => string[];

function tablesIn(query: Query, store: string): Tables {
  const found = query(`SELECT name FROM sqlite_schema WHERE type = 'table'`).map(({ name }) => name);
  const tables: Tables = (names) => names.filter((name) => found.includes(name));
  if (tables(['part', 'session_message']).length > 0) return tables;
  throw new InputError(`${printablePath(store)} is a SQLite database, but not one of OpenCode's sessions.`);
}

function sessionRow(query: Query, tables: Tables, id: string): JsonObject {
  return asObject(tables(SESSION_TABLES).flatMap((table) => query(`SELECT * FROM ${table} WHERE id = ?`, id))[0]);
}

function readSession(query: Query, tables: Tables, id: string): { record: JsonObject; damaged: number } {
  let damaged = 0;
  const rowsOf = (table: string, order: string): JsonObject[] =>
    tables([table])
      .flatMap(() => query(`SELECT * FROM ${table} WHERE session_id = ? ORDER BY ${order}`, id))
      .flatMap(({ data, ...columns }) => {
        const fields = embeddedObject(asString(data));
        if (!fields) damaged++;
        return fields ? [{ ...columns, ...fields }] : [];
      });
  const parts = new Map<unknown, JsonObject[]>();
  const older = rowsOf('message', 'time_created, id').map(({ session_id, ...info }) => {
    parts.set(info.id, []);
    return { info, parts: parts.get(info.id) };
  });
  for (const { message_id, session_id, ...part } of rowsOf('part', 'id')) parts.get(message_id)?.push(part);
  // An upgrade copies the older messages, and late releases of OpenCode 1 write both forms.
  const isCopy = ({ time_created: time }: JsonObject): boolean =>
    older.some(({ info }) => {
      const start = asNumber(info.time_created);
      return asNumber(time) >= start && asNumber(time) <= Math.max(start, asNumber(asObject(info.time).completed));
    });
  const messages: JsonObject[] = [...older, ...rowsOf('session_message', 'seq').filter((row) => !isCopy(row))];

  const row = sessionRow(query, tables, id);
  // A sub-agent's own sub-agents belong to the session that the user started.
  const ancestors = new Set<string>();
  for (
    let at = row.parent_id;
    typeof at === 'string' && !ancestors.has(at);
    at = sessionRow(query, tables, at).parent_id
  ) {
    ancestors.add(at);
  }
  const info = {
    id,
    directory: row.directory,
    parentID: [...ancestors].at(-1),
    revert: embeddedObject(asString(row.revert)),
  };
  return { record: { info, messages }, damaged };
}

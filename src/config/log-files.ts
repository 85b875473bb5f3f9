import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../base/errors.js';
import { listFolder, printablePath } from '../base/files.js';
import { isFolder, listFiles, listLogs } from '../transcripts/files/list.js';
import { storeAt } from '../transcripts/files/opencode-store.js';
import { variable } from './environment.js';

export interface LogFile {
  /** A file, `-`, or a session in a store. */
  path: string;
  /** It was found in a folder, where agents keep other files too. */
  isFound: boolean;
}

interface Agent {
  name: string;
  /** The variable that moves the agent's own folder, and where in the home folder that is otherwise. */
  variable: string;
  homes: string[];
  folders: string[];
  logs: RegExp;
  /** Its logs are stores, at the top of a folder that holds much else. */
  hasStores?: boolean;
}

const JSONL = /\.jsonl$/;

const AGENTS: readonly Agent[] = [
  {
    name: 'Claude Code',
    variable: 'CLAUDE_CONFIG_DIR',
    homes: ['.claude', '.config/claude'],
    folders: ['projects'],
    logs: JSONL,
  },
  {
    name: 'Codex',
    variable: 'CODEX_HOME',
    homes: ['.codex'],
    folders: ['sessions', 'archived_sessions'],
    logs: /\.jsonl(?:\.zst)?$/,
  },
  { name: 'pi', variable: 'PI_CODING_AGENT_DIR', homes: ['.pi/agent'], folders: ['sessions'], logs: JSONL },
  {
    name: 'Gemini CLI',
    variable: 'GEMINI_CLI_HOME',
    homes: [''],
    folders: ['.gemini/tmp'],
    logs: /[\\/]chats[\\/].*\.jsonl?$/,
  },
  {
    name: 'OpenCode',
    variable: 'XDG_DATA_HOME',
    homes: ['.local/share'],
    folders: ['opencode'],
    // Each release channel has a store of its own.
    logs: /[\\/]opencode(?:-[\w.-]+)?\.db$/,
    hasStores: true,
  },
];

function foldersOf(agent: Agent): string[] {
  const moved = variable(agent.variable);
  const homes = moved === undefined ? agent.homes.map((home) => join(homedir(), home)) : [moved];
  return homes.flatMap((home) => agent.folders.map((folder) => join(home, folder)));
}

function findUsualLogs(): { paths: string[]; files: LogFile[] } {
  const found = AGENTS.flatMap((agent) =>
    foldersOf(agent).map((folder) => {
      const logs = (agent.hasStores ? listFolder(folder) : listFiles(folder)).filter((path) => agent.logs.test(path));
      return { logs, paths: agent.hasStores || logs.length === 0 ? logs : [folder] };
    }),
  );
  const files = found.flatMap(({ logs }) => logs.map((path) => ({ path, isFound: true })));
  if (files.length === 0) {
    const places = AGENTS.map((agent) => `  ${agent.name}: ${foldersOf(agent).join(', ')}`);
    throw new InputError(
      ["No log is in the agents' usual folders. Name a log, or a folder of them.", ...places].join('\n'),
    );
  }
  return { paths: found.flatMap(({ paths }) => paths), files };
}

function expand(path: string): LogFile[] {
  if (isFolder(path)) return listFiles(path).map((file) => ({ path: file, isFound: true }));
  if (path === '-' || existsSync(path) || storeAt(path)) return [{ path, isFound: false }];
  throw new InputError(`The log ${printablePath(path)} does not exist.`);
}

/**
 * The logs at some paths, or with no path those in the agents' usual folders, each once. The oldest comes first, so that
 * a request which a resumed session repeats counts towards the session that made it.
 */
export function findLogs(named: readonly string[], since = 0): { paths: string[]; files: LogFile[] } {
  const { paths, files } = named.length > 0 ? { paths: [...named], files: named.flatMap(expand) } : findUsualLogs();
  // An agent's own file is no older than its last request. A copy's date says nothing.
  const recent = listLogs(files).filter(({ changedAt }) => named.length > 0 || changedAt >= since);
  return { paths, files: recent.sort((a, b) => a.time - b.time).map(({ path, isFound }) => ({ path, isFound })) };
}

const DAY_MS = 86_400_000;

/** The time that `--since` names: the start of a local day, or some days ago. */
export function parseSince(since: string): number {
  const days = /^(\d{1,5})d$/.exec(since)?.[1];
  if (days !== undefined) return Date.now() - Number(days) * DAY_MS;
  // JavaScript would take 30 February for a day in March.
  if (new Date(since).toJSON()?.slice(0, 10) === since) return Date.parse(`${since}T00:00`);
  throw new InputError(`--since takes a date such as 2026-01-31, or a number of days such as 30d, not "${since}".`);
}

import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../base/errors.js';
import { printablePath } from '../base/files.js';
import { listFiles } from '../transcripts/load.js';
import { variable } from './environment.js';

export interface LogFile {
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
  { name: 'Codex', variable: 'CODEX_HOME', homes: ['.codex'], folders: ['sessions', 'archived_sessions'], logs: JSONL },
  { name: 'pi', variable: 'PI_CODING_AGENT_DIR', homes: ['.pi/agent'], folders: ['sessions'], logs: JSONL },
  {
    name: 'Gemini CLI',
    variable: 'GEMINI_CLI_HOME',
    homes: [''],
    folders: ['.gemini/tmp'],
    logs: /[\\/]chats[\\/].*\.jsonl?$/,
  },
];

function foldersOf(agent: Agent): string[] {
  const moved = variable(agent.variable);
  const homes = moved === undefined ? agent.homes.map((home) => join(homedir(), home)) : [moved];
  return homes.flatMap((home) => agent.folders.map((folder) => join(home, folder)));
}

function findUsualLogs(): { paths: string[]; files: LogFile[] } {
  const found = AGENTS.flatMap((agent) =>
    foldersOf(agent).map((folder) => ({ folder, logs: listFiles(folder).filter((path) => agent.logs.test(path)) })),
  );
  const files = found.flatMap(({ logs }) => logs.map((path) => ({ path, isFound: true })));
  if (files.length === 0) {
    const places = AGENTS.map((agent) => `  ${agent.name}: ${foldersOf(agent).join(', ')}`);
    throw new InputError(
      ["No log is in the agents' usual folders. Name a log, or a folder of them.", ...places].join('\n'),
    );
  }
  return { paths: found.filter(({ logs }) => logs.length > 0).map(({ folder }) => folder), files };
}

function expand(path: string): LogFile[] {
  if (path === '-') return [{ path, isFound: false }];
  if (!existsSync(path)) throw new InputError(`The log ${printablePath(path)} does not exist.`);
  if (!statSync(path).isDirectory()) return [{ path, isFound: false }];
  return listFiles(path).map((file) => ({ path: file, isFound: true }));
}

/**
 * The logs at some paths, or with no path those in the agents' usual folders. The oldest comes first, so that a request
 * which a resumed session repeats counts towards the session that made it.
 */
export function findLogs(named: readonly string[], since = 0): { paths: string[]; files: LogFile[] } {
  const { paths, files } = named.length > 0 ? { paths: [...named], files: named.flatMap(expand) } : findUsualLogs();
  const dated = [...new Map(files.map((file) => [file.path, file])).values()].map((file) => ({
    file,
    changed: existsSync(file.path) ? statSync(file.path).mtimeMs : Date.now(),
  }));
  // An agent's own file is no older than its last request. A copy's date says nothing.
  const recent = dated
    .filter(({ changed }) => named.length > 0 || changed >= since)
    .sort((a, b) => a.changed - b.changed);
  return { paths, files: recent.map(({ file }) => file) };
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

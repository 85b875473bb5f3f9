import { isObject } from '../base/json.js';
import { lookingCommands, pathsOfCommands, type ShellCommand } from './shell.js';

// The tools of Claude Code, Codex, pi, Gemini CLI and OpenCode, in lower case: several differ only by a capital.
const READING_TOOLS: ReadonlySet<string> = new Set([
  ...['read', 'read_file', 'read_many_files', 'notebookread', 'view_image'],
  ...['grep', 'grep_files', 'grep_search', 'search_file_content'],
  ...['glob', 'find', 'ls', 'list', 'list_dir', 'list_directory'],
]);
const SHELL_TOOLS: ReadonlySet<string> = new Set([
  ...['bash', 'run_shell_command'],
  ...['shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec'],
]);
/** A call in one of Codex's scripts, with its command if that is a plain string. */
const SCRIPT_CALL =
  /\btools\b(?:\.(?:exec|shell)_command\(\s*\{[^{}]*?\b(?:cmd|command)"?:\s*(["'`])((?:\\.|(?!\1|\$\{)[^\\])*)\1\s*[,}]|(?=[.[]))/gs;
const PATH_KEYS = ['file_path', 'filePath', 'absolute_path', 'notebook_path', 'dir_path', 'path', 'paths'];

/** Whether a call reads or searches, and changes nothing. A tool that is not known here is taken to act. */
export function onlyLooks(tool: string, args: unknown): boolean {
  return READING_TOOLS.has(tool.toLowerCase()) || shellCommands(tool, args) !== undefined;
}

/** The files and folders that a call names, relative or not as it wrote them. Undefined unless it only looks. */
export function pathsLookedAt(tool: string, args: unknown): string[] | undefined {
  const fields = isObject(args) ? args : {};
  if (READING_TOOLS.has(tool.toLowerCase())) {
    // Gemini's `read_many_files` lists its files under `include`, which is a filter to the searching tools.
    const keys = tool === 'read_many_files' ? [...PATH_KEYS, 'include'] : PATH_KEYS;
    return keys.flatMap((key) => fields[key]).filter((path) => typeof path === 'string');
  }
  const commands = shellCommands(tool, args);
  const folder = fields.workdir ?? fields.dir_path ?? fields.directory;
  return commands && pathsOfCommands(commands, typeof folder === 'string' ? folder : '');
}

function shellCommands(tool: string, args: unknown): ShellCommand[] | undefined {
  if (tool === 'exec' && typeof args === 'string') return scriptCommands(args);
  if (!SHELL_TOOLS.has(tool.toLowerCase()) || !isObject(args)) return undefined;
  const command = args.command ?? args.cmd;
  if (Array.isArray(command)) return lookingCommands(command.filter((word) => typeof word === 'string'));
  return typeof command === 'string' ? lookingCommands(command) : undefined;
}

/** Codex's newer models call their tools from JavaScript, which has no other way to act. */
function scriptCommands(script: string): ShellCommand[] | undefined {
  const unescaped = (text: string): string => text.replace(/\\(.)/gs, (_, char) => (char === 'n' ? '\n' : char));
  const calls = [...script.matchAll(SCRIPT_CALL)].map(([, , command = '']) => lookingCommands(unescaped(command)));
  return calls.length > 0 && calls.every((commands) => commands !== undefined) ? calls.flat() : undefined;
}

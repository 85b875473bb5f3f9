import { posix } from 'node:path';
import { parseArgs } from 'node:util';
import { forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';

/** A program's name, then its arguments, unquoted. */
export type ShellCommand = readonly string[];

interface ShellProgram {
  /** The short options that take a value. */
  valued: string;
  /** Its first operand is a pattern or a script, unless `-e` or `-f` gives one. */
  takesPattern?: true;
  /** Matches an argument that makes it write. */
  writes?: RegExp;
}

const LOOKING_PROGRAMS: ReadonlyMap<string, ShellProgram> = new Map<string, ShellProgram>([
  ['awk', { valued: 'Ffv', takesPattern: true }],
  ['cat', { valued: '' }],
  ['cd', { valued: '' }],
  ['cut', { valued: 'bcdf' }],
  ['echo', { valued: '' }],
  ['find', { valued: '', writes: /^-(delete|fprint.*)$/ }],
  ['git', { valued: 'GSen', writes: /^--output/ }],
  ['grep', { valued: 'ABCefm', takesPattern: true }],
  ['head', { valued: 'cn' }],
  ['ls', { valued: 'I' }],
  ['nl', { valued: 'bnsvw' }],
  ['rg', { valued: 'ABCMTefgmt', takesPattern: true }],
  ['sed', { valued: 'ef', takesPattern: true, writes: /^(-[a-zA-Z]*i|--in-place)/ }],
  ['sort', { valued: 'kt', writes: /^(-[a-zA-Z]*o|--output)/ }],
  ['tail', { valued: 'cn' }],
  ['uniq', { valued: 'fsw' }],
  ['wc', { valued: '' }],
  ['xargs', { valued: 'EILPadns' }],
]);
const LOOKING_GIT = ['diff', 'show', 'log', 'status', 'grep'];
const VALUED_LONG_OPTIONS = ['glob', 'type', 'include', 'exclude', 'exclude-dir', 'max-count', 'context', 'lines'];

/** The simple commands of a script, or of one command in words. Undefined unless all of them only look. */
export function lookingCommands(source: string | ShellCommand): ShellCommand[] | undefined {
  if (typeof source !== 'string') {
    const [program = '', flags = '', script] = source;
    // Codex wraps each script as `bash -lc SCRIPT`.
    if (script && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(flags)) return lookingCommands(script);
    return looks(source) ? [source] : undefined;
  }
  const commands: ShellCommand[] = [];
  let acts = false;
  const visit = (node: SyntaxNode): void => {
    if (acts) return;
    if (node.type === 'Script') acts = Boolean(node.errors?.length);
    else if (node.type === 'Redirect') acts = writesFile(node);
    else if (node.type === 'Command' && node.name) {
      const found = lookingCommands([node.name, ...node.args].map((word) => ('name' in word ? word.text : word.value)));
      if (found) commands.push(...found);
      else acts = true;
    }
    if (!acts) forEachChild(node, visit);
  };
  visit(parse(source));
  return acts || commands.length === 0 ? undefined : commands;
}

function writesFile({ operator, target }: Redirect): boolean {
  return operator.includes('>') && !/^(\d|-|\/dev\/(null|stdout|stderr))$/.test(target?.value ?? '');
}

function looks([path = '', ...args]: ShellCommand): boolean {
  const name = posix.basename(path);
  const program = LOOKING_PROGRAMS.get(name);
  if (!program || args.some((arg) => program.writes?.test(arg))) return false;
  if (name === 'xargs') return lookingCommands(afterOptions(args, program.valued)) !== undefined;
  if (name === 'git') return LOOKING_GIT.includes(afterOptions(args, 'Cc')[0] ?? '');
  return name !== 'find' || args.every((arg, at) => !/^-(exec|ok)(dir)?$/.test(arg) || looks(args.slice(at + 1)));
}

/** The subcommand of `git`, or the command that `xargs` runs, with its arguments. */
function afterOptions(args: ShellCommand, valued: string): ShellCommand {
  const [first = ''] = args;
  if (!first.startsWith('-')) return args;
  return afterOptions(args.slice(first.length === 2 && valued.includes(first.charAt(1)) ? 2 : 1), valued);
}

/** The paths that looking commands name, starting in `folder` and following each `cd`. */
export function pathsOfCommands(commands: readonly ShellCommand[], folder: string): string[] {
  const paths = new Set<string>();
  let current = folder;
  for (const [path = '', ...args] of commands) {
    const name = posix.basename(path);
    const named = operands(name, args).map((each) => (/^[/~]/.test(each) ? each : posix.join(current, each)));
    if (name === 'cd') current = named[0] ?? '~';
    else for (const each of named) paths.add(each);
  }
  return [...paths];
}

function operands(name: string, args: ShellCommand): string[] {
  if (name === 'echo' || name === 'xargs') return [];
  if (name === 'find') return args.filter((_, at) => !args.slice(0, at + 1).some((arg) => /^[-(!]/.test(arg)));
  const { valued = '', takesPattern } = LOOKING_PROGRAMS.get(name) ?? {};
  const { values, positionals } = parseArgs({
    args: [...(name === 'git' ? afterOptions(args, 'Cc') : args)],
    options: Object.fromEntries([...valued, ...VALUED_LONG_OPTIONS].map((option) => [option, { type: 'string' }])),
    strict: false,
  });
  if (name === 'git') {
    // Revisions stand among the paths, and `REVISION:PATH` is both.
    const named = positionals.slice(positionals[0] === 'grep' && !values.e ? 2 : 1);
    return named.map((each) => each.replace(/^.*:/, '')).filter((each) => /^(?!.*\w\.\.).*[./]/.test(each));
  }
  return positionals.slice(takesPattern && !values.e && !values.f && !values.files ? 1 : 0);
}

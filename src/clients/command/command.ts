import { rmSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { decodeText } from '../../base/decode.js';
import { errorCode, errorMessage, InputError } from '../../base/errors.js';
import { cleanText } from '../../base/text.js';
import type { Client, Failure, Reply, Request } from '../../core/client.js';
import { failure, timedOut } from '../failure.js';
import { PROMPT_FILE, pageFiles, requestText, writeRequest } from '../request-files.js';
import { oneLine, redactReply, withoutThinking } from '../sanitize.js';
import { type Exit, MAX_OUTPUT_MEGABYTES, runProgram } from './program.js';

export interface CommandOptions {
  command?: readonly string[];
  /** What relative paths in the command start from. The working directory, when absent. */
  commandFolder?: string;
  /** The program's variables, which are otherwise inherited. Keys among them are masked in what it prints. */
  environment?: Readonly<Record<string, string | undefined>>;
  /** The credentials among its arguments, which are masked too. */
  secrets?: readonly string[];
}

const QUOTED_STDERR_CHARS = 300;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** Runs a program of the user's once per request, in a folder that holds nothing but that request. */
export function commandClient({ command, commandFolder = '.', environment, secrets = [] }: CommandOptions): Client {
  if (command === undefined) {
    throw new InputError('The command client needs a program. Put it after "--", or under "command" in the protocol.');
  }
  const [typed = '', ...rest] = command;
  const program = basename(typed) === typed ? typed : resolve(commandFolder, typed);
  const words = rest.map((word) => resolveIfFile(word, commandFolder));
  const keys = Object.entries(environment ?? {}).flatMap(([name, value]) =>
    value && /(?:KEY|TOKEN|SECRET)$/i.test(name) ? [value] : [],
  );
  const mask = (text: string): string => [...keys, ...secrets].reduce(redactReply, text);

  // A program in a process group of its own would outlive us.
  const running = new Map<string, AbortController>();
  const endAll = (): void => {
    for (const controller of running.values()) controller.abort();
  };
  const onExit = (): void => {
    endAll();
    for (const folder of running.keys()) rmSync(folder, REMOVAL);
  };

  async function run(request: Request, signal: AbortSignal): Promise<Exit> {
    const cwd = await mkdtemp(join(tmpdir(), 'pxrecall-'));
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    if (running.size === 0) process.on('exit', onExit);
    running.set(cwd, controller);
    signal.addEventListener('abort', abort);
    try {
      if (signal.aborted) abort();
      writeRequest(cwd, request);
      // Some agents trust PWD over their real folder, and would then work beside the expected answers.
      const env = environment && { ...environment, PWD: cwd };
      const invocation = {
        program,
        args: fillPlaceholders(words, request, cwd),
        cwd,
        env,
        input: requestText(request),
      };
      return await runProgram(invocation, controller.signal);
    } finally {
      signal.removeEventListener('abort', abort);
      // Keep the reply even if the folder cannot be removed.
      await rm(cwd, REMOVAL).catch(() => {});
      running.delete(cwd);
      if (running.size === 0) process.off('exit', onExit);
    }
  }

  return {
    name: 'command',
    async ask(request: Request, signal: AbortSignal): Promise<Reply> {
      if (program === '') return failure('fatal', 'The command is empty. Give a program and its arguments.');
      try {
        return exitToReply(await run(request, signal), typed, mask);
      } catch (error) {
        return errorToFailure(error, typed);
      }
    },
    close: async (): Promise<void> => endAll(),
  };
}

/** The program runs elsewhere, so a word that names one of the user's files, such as a script, is made absolute. */
export function resolveIfFile(word: string, directory: string): string {
  if (!/[./\\]/.test(word) || word === PROMPT_FILE || /^page-\d+\.png$/.test(word)) return word;
  const path = resolve(directory, word);
  try {
    return statSync(path).isFile() ? path : word;
  } catch {
    return word;
  }
}

function fillPlaceholders(words: readonly string[], request: Request, folder: string): string[] {
  const pages = pageFiles(request).map(({ name }) => join(folder, name));
  return words.flatMap((word) =>
    (word.includes('{pages}') ? pages : ['']).map((page) => {
      const values = { prompt: requestText(request), promptFile: join(folder, PROMPT_FILE), pages: page };
      // In one pass, since the prompt may itself contain a placeholder.
      return word.replace(/\{(prompt|promptFile|pages)\}/g, (_match, name: keyof typeof values) => values[name]);
    }),
  );
}

function exitToReply(exit: Exit, program: string, mask: (text: string) => string): Reply {
  switch (exit.how) {
    case 'aborted':
      return timedOut();
    case 'overflowed':
      return failure(
        'rejected',
        `${program} printed more than ${MAX_OUTPUT_MEGABYTES} MB. It should print the answer.`,
      );
    case 'failed': {
      const stderr = mask(oneLine(exit.stderr.toString())).slice(-QUOTED_STDERR_CHARS);
      return failure('transient', `${program} ${exit.cause}${stderr === '' ? '.' : `: ${stderr}`}`);
    }
    case 'succeeded': {
      const text = cleanText(decodeText(exit.stdout, `The output of ${program}`));
      return withoutThinking({ status: 'answered', text: mask(text).trim() });
    }
  }
}

function errorToFailure(error: unknown, program: string): Failure {
  if (error instanceof InputError) return failure('rejected', error.message);
  const isFromSpawn = error instanceof Error && 'syscall' in error && String(error.syscall).startsWith('spawn');
  const code = errorCode(error) ?? '';
  if (['E2BIG', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'].includes(code)) {
    return failure('rejected', 'The prompt does not fit in an argument. Use {promptFile} or standard input.');
  }
  if (['EAGAIN', 'EMFILE', 'ENFILE', 'ENOMEM'].includes(code)) {
    return failure('rateLimit', `The system has no room to start ${program} (${code}). Lower --concurrency.`);
  }
  if (!isFromSpawn)
    return failure('fatal', `The request cannot be written to a temporary folder: ${errorMessage(error)}`);
  const cause = code === 'ENOENT' ? 'was not found' : `cannot be run (${code})`;
  return failure('fatal', `The program "${program}" ${cause}. Give an executable, then each argument as its own item.`);
}

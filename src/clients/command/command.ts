import { once } from 'node:events';
import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { decodeText } from '../../base/decode.js';
import { errorCode, errorMessage, InputError } from '../../base/errors.js';
import { MEGABYTE } from '../../base/files.js';
import { cleanText } from '../../base/text.js';
import type { Client, Failure, Reply, Request } from '../../core/client.js';
import { failure, timedOut } from '../failure.js';
import { PROMPT_FILE, pageFiles, requestText, writeRequest } from '../request-files.js';
import { oneLine, redactReply, withoutThinking } from '../sanitize.js';
import { type Program, startProgram, whyNotStarted } from './program.js';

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
const KEPT_STDERR_BYTES = 4096;
const MAX_OUTPUT_MEGABYTES = 4;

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

  const running = new Set<Program>();

  async function run(request: Request, signal: AbortSignal): Promise<Reply> {
    const started = startProgram('pxrecall-', (folder) => {
      writeRequest(folder, request);
      // Some agents trust PWD over their real folder, and would then work beside the expected answers.
      const env = environment && { ...environment, PWD: folder };
      return { command: [program, ...fillPlaceholders(words, request, folder)], env };
    });
    running.add(started);
    const { child, gone, end } = started;
    const output = collectOutput(started);
    // A program need not read its input.
    child.stdin?.on('error', () => {}).end(requestText(request));
    try {
      await once(child, 'exit', { signal });
    } finally {
      await end();
      running.delete(started);
    }
    if (output.isTooLong) {
      return failure('rejected', `${typed} printed more than ${MAX_OUTPUT_MEGABYTES} MB. It should print the answer.`);
    }
    if (child.exitCode !== 0) {
      const stderr = mask(oneLine(output.stderr.toString())).slice(-QUOTED_STDERR_CHARS);
      return failure('transient', `${typed} ${gone.reason}${stderr === '' ? '.' : `: ${stderr}`}`);
    }
    const text = cleanText(decodeText(Buffer.concat(output.stdout), `The output of ${typed}`));
    return withoutThinking({ status: 'answered', text: mask(text).trim() });
  }

  return {
    name: 'command',
    async ask(request: Request, signal: AbortSignal): Promise<Reply> {
      if (program === '') return failure('fatal', 'The command is empty. Give a program and its arguments.');
      if (signal.aborted) return timedOut();
      return run(request, signal).catch((error) => (signal.aborted ? timedOut() : errorToFailure(error, typed)));
    },
    async close(): Promise<void> {
      await Promise.all([...running].map(({ end }) => end()));
    },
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

/** Fills as the program prints. One that prints too much is ended. */
function collectOutput({ child, end }: Program): { stdout: Buffer[]; stderr: Buffer; isTooLong: boolean } {
  const output = { stdout: [] as Buffer[], stderr: Buffer.alloc(0), isTooLong: false };
  let bytes = 0;
  child.stdout?.on('data', (chunk: Buffer) => {
    if (output.isTooLong) return;
    output.stdout.push(chunk);
    bytes += chunk.length;
    output.isTooLong = bytes > MAX_OUTPUT_MEGABYTES * MEGABYTE;
    if (output.isTooLong) void end();
  });
  child.stderr?.on('data', (chunk: Buffer) => {
    output.stderr = Buffer.concat([output.stderr, chunk]).subarray(-KEPT_STDERR_BYTES);
  });
  return output;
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
  const cause = whyNotStarted(error);
  return failure('fatal', `The program "${program}" ${cause}. Give an executable, then each argument as its own item.`);
}

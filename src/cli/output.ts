import { printable } from '../base/display.js';
import { errorMessage } from '../base/errors.js';
import { terminalLines } from '../report/terminal.js';
import { EXIT, errorExitCode } from './exit-codes.js';

/** Results go to standard output, and everything else to standard error. */
export function print(text: string): void {
  process.stdout.write(printable(text));
}

export function tell(...lines: string[]): void {
  process.stderr.write(`${printable(terminalLines(lines))}\n`);
}

export function warn(messages: readonly string[]): void {
  for (const message of messages) tell(`Warning: ${message}`);
}

/** JSON leaves some control characters raw; `printable` spells them as escapes that mean the same. */
export function printJson(document: unknown): void {
  print(`${JSON.stringify(document, null, 2)}\n`);
}

/** Runs a command to its exit code. With `json`, a failure is a JSON document too. */
export async function finish(json: boolean, command: () => Promise<void>): Promise<void> {
  // A reader such as `head` may close the pipe early, which must not end a paid run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  try {
    await command();
  } catch (error) {
    const exitCode = errorExitCode(error);
    const isCrash = exitCode === EXIT.crash && error instanceof Error;
    if (isCrash)
      tell('pxrecall crashed. Replies so far are kept in the run folder.', ...String(error.stack).split('\n'));
    // An error's own further lines are indented.
    else tell(...`Error: ${errorMessage(error)}`.split(/\n(?= {2})/));
    if (json) printJson({ error: errorMessage(error), exitCode });
    process.exitCode = exitCode;
  }
}

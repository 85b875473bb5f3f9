import { startProgram } from '../../clients/command/program.js';

const KEPT_OUTPUT_CHARS = 4096;

export interface ProxyProcess {
  /** Aborts once the program has gone, with how it went as the reason. */
  gone: AbortSignal;
  /** Ends it and its children, removes its home, and gives the last that it printed. */
  end(): Promise<string>;
}

/** Starts a program in an empty folder that is also its home, and with no variables but `variables`. */
export function startProcess(command: readonly string[], variables: Record<string, string>): ProxyProcess {
  const { child, folder, gone, end } = startProgram('pxrecall-proxy-', (home) => ({
    command,
    env: { ...variables, HOME: home, ...(process.platform === 'win32' && { USERPROFILE: home }) },
  }));
  let output = '';
  for (const pipe of [child.stdout, child.stderr]) {
    pipe?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT_CHARS);
    });
  }
  return {
    gone,
    async end(): Promise<string> {
      await end();
      // This shows why a relative path that names none of the user's files was not found.
      return output.replaceAll(folder, '(its empty folder)');
    },
  };
}

import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { exitCode } from '../../src/cli/exit-codes.js';
import { finish, print } from '../../src/cli/output.js';
import { supervise } from '../../src/cli/supervise.js';
import { terminalReport } from '../../src/report/terminal.js';
import { runScript, type ScriptName } from './scripts.js';

const SESSION = new URL('../../fixtures/battery-session.yaml', import.meta.url);

/** The whole of an entry script in `eval/`; `scriptUrl` is its `import.meta.url`. */
export function main(name: ScriptName, scriptUrl: string): Promise<void> {
  const place = { folder: relative('.', fileURLToPath(new URL('.', scriptUrl))), session: fileURLToPath(SESSION) };
  return finish(false, () =>
    supervise(async (controls) => {
      const { analyses, path, written, liveVariable } = await runScript(name, place, controls);
      const next = [`Run it live (${liveVariable}=1) to measure recall.`];
      const reports = analyses.map(({ summary, ...rest }) =>
        terminalReport({
          ...rest,
          summary:
            summary.status === 'planned'
              ? { ...summary, conclusion: { ...summary.conclusion, next, command: undefined } }
              : summary,
        }),
      );
      print(
        `${reports.join('\n')}\n${written ? `Wrote ${path}` : `Kept ${path} as it was, since this run is dry or unfinished.`}\n`,
      );
      process.exitCode = exitCode(analyses.map(({ summary }) => summary));
    }),
  );
}

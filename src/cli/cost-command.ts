import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { counted } from '../base/display.js';
import { DEFAULTS } from '../config/options/defaults.js';
import { terminalCost } from '../cost/answer/terminal.js';
import { type CostOptions, cost } from '../cost/cost.js';
import type { CostSummary } from '../cost/summary.js';
import { jsonOption, list, number, verboseOption, withExamples } from './flags.js';
import { print, warn } from './output.js';
import { Progress } from './progress.js';
import { limitHeapGrowth } from './supervise.js';

const MOST_WARNINGS = 5;

export function addCostCommand(root: Command): void {
  const command = root.command('cost').description('price your logs, and say if packing would pay');
  withExamples(command, ['cost --since 30d --out cost', 'cost logs/ --rereads 10 --verbose'])
    .argument('[log...]', "logs or folders of them (default: the agents' usual folders)")
    .option('--since <date>', 'count only the requests from a day on (2026-01-31), or of the last days (30d)')
    .option('--rereads <n>', `extra requests to charge for each 100 packed (default: ${DEFAULTS.rereads})`, number)
    .option('--out <dir>', 'write report.html, sessions.csv and cost.json there')
    .addOption(verboseOption())
    .optionsGroup('More options:')
    .option('--arms <a,b>', 'the arms to replay (default: 5x8+reflow, focus-7, 9x12+reflow and prune)', list)
    .option('--model <id>', "price every request as this model's")
    .option('--protocol <file>', 'a protocol file, for its models, prices, fonts and pages')
    .addOption(jsonOption())
    .action(
      async (logs: string[], { json, verbose, ...options }: CostOptions & { json?: boolean; verbose?: boolean }) => {
        limitHeapGrowth(20);
        // In some runs V8 takes the replay's short-lived objects for lasting ones, which adds 50 MB to the peak.
        setFlagsFromString('--no-allocation-site-pretenuring');
        const progress = new Progress();
        const summary = await cost(logs, { ...options, onEvent: (event) => progress.show(event) }).finally(() =>
          progress.clear(),
        );
        const unshown = summary.warnings.length - MOST_WARNINGS;
        warn(summary.warnings.slice(0, MOST_WARNINGS));
        if (unshown > 0) warn([`--json lists ${counted(unshown, 'more warning')}.`]);
        if (json) return printCostJson(summary);
        print(terminalCost(summary, verbose));
        if (options.out) print(`Reports: ${join(options.out, 'report.html')}, beside sessions.csv and cost.json\n`);
      },
    );
}

/** As `printJson` would, but a session at a time: ten thousand of them make a string of 40 MB. */
function printCostJson({ sessions, ...rest }: CostSummary): void {
  print('{\n  "sessions": [');
  for (const [index, session] of sessions.entries()) {
    print(`${index > 0 ? ',' : ''}\n${JSON.stringify(session, null, 2)}`.replaceAll('\n', '\n    '));
  }
  print(`\n  ],${JSON.stringify(rest, null, 2).slice(1)}\n`);
}

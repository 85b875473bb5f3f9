import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../base/errors.js';
import type { Protocol } from '../core/protocol.js';
import { describeFindings } from '../library/describe.js';
import { measure, type RunOptions } from '../library/measure.js';
import { merge, rebuild } from '../library/report.js';
import { analysesOf, documentOf, type Findings } from '../library/write-reports.js';
import { armsMissing, assertMeasurable, exitCodeOf, type Requirement } from './exit-codes.js';
import { excerptsOption, jsonOption, number, requireOption, withExamples, withProtocolFlags } from './flags.js';
import { print, printJson, tell } from './output.js';
import { supervise } from './supervise.js';

interface ShownFlags {
  json?: boolean;
  require?: Requirement;
  excerpts: boolean;
}

type RunFlags = Omit<RunOptions, 'task'> & ShownFlags & { task?: string; corpus?: string };

function show(findings: Findings, folder: string, { json, require }: ShownFlags): void {
  if (json) printJson(documentOf(findings));
  else
    print(
      `${describeFindings(findings)}Reports: ${join(folder, 'report.html')}, beside report.md, summary.json and probes.csv\n`,
    );
  const summaries = analysesOf(findings).map(({ summary }) => summary);
  const missing = summaries.flatMap((summary) => armsMissing(summary, require));
  if (missing.length > 0) tell(`--require ${require} was missed by ${[...new Set(missing)].join(', ')}.`);
  process.exitCode = exitCodeOf(summaries, require);
}

/** `program` is what followed `--` on the command line. */
function runAction(
  command: Protocol['command'],
  program: readonly string[],
): (protocol: string | undefined, flags: RunFlags) => Promise<void> {
  return (protocol, flags) => {
    const { json, require, task, corpus, trials, ...options } = flags;
    if (corpus !== undefined && task === undefined) {
      throw new InputError('--corpus needs --task questions or --task select.');
    }
    const chosen: RunOptions = {
      ...options,
      protocol,
      ...(command === 'sweep' ? { trials } : trials !== undefined && { certify: { trialsPerArm: trials } }),
      task: task !== undefined && corpus !== undefined ? { name: task, corpus } : task,
      command: program.length > 0 ? [...program] : undefined,
    };
    return supervise(async (controls) => {
      const findings = await measure(command, { ...chosen, ...controls }, ({ protocol: { gate, arms }, live }) =>
        assertMeasurable(require, { live, gate, arms }),
      );
      show(findings, documentOf(findings).folder, flags);
    });
  };
}

export function addRunCommands(root: Command, program: readonly string[]): void {
  withExamples(withProtocolFlags(root.command('sweep').description('compare arms on a fixed number of shared cases')), [
    'sweep --client ocr --live',
    'sweep --model claude-opus-5 --transcript session.jsonl',
    'sweep protocol.yaml --live --max-cost 2 --require pass',
    'sweep --client command --live -- my-agent --image {pages} {prompt}',
  ])
    .option('--batch', "send through the provider's batch API, at batch prices")
    .option('--no-wait', 'with --batch, exit with 4 instead of waiting for the replies')
    .option('--shard <i/n>', 'run every nth case, from case i')
    .action(runAction('sweep', program));

  withExamples(
    withProtocolFlags(
      root.command('certify').description('find the cheapest arm that is safe, with a stated error rate'),
    ),
    [
      'certify --model gpt-5.6-sol',
      'certify --model gpt-5.6-sol --transcript logs --target pxpipe --live --max-cost 25',
    ],
  )
    .addOption(new Option('--target <proxy>', 'keep the ladder to arms that this proxy can draw').choices(['pxpipe']))
    .action(runAction('certify', program));

  withExamples(
    root
      .command('report')
      .description('grade the journal again and rewrite the reports; several runs are set side by side'),
    ['report runs/first', 'report runs/first --deadline 2500', 'report runs/first runs/second --out runs/both'],
  )
    .argument('<run...>', 'run folders')
    .option('--deadline <ms>', 'project the result under a tighter time budget', number)
    .option('--out <dir>', 'where to write the reports (default: the run folder, or beside the first of several)')
    .addOption(requireOption())
    .addOption(excerptsOption())
    .addOption(jsonOption())
    .action(async (runs: string[], flags: ShownFlags & { deadline?: number; out?: string }) => {
      const { findings, folder } = await rebuild(runs, flags);
      for (const { summary } of analysesOf(findings)) {
        assertMeasurable(flags.require, {
          live: summary.status !== 'planned',
          gate: summary.gateLimits,
          arms: summary.arms.map(({ arm }) => arm),
        });
      }
      show(findings, folder, flags);
    });

  withExamples(root.command('merge').description('join the shards of one protocol'), [
    'merge runs/shard-1 runs/shard-2 runs/shard-3 --out runs/whole',
  ])
    .argument('<run...>', 'run folders')
    .requiredOption('--out <dir>', 'the folder of the joined run')
    .addOption(excerptsOption())
    .addOption(jsonOption())
    .action(async (runs: string[], flags: ShownFlags & { out: string }) => {
      show(await merge(runs, flags.out, flags), flags.out, flags);
    });
}

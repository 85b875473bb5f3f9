import { join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { type Options, PROTOCOL_KEYS, TRANSPORT_KEYS } from '../core/options.js';
import type { Manifest } from '../journal/records.js';
import { measure, type RunOptions } from '../library/measure.js';
import { type RecheckOptions, recheckRun } from '../library/recheck.js';
import { merge, rebuild } from '../library/report.js';
import { type ResumeOptions, resumeRun } from '../library/resume.js';
import { jsonReport, type Report, textReport } from '../library/write-reports.js';
import { PROTOCOL_METHODS, type ProtocolCommand } from '../methods/methods.js';
import { leftLine } from '../wording/lines.js';
import { armsMissing, assertMeasurable, exitCode, type Requirement } from './exit-codes.js';
import {
  addKeyFlags,
  jsonOption,
  number,
  repeated,
  requireOption,
  shapeLimits,
  verboseOption,
  withExamples,
} from './flags.js';
import { print, printJson, tell } from './output.js';
import { supervise } from './supervise.js';

interface ShownFlags {
  json?: boolean;
  verbose?: boolean;
  require?: Requirement;
  excerpts: boolean;
}

/** The words that followed `--` on the command line, if any did. */
type ReaderCommand = string[] | undefined;

type RunFlags = Omit<RunOptions, 'task'> &
  ShownFlags & { task?: string; corpus?: string; shapes?: Record<string, number> };

function addShownFlags(command: Command): Command {
  return command
    .option('--no-excerpts', 'keep questions, values and pages out of the reports')
    .addOption(verboseOption())
    .addOption(jsonOption());
}

/** `footer` ends the text, and `extra` adds to the JSON. */
function printAnswer(report: Report, { json, verbose, excerpts }: ShownFlags, footer: string, extra = {}): void {
  if (json) printJson({ ...jsonReport(report, excerpts), ...extra });
  else print(textReport(report, excerpts, { verbose, footer: [footer] }));
}

function show(report: Report, folder: string, flags: ShownFlags): void {
  const { require, verbose } = flags;
  printAnswer(report, flags, `The rest is in ${join(folder, 'report.html')}${verbose ? '' : ', or use --verbose'}.`);
  const summaries = report.analyses.map(({ summary }) => summary);
  const missing = summaries.flatMap((summary) => armsMissing(summary, require));
  if (missing.length > 0) tell(`--require ${require} was missed by ${[...new Set(missing)].join(', ')}.`);
  process.exitCode = exitCode(summaries, require);
}

function assertRequirable(requirement: Requirement | undefined, manifests: readonly Manifest[]): void {
  for (const { protocol, live } of manifests) assertMeasurable(requirement, { ...protocol, live });
}

/** The flags that are no keys of a protocol file, for the methods that take them. */
const SWITCHES: [key: keyof Options, flag: string, help: string][] = [
  ['startProxies', '--start-proxies', 'let a dry run start the proxies and pack through them; it asks no model'],
  ['batch', '--batch', "send through the provider's batch API, at batch prices"],
  ['wait', '--no-wait', 'with --batch, exit with 4 instead of waiting for the replies'],
  ['shard', '--shard <i/n>', 'run every nth case, from case i'],
];

function addMethod(root: Command, name: ProtocolCommand, program: ReaderCommand): void {
  const method = PROTOCOL_METHODS[name];
  const takes = (key: keyof Options): boolean =>
    Object.values(PROTOCOL_METHODS).every((other) => other === method || !other.ownKeys.includes(key));
  const command = withExamples(root.command(name).description(method.help.summary), method.help.examples);
  addKeyFlags(command, (Object.keys(PROTOCOL_KEYS) as (keyof Options)[]).filter(takes), method.defaults({}));
  for (const [key, flag, help] of SWITCHES) if (takes(key)) command.option(flag, help);
  if (takes('certify')) {
    command.option('--shapes <shape:recall>', 'recall limits of single shapes, such as base62:0.6', shapeLimits);
  }
  command
    .argument('[protocol]', 'a YAML or JSON protocol file, which the flags override')
    .option('--corpus <file>', 'the file of a questions or select task')
    .option('--live', 'send the requests; without it nothing is sent or spent')
    .addOption(requireOption());
  addShownFlags(command).action((protocol: string | undefined, flags: RunFlags) => {
    const { json, verbose, require, task, corpus, trials, shapes, ...rest } = flags;
    const counted = trials === undefined ? {} : method.trialsFlag(trials);
    if (corpus !== undefined && task === undefined) {
      throw new InputError('--corpus needs --task questions or --task select.');
    }
    const options: RunOptions = {
      ...rest,
      ...counted,
      ...(shapes && { certify: { ...counted.certify, shapes } }),
      protocol,
      task: task !== undefined && corpus !== undefined ? { name: task, corpus } : task,
      command: program,
    };
    return supervise(async (controls) => {
      const report = await measure(name, { ...options, ...controls }, (manifests) =>
        assertRequirable(require, manifests),
      );
      show(report, jsonReport(report).folder, flags);
    });
  });
}

/** The flags of a command that starts from a run folder. */
function addFolderFlags(command: Command): Command {
  const keys = TRANSPORT_KEYS.filter((key) => key !== 'out');
  const kept = "the run's own";
  return addKeyFlags(command, keys, { concurrency: kept, timeout: kept, price: kept, maxCost: kept })
    .option('--transcript <file>', "the run's log, if the folder has no copy", repeated)
    .option('--protocol <file>', 'a protocol file, for settings that the folder does not keep, such as headers');
}

/** What a command that starts from a folder would do with `--live`. */
function showLeft(report: Report, flags: ShownFlags): void {
  const { analyses, destination } = report;
  printAnswer(report, flags, leftLine(analyses[0].summary, destination), { destination: destination ?? null });
}

function addResume(root: Command, program: ReaderCommand): void {
  const command = withExamples(root.command('resume').description('go on with a run from its folder alone'), [
    'resume runs/first',
    'resume runs/first --live --max-cost 25',
  ]);
  addFolderFlags(command)
    .argument('<run>', 'a run folder')
    .option('--no-wait', 'with a batch, exit with 4 instead of waiting for the replies')
    .option('--resend', 'send a batch again whose response was lost, once you have seen that it never arrived')
    .option('--corpus <file>', 'the file of a questions or select task, if the folder has no copy')
    .option('--live', 'send the requests; without it, show what is left')
    .addOption(requireOption());
  addShownFlags(command).action((run: string, flags: ResumeOptions & ShownFlags) => {
    const { json, verbose, require, ...options } = flags;
    return supervise(async (controls) => {
      const given = { ...options, ...controls, command: program };
      const report = await resumeRun(run, given, (manifests) => assertRequirable(require, manifests));
      if (flags.live) return show(report, run, flags);
      showLeft(report, flags);
    });
  });
}

function addRecheck(root: Command, program: ReaderCommand): void {
  const command = withExamples(root.command('recheck').description('test a certificate against the model of today'), [
    'recheck runs/certified',
    'recheck runs/certified --live --max-cost 2',
    'recheck runs/certified --chars 200000',
  ]);
  addFolderFlags(command)
    .argument('<run>', 'the folder of a certificate')
    .option('--chars <n>', 'test it on cases of this size; a failure limits its scope, and does not break it', number)
    .option('--start-proxies', 'let a dry run start a certified proxy and pack through it; it asks no model')
    .option('--live', 'send the requests; without it, show what they would cost');
  addShownFlags(command).action((run: string, flags: RecheckOptions & ShownFlags) => {
    const { json, verbose, ...options } = flags;
    return supervise(async (controls) => {
      const report = await recheckRun(run, { ...options, ...controls, command: program });
      if (flags.live) show(report, jsonReport(report).folder, flags);
      else showLeft(report, flags);
    });
  });
}

function addReport(root: Command): void {
  const command = withExamples(root.command('report').description('grade a run again, or compare several'), [
    'report runs/first',
    'report runs/first --deadline 2500',
    'report runs/first runs/second --out runs/both',
  ])
    .argument('<run...>', 'run folders')
    .option('--deadline <ms>', 'project the result under a tighter time budget', number)
    .option('--out <dir>', 'where to write the reports (default: the run folder, or beside the first of several)')
    .addOption(requireOption());
  addShownFlags(command).action(async (runs: string[], flags: ShownFlags & { deadline?: number; out?: string }) => {
    const report = await rebuild(runs, flags);
    for (const { summary } of report.analyses) {
      assertMeasurable(flags.require, {
        live: summary.status !== 'planned',
        gate: summary.gateLimits,
        arms: summary.arms.map(({ arm }) => arm),
      });
    }
    show(report, report.folder, flags);
  });
}

function addMerge(root: Command): void {
  const command = withExamples(root.command('merge').description('join the shards of one protocol'), [
    'merge runs/shard-1 runs/shard-2 runs/shard-3 --out runs/whole',
  ])
    .argument('<run...>', 'run folders')
    .requiredOption('--out <dir>', 'the folder of the joined run');
  addShownFlags(command).action(async (runs: string[], flags: ShownFlags & { out: string }) => {
    show(await merge(runs, flags.out, flags), flags.out, flags);
  });
}

export function addRunCommands(root: Command, program: ReaderCommand): void {
  for (const name of Object.keys(PROTOCOL_METHODS) as ProtocolCommand[]) addMethod(root, name, program);
  addRecheck(root, program);
  addResume(root, program);
  addReport(root);
  addMerge(root);
}

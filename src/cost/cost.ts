import { join } from 'node:path';
import { counted } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { printablePath } from '../base/files.js';
import { writeAtomically } from '../base/write.js';
import { findLogs, type LogFile, parseSince } from '../config/log-files.js';
import { readOptions } from '../config/options/read.js';
import type { Emit } from '../core/events.js';
import type { Options } from '../core/options.js';
import { holdsRun } from '../journal/read.js';
import { loadCanvas } from '../report/charts/canvas.js';
import { isEmptyFile } from '../transcripts/files/list.js';
import { loadUsage } from '../transcripts/load.js';
import { concludeCost } from './answer/conclusion.js';
import { sessionsCsv } from './answer/csv.js';
import { htmlCost } from './answer/html.js';
import { costNotes } from './answer/notes.js';
import { timelinesOf } from './answer/timeline.js';
import { openTally } from './models.js';
import { deployability, leadingOffer } from './offer.js';
import type { CostFigures, CostSummary } from './summary.js';
import type { Tally } from './tally.js';
import { costFigures } from './totals.js';

export interface CostOptions extends Pick<Options, 'protocol' | 'rereads'> {
  /** By default `5x8+reflow`, `focus-7`, `9x12+reflow` and `prune`. */
  arms?: string[];
  /** Prices every request as this model's. */
  model?: Options['model'];
  /** Counts only the requests from this local day on (`2026-01-31`), or those of the last days (`30d`). */
  since?: string;
  /** A folder for report.html, sessions.csv and cost.json. */
  out?: string;
  onEvent?: Emit;
}

/** Adds each file to the tally. A file that cannot be read is skipped, unless all are. */
async function readLogs(
  files: readonly LogFile[],
  tally: Tally,
  emit?: Emit,
): Promise<{ warnings: string[]; unreadFiles: string[] }> {
  const warnings: string[] = [];
  const unreadFiles: string[] = [];
  const others: string[] = [];
  let read = 0;
  for (const [done, { path, isFound }] of files.entries()) {
    emit?.({ type: 'reading', done, total: files.length });
    const log = await loadUsage(path).catch((error: unknown) => {
      if (!(error instanceof InputError) || files.length === 1) throw error;
      warnings.push(`Skipped a file: ${error.message}`);
      if (!isEmptyFile(path)) unreadFiles.push(printablePath(path));
    });
    if (!log) continue;
    if (isFound && log.format === 'text') {
      others.push(printablePath(path));
      continue;
    }
    for (const warning of log.warnings) warnings.push(`${printablePath(path)}: ${warning}`);
    await tally.add(log);
    read++;
  }
  if (others.length > 0)
    warnings.push(`Skipped ${counted(others.length, 'file')} in no known log format, such as ${others[0]}.`);
  if (read === 0 && files.length > 0)
    throw new InputError(['No log could be read.', ...warnings.slice(-5)].join('\n  '));
  return { warnings, unreadFiles };
}

/**
 * Prices logged sessions, and estimates what each arm would have saved on them. It sends nothing. With no logs, it reads
 * the usual folders of Claude Code, Codex, pi, Gemini CLI and OpenCode.
 */
export async function cost(logs: string | readonly string[] = [], options: CostOptions = {}): Promise<CostSummary> {
  const { protocol, arms, model, rereads, out, onEvent } = options;
  const named = [logs].flat();
  if (named.some((path) => typeof path !== 'string'))
    throw new InputError('Name the logs as a path, or a list of paths.');
  if (out !== undefined && holdsRun(out)) {
    throw new InputError(`${out} is a run folder, and this report would replace its own. Choose another --out.`);
  }
  const since = options.since === undefined ? undefined : parseSince(options.since);
  // A protocol's own arms are for a run, and include controls that have nothing to replay.
  const settings = { ...readOptions({ protocol, arms, model, rereads }), arms };
  const tally = await openTally(settings, { model, since });
  const { paths, files } = findLogs(named, since);
  const { warnings, unreadFiles } = await readLogs(files, tally, onEvent);
  const sessions = tally.finish();
  if (sessions.length === 0) {
    throw new InputError(
      since === undefined
        ? `There is no log in ${paths.map(printablePath).join(', ')}.`
        : `No request was logged since ${options.since}. Give an earlier --since, or leave it out.`,
    );
  }
  const canDeploy = deployability(settings);
  const totals = costFigures(sessions, tally, canDeploy, unreadFiles);
  const leader = leadingOffer(sessions, totals, canDeploy);
  const figures: CostFigures = {
    ...totals,
    best: leader && leader.savedUsd > leader.testUsd ? leader : null,
    repricedAs: (typeof model === 'object' ? model.id : model) ?? null,
    since: since === undefined ? null : new Date(since).toISOString(),
    paths,
    warnings,
  };
  const summary = { ...figures, notes: costNotes(figures), conclusion: concludeCost(figures, leader, settings) };
  if (out !== undefined) {
    const timelines = timelinesOf(summary, sessions, leader?.arm);
    writeAtomically(join(out, 'cost.json'), `${JSON.stringify(summary, null, 2)}\n`);
    writeAtomically(join(out, 'sessions.csv'), sessionsCsv(summary));
    writeAtomically(join(out, 'report.html'), htmlCost(await loadCanvas(), summary, timelines));
  }
  return summary;
}

import { prepareResume } from '../config/earlier/resume.js';
import { readOptions } from '../config/options/read.js';
import type { Summary } from '../core/results/summary.js';
import { readRun } from '../journal/read.js';
import type { Manifest } from '../journal/records.js';
import { analyse } from '../methods/analyse.js';
import { nameProxies, type RunOptions, runSetup } from './measure.js';
import { resumeRecheck } from './recheck.js';
import type { Report } from './write-reports.js';

export interface ResumeOptions extends Omit<RunOptions, 'out' | 'shard'> {
  /** For a folder that kept no copy of it: the file of a questions or select task. */
  corpus?: string;
}

/** Goes on with a run, or without `live` says what is left. */
export async function resumeRun(
  folder: string,
  { onEvent, signal, abandon, excerpts, corpus, ...given }: ResumeOptions,
  check: (manifests: Manifest[]) => void = () => undefined,
): Promise<Report> {
  const ledger = readRun(folder);
  if (ledger.manifest.protocol.command === 'recheck') {
    check([{ ...ledger.manifest, live: !!given.live }]);
    return resumeRecheck(folder, { ...given, onEvent, signal, abandon, excerpts });
  }
  const setup = await prepareResume(folder, ledger, { ...readOptions(given), corpus });
  check([setup.manifest]);
  if (!given.live) nameProxies(setup, onEvent);
  const analysis = given.live
    ? (await runSetup(setup, { onEvent, signal, abandon, excerpts })).analysis
    : analyse([ledger], { folder });
  return { analyses: [analysis], destination: setup.destination };
}

/** Goes on with a run from its folder alone. Without `live` it sends nothing, and the summary's `left` says what remains. */
export async function resume(folder: string, options: ResumeOptions = {}): Promise<Summary> {
  return (await resumeRun(folder, options)).analyses[0].summary;
}

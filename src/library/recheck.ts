import { shellCommand } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { type CertifiedRun, otherSize, prepareRecheck } from '../config/earlier/recheck.js';
import { readOptions } from '../config/options/read.js';
import { typedFlags } from '../config/options/typed-flags.js';
import type { Analysis, RecheckSummary } from '../core/results/summary.js';
import { Ledger } from '../journal/ledger.js';
import { holdsRun, readRun } from '../journal/read.js';
import { certificateFolder, recheckFolder, recheckNumber } from '../journal/recheck-folders.js';
import { RunStore } from '../journal/write.js';
import { analyse } from '../methods/analyse.js';
import { Certifier } from '../methods/certify/certifier.js';
import { readRechecks } from '../methods/recheck/history.js';
import { runRecheck } from '../methods/recheck/run.js';
import { execute, type RunControls } from '../run/execute.js';
import type { Setup } from '../run/setup.js';
import { nameProxies, type RunOptions, runSetup } from './measure.js';
import { holdsExcerpts, type Report, writeReports } from './write-reports.js';

/** Transport settings, `chars` for another size, and any inputs that the certificate's folder does not hold. */
export type RecheckOptions = Omit<RunOptions, 'out' | 'shard' | 'batch' | 'wait'>;

function readCertificate(folder: string): CertifiedRun {
  const ledger = readRun(folder);
  const { protocol, live } = ledger.manifest;
  if (protocol.command === 'recheck') {
    const command = shellCommand(['pxrecall', 'recheck', certificateFolder(folder)]);
    throw new InputError(`${folder} is itself a recheck. Name its certificate: ${command}`);
  }
  const search = live && protocol.command === 'certify' ? new Certifier(ledger).state() : undefined;
  const arm = search?.verdict === 'certified' ? search.certification.steps.at(-1)?.arm : undefined;
  if (arm !== undefined) return { folder, ledger, arm };
  const state = search ? `has the verdict "${search.verdict}"` : live ? `is a ${protocol.command}` : 'is a dry run';
  throw new InputError(
    `${folder} ${state}, so there is nothing to recheck. That needs a live "pxrecall certify" that ends in a certificate.`,
  );
}

/** A dry recheck writes nothing, so that it never counts as one. */
async function plan(setup: Setup, controls: RunControls): Promise<Analysis> {
  const { folder, manifest } = setup;
  for (const message of setup.warnings) controls.onEvent?.({ type: 'warning', message });
  nameProxies(setup, controls.onEvent);
  if (holdsRun(folder)) return analyse([readRun(folder)], { folder });
  const store = new RunStore(new Ledger(manifest));
  const halt = await execute({ setup, store }, controls, runRecheck);
  if (halt?.kind === 'error') throw halt.error;
  return analyse([store.ledger], { folder });
}

async function runIn(
  folder: string,
  certificate: CertifiedRun,
  { onEvent, signal, abandon, excerpts, ...given }: RecheckOptions,
): Promise<Report> {
  const setup = await prepareRecheck(certificate, folder, { ...readOptions(given), flags: typedFlags(given) });
  const { destination } = setup;
  // Reports that were written to be shared stay fit for it.
  const controls = { onEvent, signal, abandon, excerpts: excerpts !== false && holdsExcerpts(certificate.folder) };
  if (!given.live) return { analyses: [await plan(setup, controls)], destination };
  try {
    return { analyses: [(await runSetup(setup, controls)).analysis], destination };
  } finally {
    const analysis = analyse([certificate.ledger], { folder: certificate.folder });
    await writeReports(certificate.folder, { analyses: [analysis] }, controls);
  }
}

/** Goes on with the certificate's latest recheck at this size if that is unfinished, and else begins one. */
export function recheckRun(run: string, options: RecheckOptions): Promise<Report> {
  const certificate = readCertificate(run);
  const chars = otherSize(certificate, readOptions({ chars: options.chars }));
  const rechecks = readRechecks(run, certificate.ledger.manifest.protocolHash);
  const latest = rechecks.findLast((past) => past.chars === chars);
  const fresh = recheckFolder(run, recheckNumber(rechecks.at(-1)?.folder ?? '') + 1);
  return runIn(latest?.recheck?.obstacle === 'unfinished' ? latest.folder : fresh, certificate, options);
}

/** Goes on with the recheck in `folder`. */
export function resumeRecheck(folder: string, options: RecheckOptions): Promise<Report> {
  const above = certificateFolder(folder);
  if (!holdsRun(above)) {
    throw new InputError(`${folder} is a recheck, and goes on only inside its certificate's folder. Move it back.`);
  }
  return runIn(folder, readCertificate(above), options);
}

/** Tests a certificate against the model of today. Without `live` it sends and writes nothing, and gives the cost. */
export async function recheck(run: string, options: RecheckOptions = {}): Promise<RecheckSummary> {
  return (await recheckRun(run, options)).analyses[0].summary as RecheckSummary;
}

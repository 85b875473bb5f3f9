import { InputError, StorageError } from '../base/errors.js';
import { sum } from '../base/numbers.js';
import { seededRandom } from '../base/random.js';
import { readOptions } from '../config/options/read.js';
import { typedFlags } from '../config/options/typed-flags.js';
import { prepare } from '../config/prepare.js';
import type { Emit } from '../core/events.js';
import type { GivenOptions } from '../core/options.js';
import type { Summary } from '../core/results/summary.js';
import { replayRun } from '../cost/models.js';
import type { Ledger } from '../journal/ledger.js';
import { holdsRun, readManifest, readRun } from '../journal/read.js';
import type { Manifest } from '../journal/records.js';
import { openStore } from '../journal/write.js';
import { analyse } from '../methods/analyse.js';
import { METHODS, type ProtocolCommand } from '../methods/methods.js';
import { placeProbes } from '../run/cases.js';
import { execute, type RunControls } from '../run/execute.js';
import type { Setup } from '../run/setup.js';
import { committedUsd } from '../run/spend/call-cost.js';
import { questionNotes } from '../scoring/notes/questions.js';
import { noteWithoutExcerpts, wordNote } from '../wording/notes.js';
import { type AnalysedRun, compare } from './compare.js';
import { type Report, writeReports } from './write-reports.js';

export interface RunOptions extends Omit<GivenOptions, 'models' | 'commandFolder' | 'flags'>, RunControls {}

function startWarnings({ warnings, manifest }: Setup, { manifest: { hosts } }: Ledger): string[] {
  const [host] = manifest.hosts;
  const isAnotherHost = host !== undefined && host !== hosts[0];
  return isAnotherHost
    ? [...warnings, `This run began on ${hosts[0]} and goes on at ${host}, which may serve another model.`]
    : warnings;
}

/** What the report will say of the user's questions, while there is still time to stop paying. */
function questionWarnings({ manifest, makeCase }: Setup, { excerpts = true }: RunControls): string[] {
  const { task, seed } = manifest.protocol;
  if (!manifest.live || task.corpusHash === undefined) return [];
  const notes = questionNotes(task, placeProbes(makeCase(seededRandom(seed))));
  return (excerpts ? notes : notes.map(noteWithoutExcerpts)).map(wordNote);
}

/** A protocol or a run folder may come from someone else, so its programs are shown before they are trusted. */
export function nameProxies({ programs = [] }: Setup, emit: Emit | undefined): void {
  for (const program of programs) emit?.({ type: 'notice', message: `A live run starts ${program}` });
}

/** Runs one model's protocol and writes its reports, whatever stopped it. */
export async function runSetup(setup: Setup, controls: RunControls): Promise<AnalysedRun> {
  const { folder, manifest } = setup;
  const emit: Emit = controls.onEvent ?? ((): void => undefined);
  const store = openStore(folder, { ...manifest, replay: await replayRun(setup) });
  try {
    const { ledger } = store;
    if (manifest.live) store.saveInputs(setup.inputs());
    const linesBefore = ledger.journal.length;
    emit({ type: 'started', folder, live: manifest.live });
    for (const message of [...startWarnings(setup, ledger), ...questionWarnings(setup, controls)])
      emit({ type: 'warning', message });
    if (!manifest.live) nameProxies(setup, emit);
    const halt = await execute({ setup, store }, controls, METHODS[manifest.protocol.command].run);
    emit({ type: 'ended' });
    // On a full disk, skip the reports so that the journal can flush.
    if (halt?.kind === 'error' && (halt.error instanceof StorageError || ledger.journal.length === 0)) throw halt.error;

    const analysis = analyse([ledger], { folder });
    if (store.isOnDisk) await writeReports(folder, { analyses: [analysis] }, controls);
    else emit({ type: 'notice', message: `${folder} holds a live run, so this dry run wrote nothing there.` });
    if (halt?.kind === 'error') throw halt.error;
    if (halt?.kind === 'stopped') emit({ type: 'notice', message: halt.message });
    if (analysis.summary.status === 'complete' && linesBefore > 0 && ledger.journal.length === linesBefore) {
      const fresh = manifest.protocol.recheck ? 'recheck its certificate' : 'choose another --seed or --out';
      const message = `This run was already finished, so no call was made. For a fresh one, ${fresh}.`;
      emit({ type: 'notice', message });
    }
    return { ledger, analysis };
  } finally {
    store.close();
  }
}

/** Runs setups one after another under one cost limit, and stops early only when interrupted. */
export async function runSetups(setups: readonly Setup[], controls: RunControls): Promise<AnalysedRun[]> {
  const runs: AnalysedRun[] = [];
  // Every model's folder is created first, so that a command cut short between two models is seen to be unfinished.
  for (const { folder, manifest, inputs } of setups.slice(1).filter(({ manifest }) => manifest.live)) {
    const store = openStore(folder, manifest);
    try {
      store.saveInputs(inputs());
    } finally {
      store.close();
    }
  }
  // On a resume, what the later models have already spent counts against the earlier ones too.
  const committed = setups.map((setup, index) =>
    index > 0 && holdsRun(setup.folder) ? committedUsd(setup, readRun(setup.folder)) : 0,
  );
  for (const [index, setup] of setups.entries()) {
    const run = await runSetup({ ...setup, spentElsewhereUsd: sum(committed.with(index, 0)) }, controls);
    runs.push(run);
    committed[index] = committedUsd(setup, run.ledger);
    if (controls.signal?.aborted || controls.abandon?.aborted) break;
  }
  return runs;
}

/** Runs a protocol for each of its models. Several get a joint report too. `check` can refuse one before any runs. */
export async function measure(
  command: ProtocolCommand,
  { onEvent, signal, abandon, excerpts, ...given }: RunOptions,
  check: (manifests: Manifest[]) => void,
): Promise<Report> {
  const controls = { onEvent, signal, abandon, excerpts };
  const options = readOptions(given);
  const setups = await prepare(command, { ...options, flags: typedFlags(given) });
  check(setups.map(({ manifest }) => manifest));
  const runs = await runSetups(setups, controls);
  if (runs[0] && setups.length === 1) return { analyses: [runs[0].analysis] };
  const report = compare(runs, options.out);
  const wouldHideResults = !options.live && setups.some(({ folder }) => holdsRun(folder) && readManifest(folder).live);
  if (!wouldHideResults) await writeReports(report.comparison.folder, report, controls);
  return report;
}

async function measureOne(command: ProtocolCommand, options: RunOptions): Promise<Summary> {
  const { analyses } = await measure(command, options, (manifests) => {
    if (manifests.length === 1) return;
    throw new InputError(
      'The protocol lists several models. Pass "model" to run one, and join the runs with report().',
    );
  });
  return analyses[0].summary;
}

/** Compares arms on a fixed number of shared cases. Without `live`, it only counts pages, tokens and cost. */
export function sweep(options: RunOptions = {}): Promise<Summary> {
  return measureOne('sweep', options);
}

/** Finds the cheapest arm that is safe, with a stated error rate. */
export function certify(options: RunOptions = {}): Promise<Summary> {
  return measureOne('certify', options);
}

import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { InputError } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import { storing, writeAtomically } from '../../base/write.js';
import { NO_CONTEXT_ARM } from '../../core/protocol.js';
import { INPUTS_FOLDER } from '../../journal/inputs.js';
import type { Ledger } from '../../journal/ledger.js';
import { holdsRun, readRun } from '../../journal/read.js';
import type { TrialKey } from '../../journal/records.js';
import { SENT_FOLDER } from '../../journal/sent.js';
import { openStore, type RunStore } from '../../journal/write.js';
import { sweepSlots } from './judge.js';

interface Source {
  folder: string;
  ledger: Ledger;
}

function assertMergeable(first: Source, { folder, ledger }: Source, out: string): void {
  const { protocol, protocolHash } = ledger.manifest;
  if (protocol.command !== 'sweep')
    throw new InputError(`${folder} is a ${protocol.command} run, and only sweeps can be merged.`);
  if (protocolHash !== first.ledger.manifest.protocolHash) {
    const way =
      !ledger.manifest.migrated === !first.ledger.manifest.migrated
        ? '"pxrecall report" sets them side by side.'
        : 'Different releases made them. Merge the shards of one release, and "pxrecall resume" adds the missing cases.';
    throw new InputError(
      `${first.folder} and ${folder} hold different protocols, so they are not shards of one sweep. ${way}`,
    );
  }
  if (resolve(folder) === resolve(out)) {
    throw new InputError(`${out} is one of the runs to merge. Choose another --out.`);
  }
  if (ledger.openSubmissions().length > 0) {
    throw new InputError(`${folder} is still waiting for replies. Run its command again to collect them, then merge.`);
  }
}

function assertSameCases(ledgers: readonly Ledger[]): void {
  const records = ledgers.flatMap(({ cases }) => [...cases.values()]);
  for (const [id, versions] of groupBy(records, (record) => record.case)) {
    if (versions.length > 1 && new Set(versions.map(hashJson)).size > 1) {
      throw new InputError(`Case ${id} differs between the runs. Make every shard with the same version of pxrecall.`);
    }
  }
}

function finestSplit(ledgers: readonly Ledger[]): number | undefined {
  const counts = ledgers.flatMap(({ manifest }) => manifest.shards?.[0]?.count ?? manifest.shardCount ?? []);
  return counts.length === 0 ? undefined : Math.max(...counts);
}

/** Takes a trial whole from the first run that finished it, so that an overlap counts once. */
function copyTrial(key: TrialKey, sources: readonly Source[], store: RunStore, out: string): void {
  const source = sources.find(({ ledger }) => ledger.isDone(key)) ?? sources.find(({ ledger }) => ledger.trial(key));
  const record = source?.ledger.trial(key);
  if (!source || !record || store.ledger.isDone(key)) return;
  for (const { file } of record.shown?.pages ?? []) {
    if (file && existsSync(join(source.folder, file))) {
      writeAtomically(join(out, file), readFileSync(join(source.folder, file)));
    }
  }
  store.addTrial(record);
  const consulted = record.consulted.flatMap(({ id }) => source.ledger.settled(id) ?? []);
  const answered = source.ledger.exchanges(key).flatMap(({ rounds }) => rounds);
  for (const entry of [...consulted, ...answered]) if (!store.ledger.settled(entry.call.id)) store.addEntry(entry);
}

/** Attempts that gave no reply to keep may have cost money, so they still count against the merged run's limit. */
function copyLostAttempts({ ledger }: Source, store: RunStore): void {
  for (const [attempt, charge] of ledger.charges) {
    const { call, cost, unbilledUsd } = charge;
    const isFree = cost === undefined && unbilledUsd === undefined;
    if (isFree || ledger.settled(call.id) === charge || store.ledger.charges.has(attempt)) continue;
    store.addEntry({ type: 'charge', attempt, call, cost, unbilledUsd });
  }
}

/**
 * Joins the shards of one sweep in `out`, which may hold an earlier merge of it. The result always stands for the whole
 * sweep, so it is incomplete while a shard is missing.
 */
export async function mergeRuns(folders: readonly string[], out: string): Promise<Ledger> {
  const sources = folders.map((folder) => ({ folder, ledger: readRun(folder) }));
  const [first] = sources;
  if (first === undefined) throw new InputError('Name the run folders to merge.');
  for (const source of sources) assertMergeable(first, source, out);
  const earlier = holdsRun(out) ? [readRun(out)] : [];
  const ledgers = [...sources.map(({ ledger }) => ledger), ...earlier].filter(
    ({ manifest }) => manifest.protocolHash === first.ledger.manifest.protocolHash,
  );
  assertSameCases(ledgers);
  const store = openStore(out, {
    ...first.ledger.manifest,
    live: ledgers.some(({ manifest }) => manifest.live),
    hosts: ledgers.flatMap(({ manifest, holdsPaidWork }) => (holdsPaidWork ? manifest.hosts : [])),
    shards: undefined,
    shardCount: finestSplit(ledgers),
  });
  try {
    const { ledger } = store;
    for (const slot of sweepSlots(ledger.manifest)) {
      const [record] = sources.flatMap((source) => source.ledger.cases.get(slot.case) ?? []);
      if (record && !ledger.cases.has(slot.case)) store.addCase(record);
      for (const arm of new Set([...slot.arms, NO_CONTEXT_ARM])) {
        copyTrial({ case: slot.case, arm }, sources, store, out);
      }
    }
    for (const source of sources) copyLostAttempts(source, store);
    for (const { folder } of sources) {
      for (const kept of [INPUTS_FOLDER, SENT_FOLDER].filter((name) => existsSync(join(folder, name)))) {
        storing(out, () => cpSync(join(folder, kept), join(out, kept), { recursive: true }));
      }
    }
    await store.sync();
    return ledger;
  } finally {
    store.close();
  }
}

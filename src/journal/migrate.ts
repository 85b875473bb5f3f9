import { definedFields } from '../base/collections.js';
import { isControl } from '../core/protocol.js';
import { POLICIES, type RunReplay } from '../core/results/replay.js';
import { isTimeout } from './ledger.js';
import type { CaseRecord, JournalEntry, Manifest, ReplyEntry } from './records.js';
import { FORMAT_VERSION } from './records.js';

/** Reads a folder of format 1 as one of today's. Its files stay as they are, and a run that goes on only adds to them. */

/** Format 1 kept no fingerprints. Each of these stands for one of its three ways of drawing, as it drew them. */
const DRAWN = [
  { arm: 'focus-7', usedBy: /focus-/, fingerprint: 'ba3ba85b413a9046' },
  { arm: 'jetbrains-12+reflow', usedBy: /jetbrains-/, fingerprint: 'c640f92e67e5b062' },
  { arm: '5x8+reflow', usedBy: /(?<!\w)\d+x\d+/, fingerprint: '47f95892ea6a9286' },
];

export function migrateManifest(stored: Manifest): Manifest {
  if (stored.formatVersion === FORMAT_VERSION) return stored;
  const { protocol, startedAt, replay } = stored;
  // The first of the two releases recorded no start, and had other defaults for certify.
  const isFirstRelease = startedAt === undefined;
  const isFirstSearch = isFirstRelease && protocol.command === 'certify';
  const pages = [...protocol.arms, ...Object.values(protocol.pages ?? {}).map(({ font }) => font)].join(' ');
  const fingerprints = DRAWN.filter(({ usedBy }) => usedBy.test(pages)).map(({ arm, fingerprint }) => [
    arm,
    fingerprint,
  ]);
  return {
    ...stored,
    formatVersion: FORMAT_VERSION,
    protocol: {
      ...protocol,
      fingerprints: Object.fromEntries(fingerprints),
      variant: definedFields({
        sendsThinking: true,
        firstFocus: true,
        effortAlone: (isFirstRelease && protocol.effort !== undefined) || undefined,
        predictedOrder: isFirstSearch || undefined,
      }),
    },
    replay: replay && migrateReplay(replay),
    migrated: {
      stored: { formatVersion: stored.formatVersion, protocol, startedAt },
      unlike: [
        'promptHash',
        ...(isFirstRelease || protocol.own?.arms ? (['own'] as const) : []),
        ...(isFirstRelease ? (['programHash'] as const) : []),
        ...(isFirstSearch && protocol.task.name === 'recall' ? (['task'] as const) : []),
        ...(isFirstSearch ? (['arms', 'page'] as const) : []),
      ],
    },
  };
}

/** Format 1 charged no rereads, and had a third policy. A run that has gone on since holds a new replay. */
function migrateReplay(replay: RunReplay): RunReplay {
  if (replay.rereads !== undefined) return replay;
  const arms = replay.arms.filter(({ policy }) => POLICIES.includes(policy));
  return {
    ...replay,
    rereads: 0,
    arms: arms.map((one) => ({ ...one, grossSavedUsd: one.savedUsd, breakEvenRereads: null })),
  };
}

/** A manifest as its folder holds it, with the protocol that its hash is of. */
export function asStored({ migrated, ...manifest }: Manifest): Manifest {
  return { ...manifest, ...migrated?.stored };
}

/** The first release did not record the sampling unit. It is the question where every case is the same. */
export function migrateUnit({ unit, protocol }: Manifest, cases: readonly CaseRecord[]): Manifest['unit'] {
  const distinct = new Set(cases.map(({ transcriptHash, probes }) => `${transcriptHash} ${probes[0]?.question}`));
  const isRepeated = cases.length > 1 && distinct.size === 1;
  return unit ?? (protocol.task.corpusHash !== undefined || isRepeated ? 'question' : 'case');
}

/** Gives each reply an attempt's id, marks the bills that had no price, and gives a search's timeouts their cause. */
export function* migrateJournal(entries: Iterable<JournalEntry>, { protocol }: Manifest): Generator<JournalEntry> {
  const unjudged: ReplyEntry[] = [];
  let isPastControl = false;
  for (const stored of entries) {
    if (stored.type !== 'reply') {
      yield stored.type === 'charge' && stored.unbilledUsd === 0 ? { ...stored, isAssumed: true } : stored;
      continue;
    }
    const { call, reply, at, cost, unbilledUsd, attempt } = stored;
    const mayBeBilled = unbilledUsd === 0 || reply.usage || reply.status !== 'failed';
    const entry = {
      ...stored,
      attempt: attempt ?? `${call.id}@${at}`,
      ...(!cost && !unbilledUsd && mayBeBilled && { isAssumed: true }),
    };
    yield entry;
    if (attempt !== undefined || protocol.command !== 'certify') continue;
    // That release counted every timeout as a miss. Once a search is past its control they stay so, and its verdict stands.
    if (isTimeout(entry)) unjudged.push(entry);
    isPastControl ||= !isControl(call.arm);
    for (const timeout of isPastControl ? unjudged.splice(0) : []) {
      yield { type: 'timeout', protocol: timeout.protocol, attempt: timeout.attempt, cause: 'page' };
    }
  }
}

import { type Stretch, splitHistory } from '../arms/compactors/stretches.js';
import { memoised } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import { hashJson, sha256 } from '../base/hash.js';
import { seededRandom } from '../base/random.js';
import type { Case, Place, Probe } from '../core/task.js';
import { type Transcript, transcriptText, turnText } from '../core/transcript.js';
import type { Ledger } from '../journal/ledger.js';
import type { CaseRecord, CaseSlot, RecordedProbe, TrialKey } from '../journal/records.js';
import type { RunStore } from '../journal/write.js';
import { findAnswer } from './answers.js';
import type { Setup } from './setup.js';

/** A case that is on disk, with the transcript that is not. */
export interface OpenCase {
  record: CaseRecord;
  transcript: Transcript;
  text: string;
  /** Remembers its answers, since every arm counts the same transcript. */
  countTokens(text: string): number;
}

function findPlace(probe: Probe, { turns }: Transcript, text: string, stretches?: Stretch[]): Place | undefined {
  const start = findAnswer(probe, text)?.start;
  if (start === undefined) return undefined;
  let end = -1;
  for (const turn of turns) {
    end += 1 + turnText(turn).length;
    if (start < end) {
      const offset = Math.max(0, start - (end - turn.text.length));
      const rounds = stretches?.filter((stretch) => start < stretch.end).length;
      return { role: turn.role, depth: Number((start / text.length).toFixed(4)), offset, ...(rounds && { rounds }) };
    }
  }
  return undefined;
}

export function placeProbes({ transcript, probes }: Case, rounds?: number): CaseRecord['probes'] {
  const text = transcriptText(transcript);
  const stretches = rounds ? splitHistory(transcript, rounds) : undefined;
  return probes.map((probe) => ({ ...probe, place: findPlace(probe, transcript, text, stretches) }));
}

/** A place is worked out from the case and is no part of it, so versions may differ on it. */
function hashProbes(probes: CaseRecord['probes']): string {
  return hashJson(probes.map(({ place: _place, ...probe }) => probe));
}

/** Makes a case from its seed and writes its expected answers down, or checks them against those already written. */
export function openCase(slot: CaseSlot, setup: Setup, store: RunStore): OpenCase {
  const { seed, task, rounds } = setup.manifest.protocol;
  const { transcript, probes: asked } = setup.makeCase(seededRandom(seed, slot.case), Number(slot.case));
  if (asked.length === 0 || new Set(asked.map(({ id }) => id)).size < asked.length) {
    throw new InputError(
      `The task "${task.name}" has to give every case at least one probe, each with an id of its own.`,
    );
  }
  const text = transcriptText(transcript);
  const probes = placeProbes({ transcript, probes: asked }, rounds);
  const transcriptHash = sha256(text);
  const countTokens = memoised(setup.countTokens);

  const known = store.ledger.cases.get(slot.case);
  const isSame = known?.transcriptHash === transcriptHash && hashProbes(known.probes) === hashProbes(probes);
  // A log that an earlier release masked less of gives other cases today, and what it left unmasked is not sent again.
  const isMaskedAnew = setup.manifest.migrated && setup.manifest.protocol.transcripts.length > 0;
  if (known && !isSame && !isMaskedAnew) {
    throw new InputError(
      `Case ${slot.case} in ${setup.folder} is not the one that its seed gives now: the file was edited, the task is not seeded, or ` +
        `another version made it (pxrecall ${store.ledger.manifest.versions.pxrecall} began the run). Its reports still work; to go on, start a new run.`,
    );
  }
  const record =
    known && isSame ? known : { ...slot, probes, chars: text.length, textTokens: countTokens(text), transcriptHash };
  const isAsked = (): boolean =>
    [...store.ledger.trials()].some((trial) => trial.case === slot.case && paidProbes(trial, store.ledger).length > 0);
  if (!known || (!isSame && !isAsked())) store.addCase({ ...record, arms: known?.arms ?? slot.arms });
  return {
    record,
    transcript,
    text,
    countTokens: (some: string): number => (some === text ? record.textTokens : countTokens(some)),
  };
}

/** The probes of a trial whose requests are answered, or wait for an answer. */
function paidProbes(key: TrialKey, ledger: Ledger): string[] {
  const requests = ledger.trial(key)?.requests ?? [];
  return requests.flatMap(({ id, probes }) => (ledger.settled(id) || ledger.isAwaited(id) ? probes : []));
}

/** What a trial asks, where that is not what its case says. A question that was paid for keeps its own answer. */
export function otherProbes(key: TrialKey, { record }: OpenCase, ledger: Ledger): RecordedProbe[] | undefined {
  const written = ledger.cases.get(key.case)?.probes ?? record.probes;
  if (written === record.probes || hashProbes(written) === hashProbes(record.probes)) return undefined;
  const paid = paidProbes(key, ledger);
  const before = ledger.trial(key)?.probes ?? written;
  return record.probes.map((probe) => (paid.includes(probe.id) && before.find(({ id }) => id === probe.id)) || probe);
}

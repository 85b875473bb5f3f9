import { sumBy } from '../../base/numbers.js';
import { isProxy, SHEET_HOLDS_NEARLY_ALL } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Summary } from '../../core/results/summary.js';
import { isTimeout, type Ledger } from '../../journal/ledger.js';
import type { Note } from '../../wording/notes.js';
import { billNotes, type ScoredRun } from './bills.js';
import { type CertificateRun, certificateNotes } from './certificate.js';
import { formatNotes } from './format.js';
import { idleProxyNote } from './proxies.js';
import { questionNotes } from './questions.js';
import { replayNotes } from './replay.js';

type NotedRun = ScoredRun &
  CertificateRun &
  Pick<Summary, 'unit' | 'questions' | 'deadlineMs' | 'replay' | 'model'> & {
    ledgers: readonly Ledger[];
    live: boolean;
  };

function* armNotes(
  { arm, rates, factsheet, compaction, proxy, outcomes, timeouts }: ScoredArm,
  run: NotedRun,
): Generator<Note> {
  const idle = idleProxyNote({ arm, proxy }, run.trials, run.protocol);
  if (idle) yield idle;
  if (!run.live && !proxy && isProxy(run.protocol, arm)) yield { code: 'proxyNotStarted', arm };
  const coverage = factsheet?.coverage ?? 0;
  if (rates && coverage >= SHEET_HOLDS_NEARLY_ALL) yield { code: 'sheetHeldAll', arm, coverage };
  if (compaction?.fallsBack) yield { code: 'fallsBack', arm };
  if (timeouts > 0 && run.deadlineMs === null) {
    const exchanges = run.trials.flatMap((trial) => (trial.arm === arm ? trial.exchanges : []));
    const timeoutsMs = [...new Set(exchanges.flatMap(({ final }) => final?.timeoutMs ?? []))];
    yield { code: 'timeouts', arm, requests: timeouts, timeoutsMs };
  }
  if (timeouts === 0 && outcomes.truncated > 0) yield { code: 'outputCap', arm, probes: outcomes.truncated };
}

function* basisNotes({ protocol, unit, questions, arms, trials, ledgers, live }: NotedRun): Generator<Note> {
  if (unit === 'case' && ledgers.length === 1 && questions.unique < questions.asked / 2) {
    yield { code: 'casesOverlap', questions: questions.unique };
  }
  if (trials.some(({ exchanges }) => exchanges.some(({ final }) => final?.submission))) yield { code: 'noLatency' };
  const waiting = arms.filter(({ arm, tokens }) => tokens === null && !isProxy(protocol, arm)).map(({ arm }) => arm);
  if (!live && waiting.length > 0) yield { code: 'sizeUnknown', arms: waiting };
}

function* failureNotes({ ledgers, live, isComplete }: NotedRun): Generator<Note> {
  const unsettled = ledgers.flatMap((ledger) => ledger.replies().filter(({ call }) => !ledger.settled(call.id)));
  const last = live && !isComplete ? unsettled.at(-1)?.reply : undefined;
  if (last?.status === 'failed') yield { code: 'callFailed', reason: last.reason, willRecur: last.kind === 'rejected' };
  else if (last) yield { code: 'summaryRejected', status: last.status === 'answered' ? 'empty' : last.status };
}

/** Attempts that gave no reply to grade, apart from those that were turned away for free. */
function* lostAttemptNotes({ ledgers }: NotedRun): Generator<Note> {
  const lost = ledgers.flatMap((ledger) =>
    ledger
      .replies()
      .filter((entry) => entry.reply.status === 'failed' && ledger.settled(entry.call.id) !== entry)
      .filter((entry) => isTimeout(entry) || entry.cost || entry.unbilledUsd),
  );
  if (lost.length === 0) return;
  yield {
    code: 'attemptsLost',
    attempts: lost.length,
    timeouts: lost.filter(isTimeout).length,
    arms: [...new Set(lost.map(({ call }) => call.arm))],
    usd: sumBy(lost, ({ unbilledUsd = 0 }) => unbilledUsd),
    billedUsd: sumBy(lost, ({ cost }) => cost?.usd ?? 0),
  };
  const excused = ledgers.flatMap(({ journal }) =>
    journal.filter((one) => one.type === 'timeout' && one.cause === 'host'),
  );
  if (excused.length > 0) yield { code: 'hostTimeouts', attempts: excused.length };
}

function* assumedPriceNotes({ ledgers, protocol }: NotedRun): Generator<Note> {
  const relative = ledgers[0]?.manifest.assumedFrom;
  if (relative) yield { code: 'billingAssumed', model: protocol.model.id, relative };
  const tiers = ledgers.flatMap((ledger) => ledger.replies().flatMap(({ cost }) => cost?.unpricedTier ?? []));
  if (tiers.length > 0) yield { code: 'tierNotPriced', tiers: [...new Set(tiers)], calls: tiers.length };
}

/** What a reader has to know before acting on a result, the gravest first. `ofMethod` are the method's own notes. */
export function* runNotes(run: NotedRun, ofMethod: readonly Note[]): Generator<Note> {
  yield* billNotes(run);
  yield* failureNotes(run);
  yield* ofMethod;
  yield* certificateNotes(run);
  yield* lostAttemptNotes(run);
  yield* formatNotes(run.trials);
  yield* questionNotes(run.protocol.task, run.trials[0]?.source.probes ?? []);
  for (const { damage, manifest } of run.ledgers) {
    for (const message of damage) yield { code: 'damage', message };
    if (manifest.hosts.length > 1) yield { code: 'severalHosts', hosts: manifest.hosts };
  }
  yield* assumedPriceNotes(run);
  yield* replayNotes(run);
  for (const arm of run.arms) yield* armNotes(arm, run);
  yield* basisNotes(run);
}

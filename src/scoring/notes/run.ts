import { countTo } from '../../base/collections.js';
import { counted, dollars, percent } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import { SHEET_HOLDS_NEARLY_ALL } from '../../core/protocol.js';
import type { ArmSummary, Summary } from '../../core/summary.js';
import type { Ledger } from '../../journal/ledger.js';
import type { ReplyEntry, TrialKey } from '../../journal/records.js';
import { trialsOf } from '../../journal/records.js';
import { sweepSlots } from '../../methods/sweep/slots.js';
import type { ScoredTrial } from '../scored-trials.js';
import { billNotes } from './bills.js';

interface Run {
  summary: Summary;
  ledgers: readonly [Ledger, ...Ledger[]];
  trials: readonly ScoredTrial[];
}

function armNotes(arm: ArmSummary, { deadlineMs }: Summary): string[] {
  const { factsheet, compaction, outcomes, timeouts } = arm;
  const notes: string[] = [];
  if (arm.rates && (factsheet?.coverage ?? 0) >= SHEET_HOLDS_NEARLY_ALL) {
    notes.push(
      `The factsheet of ${arm.arm} held ${percent(factsheet?.coverage ?? 0)} of the probed values, so its score measures the extractor more than the reading.`,
    );
  }
  if (compaction?.fallsBack) {
    notes.push(`${arm.arm} freed under 25% of a case; a real agent would fall back to its summary there.`);
  }
  if (timeouts > 0 && deadlineMs === null) {
    notes.push(
      `${arm.arm} ran out of time on ${counted(timeouts, 'request')}. Each is a miss for good; if the limit was too tight, start again with a longer --timeout and another --out.`,
    );
  }
  if (timeouts === 0 && outcomes.truncated > 0) {
    notes.push(
      `${arm.arm} hit the output cap on ${counted(outcomes.truncated, 'probe')}. Raise "maxOutputTokens" in the protocol, or lower --effort.`,
    );
  }
  return notes;
}

function basisNotes({ summary, trials, ledgers }: Run): string[] {
  const { questions } = summary;
  const cameLater = trials.some(({ exchanges }) => exchanges.some(({ final }) => final?.submission !== undefined));
  const waiting = summary.arms.filter(({ tokens }) => tokens === null).map(({ arm }) => arm);
  return [
    ...(summary.estimate?.usd?.greatest && !ledgers[0].manifest.protocol.model.capsReasoning
      ? [
          `The output cap of ${summary.model} does not bound its reasoning, so the greatest cost is no limit, and the calls in flight can overshoot --max-cost by what they think past the cap.`,
        ]
      : []),
    ...(summary.unit === 'case' && ledgers.length === 1 && questions.unique < questions.asked / 2
      ? [
          `The cases overlap, and hold only ${counted(questions.unique, 'distinct question')}. The intervals speak for windows of these logs alone; for more, give longer logs.`,
        ]
      : []),
    ...(cameLater
      ? ['Replies came later, from a batch or a packet, so they have no latency and latency gates do not apply.']
      : []),
    ...(summary.status === 'planned' && waiting.length > 0
      ? [
          `A model does the compacting in ${waiting.join(', ')}, so the size is known only in a live run; the estimate counts the whole text.`,
        ]
      : []),
  ];
}

/** A shard lacks all the others; a merged folder lacks those that still have a trial to finish. */
function shardNotes(ledger: Ledger): string[] {
  const { manifest } = ledger;
  const count = manifest.shards?.[0]?.count ?? manifest.shardCount ?? 0;
  const isThere = (key: TrialKey): boolean => (manifest.live ? ledger.isDone(key) : ledger.trial(key) !== undefined);
  const isHeld = (index: number): boolean =>
    manifest.shards?.some((shard) => shard.index === index) ??
    trialsOf(sweepSlots({ ...manifest, shards: [{ index, count }] })).every(isThere);
  const missing = countTo(count).flatMap((index) => (isHeld(index) ? [] : `${index}/${count}`));
  if (missing.length === 0) return [];
  const list = `Missing shards: ${missing.join(', ')}.`;
  return [
    manifest.shards
      ? `This is part of a sweep. ${list} Join them with "pxrecall merge".`
      : `${list} Run or finish them, then merge again.`,
  ];
}

function folderNotes({ ledgers }: Run): string[] {
  return ledgers.flatMap((ledger) => {
    const { hosts } = ledger.manifest;
    return [
      ...ledger.damage,
      ...(hosts.length > 1 ? [`The calls went to more than one host: ${hosts.join(', ')}.`] : []),
      ...shardNotes(ledger),
    ];
  });
}

function failureNote({ reply }: ReplyEntry): string {
  if (reply.status !== 'failed') {
    return `A summary was ${reply.status === 'answered' ? 'empty' : reply.status}, so it was rejected. Raise "maxOutputTokens", or name another summariser.`;
  }
  const outlook = reply.kind === 'rejected' ? ' A resume will meet the same refusal, unless the server changes.' : '';
  return `The last call that did not get through: ${reply.reason}${outlook}`;
}

function failureNotes({ ledgers, summary }: Run): string[] {
  if (summary.status !== 'incomplete') return [];
  const unsettled = ledgers.flatMap((ledger) => ledger.replies().filter(({ call }) => !ledger.settled(call.id)));
  return unsettled.slice(-1).map(failureNote);
}

function retryNotes({ ledgers }: Run): string[] {
  const lost = ledgers.flatMap((ledger) =>
    ledger.replies().filter((entry) => isTimeout(entry) && ledger.settled(entry.call.id) !== entry),
  );
  if (lost.length === 0) return [];
  const usd = sumBy(lost, ({ unbilledUsd = 0 }) => unbilledUsd);
  const arms = [...new Set(lost.map(({ call }) => call.arm))].join(', ');
  return [
    `${counted(lost.length, 'attempt')} timed out in ${arms}. Scores, latency and cost leave them out${usd > 0 ? `, though they may have been billed up to ${dollars(usd)}` : ''}.`,
  ];
}

function isTimeout({ reply }: ReplyEntry): boolean {
  return reply.status === 'failed' && reply.kind === 'timeout';
}

/** What a reader has to know before acting on a result, the gravest first. */
export function notesFor(run: Run): string[] {
  return [
    ...billNotes(run.summary, run.trials, run.ledgers[0].manifest.protocol),
    ...failureNotes(run),
    ...retryNotes(run),
    ...folderNotes(run),
    ...run.summary.arms.flatMap((arm) => armNotes(arm, run.summary)),
    ...basisNotes(run),
  ];
}

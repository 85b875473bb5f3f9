import { meanBy, sum } from '../base/numbers.js';
import type { ModelReply, Usage } from '../core/client.js';
import { requestedPages } from '../core/prompts.js';
import { baselineArm, isProxy, unpackedArm } from '../core/protocol.js';
import type { ProbeResult } from '../core/results/summary.js';
import type { Grade } from '../core/task.js';
import { gradeReply } from '../grading/reply.js';
import { type Exchange, type Ledger, trialId } from '../journal/ledger.js';
import type { CaseRecord, RecordedProbe, ReplyEntry, TrialKey, TrialRecord } from '../journal/records.js';
import { gradeCall } from '../tasks/next/grade.js';

export interface ScoredExchange extends Exchange {
  /** Over all rounds; absent when a reply is owed or came from a batch or a packet. */
  ms?: number;
  timedOut: boolean;
}

/** One case in one arm, as the run folder has it. */
export interface RecordedTrial extends TrialKey {
  ledger: Ledger;
  source: CaseRecord;
  /** Absent until the arm has been given the case. */
  record?: TrialRecord;
  exchanges: ScoredExchange[];
  done: boolean;
}

export interface ScoredTrial extends RecordedTrial {
  probes: ProbeResult[];
}

/** Some gateways report zeros in place of a bill. */
export function billedUsage({ reply }: ReplyEntry): Usage | undefined {
  return reply.status !== 'failed' && reply.usage?.input ? reply.usage : undefined;
}

/** Every reply that the trials' exchanges hold, second rounds included. */
export function repliesOf(trials: readonly RecordedTrial[]): ReplyEntry[] {
  return trials.flatMap(({ exchanges }) => exchanges.flatMap(({ rounds }) => rounds));
}

export function totalIfKnown(values: readonly (number | undefined)[]): number | undefined {
  return values.every((value) => value !== undefined) ? sum(values) : undefined;
}

function timeExchange(exchange: Exchange, deadlineMs: number): ScoredExchange {
  const { final, rounds } = exchange;
  const ms = final && totalIfKnown(rounds.map((round) => round.ms));
  return { ...exchange, ms, timedOut: final?.reply.status === 'failed' || (ms ?? 0) > deadlineMs };
}

// A reply is graded once, so that a sweep can do it while it waits for the next.
const gradesByReply = new WeakMap<ModelReply, Grade[]>();

function gradeExchange(exchange: ScoredExchange, probes: readonly RecordedProbe[], refetch: boolean): Grade[] {
  const reply = exchange.final?.reply;
  const all = (outcome: Grade['outcome'], given = ''): Grade[] => probes.map(() => ({ outcome, given }));
  if (reply === undefined) return all('unscored');
  if (reply.status === 'failed' || reply.status === 'truncated' || exchange.timedOut) return all('truncated');
  if (reply.status === 'refused') return all('refused');
  // The page numbers of a request that could not be met are not a wrong answer.
  if (refetch && requestedPages(reply.text, 0) !== undefined) return all('unparsed', reply.text.slice(0, 200));
  const moment = probes[0]?.moment;
  const grades =
    gradesByReply.get(reply) ?? (moment ? [gradeCall(moment, reply.text)] : gradeReply(probes, reply.text));
  gradesByReply.set(reply, grades);
  return grades;
}

/** With `deadlineMs`, slower replies count as if they had timed out. */
export function readTrial(ledger: Ledger, key: TrialKey, deadlineMs = Infinity): RecordedTrial | undefined {
  const source = ledger.cases.get(key.case);
  if (source === undefined) return undefined;
  const exchanges = ledger.exchanges(key).map((exchange) => timeExchange(exchange, deadlineMs));
  const record = ledger.trial(key);
  return {
    ...key,
    ledger,
    source: record?.probes ? { ...source, probes: record.probes } : source,
    record,
    exchanges,
    done: ledger.isDone(key),
  };
}

export function scoreTrial(ledger: Ledger, key: TrialKey, deadlineMs?: number): ScoredTrial | undefined {
  const trial = readTrial(ledger, key, deadlineMs);
  if (trial === undefined) return undefined;
  const { source, exchanges } = trial;
  const shown = trial.record?.shown;
  const probesById = new Map(source.probes.map((probe) => [probe.id, probe]));
  const answers = new Map<string, { grade: Grade | undefined; exchange: ScoredExchange }>();
  for (const exchange of exchanges) {
    const asked = exchange.request.probes.flatMap((id) => probesById.get(id) ?? []);
    const grades = gradeExchange(exchange, asked, shown?.refetch ?? false);
    for (const [index, { id }] of asked.entries()) answers.set(id, { grade: grades[index], exchange });
  }

  const probes = source.probes.map(({ id, kind, shape, question, expected, place, moment }): ProbeResult => {
    const { present, inSheet, inText, spot: answerSpot, lineSpots } = shown?.probes[id] ?? {};
    const { grade, exchange } = answers.get(id) ?? {};
    // A failed edit may be of other text than the logged one.
    const failedLine = moment?.lines.indexOf(grade?.difference?.expected.trim() ?? '') ?? -1;
    const spot = grade?.action === 'fails' ? (lineSpots?.[failedLine] ?? undefined) : answerSpot;
    const reply = exchange?.final?.reply;
    const ending = reply?.status === 'failed' ? undefined : reply;
    // Field by field: built with spreads, a long run's results take several times the memory and the time.
    return {
      case: key.case,
      arm: key.arm,
      id,
      kind,
      shape,
      question,
      expected,
      place,
      given: grade?.given ?? '',
      written: grade?.written,
      outcome: grade?.outcome ?? 'unscored',
      action: moment && exchange?.final && (grade?.action ?? 'other'),
      difference: grade?.difference,
      present,
      inSheet,
      inText,
      spot,
      pageFile: spot && shown?.pages[spot.page - 1]?.file,
      pieceFiles: spot?.pieces?.map(({ page }) => shown?.pages[page - 1]?.file),
      ms: exchange?.ms,
      stop: ending?.stop,
      refusalCategory: ending?.refusalCategory,
    };
  });
  return { ...trial, probes };
}

export type TrialScorer = (key: TrialKey) => ScoredTrial | undefined;

/** Scores a finished trial only once, since a sequential test reads all its trials again after every reply. */
export function trialScorer(ledger: Ledger, deadlineMs?: number): TrialScorer {
  const finished = new Map<string, ScoredTrial>();
  return (key) => {
    const trial = finished.get(trialId(key)) ?? scoreTrial(ledger, key, deadlineMs);
    if (trial?.done) finished.set(trialId(key), trial);
    return trial;
  };
}

/** Another arm's exchange for the same request of the same case, for each exchange that has one. By default the baseline's. */
export function pairedExchanges(
  trial: RecordedTrial,
  arm = baselineArm(trial.ledger.manifest.protocol, trial.arm),
): [ScoredExchange, ScoredExchange][] {
  const others = trial.ledger.exchanges({ case: trial.case, arm });
  return trial.exchanges.flatMap((exchange, index): [ScoredExchange, ScoredExchange][] => {
    const other = others[index];
    return other ? [[exchange, timeExchange(other, Infinity)]] : [];
  });
}

/** For the trials of proxies, the same conversations unpacked, as far as they have been packed or sent. */
export function unpackedTrials(trials: readonly RecordedTrial[]): ScoredTrial[] {
  return trials.flatMap(({ ledger, case: id, arm }) => {
    const key = { case: id, arm: unpackedArm(arm) };
    return (isProxy(ledger.manifest.protocol, arm) && ledger.trial(key) && scoreTrial(ledger, key)) || [];
  });
}

/** Tells the cases of pooled runs apart. Runs with one seed have the same cases, and give them the same ids. */
export function caseId({ ledger, case: id }: RecordedTrial): string {
  return `${ledger.manifest.protocol.seed} ${id}`;
}

/** The mean size of the trials' cases, to two digits. */
export function meanChars(trials: readonly ScoredTrial[]): number {
  return Number(meanBy(trials, ({ source }) => source.chars).toPrecision(2));
}

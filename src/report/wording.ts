import { counted, dollars, duration, exactPercent, percent, whole } from '../base/display.js';
import { clipped } from '../base/text.js';
import type { ArmSummary, ScoredArm } from '../core/arm-summary.js';
import type { Note, NoteFacts, Reason, ReasonFacts } from '../core/notes.js';
import { TEXT_ARM } from '../core/protocol.js';
import type { Conclusion, Summary } from '../core/summary.js';
import { outcome } from './cost/savings.js';

type Wording<Facts> = { [Code in keyof Facts]: (facts: Facts[Code]) => string };

// Under this many characters, pxpipe imaged no history in most cases.
const SMALL_FOR_A_PROXY = 100_000;
const MOST_NAMED = 5;
const MOST_QUOTED_CHARS = 100;
const IGNORE_USAGE = '`gateway: { ignoreUsage: true }`';

function shortBills({ arm, short, calls, billed, least }: NoteFacts['pagesNotDelivered']): string {
  return `in ${arm}: ${short} of ${calls} calls were billed too little, such as ${whole(billed)} input tokens where at least ${whole(least)} were due.`;
}

function doubtOfBill(readWell: boolean): string {
  return readWell
    ? ` Yet the answers were good, so the bill may be at fault: correct the model's "billing", or set ${IGNORE_USAGE} if the server does not count.`
    : '';
}

function billedPerCall({ billed, predicted }: NoteFacts['dearPages']): string {
  return `billed ${whole(billed)} input tokens a call against ${whole(predicted)} predicted`;
}

const NOTES: Wording<NoteFacts> = {
  modelChanged: ({ models }) =>
    `The serving model changed during the run (${models.join(', ')}), so the arms cannot be compared. Pin a dated model id and start a new run.`,
  servedByAnother: ({ served, asked }) => `The provider says that ${served} served these calls, not ${asked}.`,
  modelReplaced: ({ was, now }) => `The serving model has changed: ${was} served the certificate, and now ${now} does.`,
  billChanged: ({ arm, was, now, savingsWas, savingsNow }) =>
    `The bill for pages has changed: a call in ${arm} is billed ${whole(now)} input tokens, where the certificate's bills would give ${whole(was)}. If text is billed as before, ${savingsNow > 0 ? `it saves about ${percent(savingsNow)}` : 'it saves nothing'}, against ${percent(savingsWas)} then.`,
  flatBill: ({ billed }) =>
    `Every call was billed ${whole(billed)} input tokens, whatever it held, so no billed figure here can be trusted. If the server cuts its input, raise its context size. If it does not count, start a new run with ${IGNORE_USAGE}.`,
  pagesNotDelivered: (bills) =>
    `Pages not delivered ${shortBills(bills)} Pages that are dropped or shrunk on the way say nothing about legibility. Check the gateway's image limits and the model's billing rule.${doubtOfBill(bills.readWell)}`,
  textNotDelivered: (bills) =>
    `Text not delivered ${shortBills(bills)} It looks as if a proxy imaged it, or the server cut it short.${bills.arm === TEXT_ARM ? ' Nothing can be compared with it.' : ''} Point --base-url past the proxy, or raise the server's context size.${doubtOfBill(bills.readWell)}`,
  costsMore: ({ arm, excess }) =>
    `${arm} saves input but costs ${percent(excess)} more than text in total, output included.`,
  losesMoney: ({ arm, range }) =>
    `${arm} ${range.high.usd > 0 ? 'could' : 'would'} have lost money on the sessions in your logs, though it saves tokens on one request: it would have ${outcome(range)}. Cached text is cheap, and repacking it breaks the cache.`,
  replayUnpriced: ({ model }) =>
    `No price is known for ${model}, so the sessions in your logs were not replayed. Add "price" to the protocol.`,
  maybeImaged: () =>
    'A log may have been recorded behind an imaging proxy: its prompt shrinks with no compaction. If so, the replayed saving on it is not real.',
  dearPages: (input) => `${input.arm} was ${billedPerCall(input)}; trust the billed saving.`,
  cheapText: (input) =>
    `The text arm was ${billedPerCall(input)}. If a proxy is in the way, check that it does not image or trim text.`,
  noTextBill: ({ hasTextArm }) =>
    `Savings are predicted, because a billed saving needs the bill of the text arm too.${hasTextArm ? '' : ' Add "text" to the arms.'}`,
  noUsage: () =>
    'The server reported no usage, so savings are predicted, and whether the pages reached the model went unchecked.',
  tierNotPriced: ({ tiers, calls }) =>
    `The service tier of ${counted(calls, 'call')} (${tiers.join(', ')}) is not priced. Costs and the cost limit count the standard price, or the "price" that you gave, so the real bill may differ.`,
  billingAssumed: ({ model, relative }) =>
    `${model} is not known, so its billing rule and its host are assumed to be those of ${relative}. To settle it, run "pxrecall calibrate --model ${model}".`,
  overheadUnknown: () =>
    'The bills leave open how much of each call is overhead, so a billed saving may be off and a fault of delivery unseen. Add "none" to the arms to settle it.',
  summaryRejected: ({ status }) =>
    `A summary was ${status}, so it was rejected. Raise "maxOutputTokens", or name another summariser.`,
  callFailed: ({ reason, willRecur }) =>
    `The last call that did not get through: ${reason}${willRecur ? ' A resume will meet the same refusal, unless the server changes.' : ''}`,
  attemptsLost: ({ attempts, timeouts, arms, usd, billedUsd }) => {
    const costs = [
      ...(billedUsd > 0 ? [`were billed ${dollars(billedUsd)}`] : []),
      ...(usd > 0 ? [`may have been billed up to ${dollars(usd)}${billedUsd > 0 ? ' more' : ''}`] : []),
    ];
    const how = timeouts === attempts ? 'timed out' : timeouts === 0 ? 'failed' : 'failed or timed out';
    return `${counted(attempts, 'attempt')} ${how} in ${arms.join(', ')}. Each arm's scores, latency and cost leave them out${costs.length > 0 ? `, though they ${costs.join(' and ')}` : ''}.`;
  },
  hostTimeouts: ({ attempts }) =>
    `The host was stalling or down during ${counted(attempts, 'timeout')}, so those pages were not marked as missed.`,
  partialDryRun: ({ measured, planned }) =>
    `This dry run measured only ${whole(measured)} of ${counted(planned, 'trial')}. Run it again to measure the rest.`,
  badFormat: ({ unparsed, answers, example }) =>
    `${whole(unparsed)} of ${whole(answers)} answers could not be parsed, and count as misses.${example === undefined ? '' : ` One reply was: ${JSON.stringify(example)}`}`,
  answersNotInLog: ({ questions }) => {
    const named = questions
      .slice(0, MOST_NAMED)
      .map(({ id, text }) => (text ? `${id} (${JSON.stringify(clipped(text, MOST_QUOTED_CHARS))})` : id));
    const others = questions.slice(MOST_NAMED).map(({ id }) => id);
    return `The log does not hold the answer to ${[...named, ...others].join(', ')}: it is masked as a credential, written another way, or not there. Unless a model can work it out, every arm will miss it. Correct the answer, add the log's wording under "accept", or remove the question.`;
  },
  damage: ({ message }) => message,
  severalHosts: ({ hosts }) => `The calls went to more than one host: ${hosts.join(', ')}.`,
  oneShard: ({ missing }) =>
    `This is part of a sweep. Missing shards: ${missing.join(', ')}. Join them with "pxrecall merge".`,
  shardsMissing: ({ missing }) => `Missing shards: ${missing.join(', ')}. Run or finish them, then merge again.`,
  sheetHeldAll: ({ arm, coverage }) =>
    `The factsheet of ${arm} held ${percent(coverage)} of the probed values, so its score measures the extractor more than the reading.`,
  fallsBack: ({ arm }) => `${arm} freed under 25% of a case; a real agent would fall back to its summary there.`,
  timeouts: ({ arm, requests, timeoutsMs }) =>
    `${arm} ran out of time on ${counted(requests, 'request')}${timeoutsMs.length > 0 ? `, after ${timeoutsMs.map(duration).join(' or ')}` : ''}. Each is a miss for good; if the limit was too tight, start again with a longer --timeout and another --out.`,
  outputCap: ({ arm, probes }) =>
    `${arm} hit the output cap on ${counted(probes, 'probe')}. Raise "maxOutputTokens" in the protocol, or lower --effort.`,
  casesOverlap: ({ questions }) =>
    `The cases overlap, and hold only ${counted(questions, 'distinct question')}. The ranges speak for windows of these logs alone; for more, give longer logs.`,
  noLatency: () =>
    'Replies came later, from a batch or a packet, so they have no latency and latency gates do not apply.',
  proxyNotStarted: ({ arm }) =>
    `The proxy ${arm} was not started, so its size is unknown and the estimate counts the whole text. --start-proxies runs its program and packs through it, and still asks no model.`,
  proxyImagedNothing: ({ arm, cases, chars, model }) => {
    const [small, unserved] = [
      `cases of ${whole(chars)} characters are too small for it (raise --chars)`,
      `it does not serve ${model} (see its list of models)`,
    ];
    const [likely, other] = chars < SMALL_FOR_A_PROXY ? [small, unserved] : [unserved, small];
    return `The proxy ${arm} imaged nothing in ${counted(cases, 'case')}. Most likely ${likely}; or else ${other}.`;
  },
  proxyLeftText: ({ arm, share }) =>
    `The proxy ${arm} left ${percent(share)} of the probed values in their passages as plain text, so its score says little about its pages. Proxies image the older turns of long sessions: raise --chars.`,
  sizeUnknown: ({ arms }) =>
    `A model does the compacting in ${arms.join(', ')}, so the size is known only in a live run; the estimate counts the whole text.`,
};

const REASONS: Wording<ReasonFacts> = {
  pagesNotDelivered: () => 'pages not delivered',
  textNotDelivered: () => 'text not delivered as text',
  modelChanged: () => 'the serving model changed',
  unfinished: () => 'not finished',
  misses: ({ count, outcome }) => `${count} ${outcome}`,
  noSaving: () => 'saves nothing',
  billErasesSaving: () => 'billed as much as text is predicted to cost',
  controlFailed: () => 'the text control failed too',
  notShownSafe: ({ criterion }) => `not shown safe: ${criterion}`,
  limitBroken: ({ criterion }) => `limit broken: ${criterion}`,
  undecided: () => 'not decided',
  belowGate: ({ rate, count, total, least }) => `${count} of ${total} ${rate}, under ${exactPercent(least)}`,
  neverInTime: () => 'no call was answered in time',
  tooSlow: ({ p95Ms, most }) => `p95 latency ${whole(p95Ms)} ms, over ${whole(most)} ms`,
  criticalConfusion: ({ sources }) =>
    `critical confusion${sources ? `: ${sources.given} taken for ${sources.expected} ${sources.count} times` : ''}`,
};

function word<Facts, Code extends keyof Facts>(wording: Wording<Facts>, coded: { code: Code } & Facts[Code]): string {
  return wording[coded.code](coded);
}

export function wordNote(note: Note): string {
  return word<NoteFacts, Note['code']>(NOTES, note);
}

export function wordAll(reasons: readonly Reason[]): string[] {
  return [...new Set(reasons.map((reason) => word<ReasonFacts, Reason['code']>(REASONS, reason)))];
}

/** An arm with its reasons in words, beside their codes. */
export function wordReasons(arm: ScoredArm): ArmSummary {
  return { ...arm, reasons: wordAll(arm.reasonCodes), gateReasons: wordAll(arm.gateReasonCodes) };
}

/** Names the run, and who read it. */
export function reportTitle({ command, reader, deadlineMs }: Summary): string {
  return `pxrecall ${command}: ${reader}${deadlineMs === null ? '' : ` (projection at ${duration(deadlineMs)})`}`;
}

export function spentLine({ calls, spentUsd, possiblySpentUsd, status, arms }: Summary): string[] {
  if (status === 'planned') return [];
  const unpriced = arms.some(({ usage }) => usage) ? ', at an unknown price' : '';
  const spent = spentUsd === null ? unpriced : `, ${dollars(spentUsd)} spent`;
  const possibly =
    possiblySpentUsd > 0
      ? ` Attempts without a bill may have cost up to ${dollars(possiblySpentUsd)}${spentUsd === null ? '' : ' more'}.`
      : '';
  return [`${counted(calls, 'call')} answered${spent}.${possibly}`];
}

/** What a live `resume` would do. */
export function leftLines({ status, left, estimate, pending }: Summary, destination: string | undefined): string[] {
  if (status === 'complete') return ['This run is finished, so there is nothing to resume.'];
  const { calls, usd } = left ?? estimate ?? {};
  const cost = usd ? `typically ${dollars(usd.typical)} and at most ${dollars(usd.greatest)}` : 'at an unknown cost';
  return [
    `Left: ${calls ? `about ${counted(calls.typical, 'call')}, ${cost}` : 'the whole run'}${pending > 0 ? `, and ${counted(pending, 'request')} to collect` : ''}.`,
    `Nothing was sent. With --live it would use ${destination ?? 'a host that you have yet to name (--base-url)'}.`,
  ];
}

export function fullHeadline({ title, headline }: Conclusion): string {
  return `${title}. ${headline}`;
}

/** A run's reader, with the snapshot that served it where that alone tells it from another of `all`. */
export function readerWithSnapshot({ reader, servedModels }: Summary, all: readonly Summary[]): string {
  const hasTwin = all.some((other) => other.reader === reader && other.servedModels.join() !== servedModels.join());
  return hasTwin && servedModels.length > 0 ? servedModels.join(', ') : reader;
}

import { groupBy } from '../base/collections.js';
import { counted, dollars, duration, percent, whole } from '../base/display.js';
import { clipped } from '../base/text.js';
import { TEXT_ARM } from '../core/protocol.js';
import { type Coded, word } from './coded.js';

// Under this many characters, pxpipe imaged no history in most cases.
const SMALL_FOR_A_PROXY = 100_000;
const MOST_NAMED = 5;
const MOST_QUOTED_CHARS = 100;
const IGNORE_USAGE = '`gateway: { ignoreUsage: true }`';

interface InputPerCall {
  arm: string;
  billed: number;
  predicted: number;
}

/** `short` of an arm's `calls` were billed too little; `billed` and `least` are those of the first. */
interface ShortBills {
  arm: string;
  short: number;
  calls: number;
  billed: number;
  least: number;
  readWell: boolean;
}

function shortBills({ arm, short, calls, billed, least }: ShortBills): string {
  return `in ${arm}: ${short} of ${calls} calls were billed too little, such as ${whole(billed)} input tokens where at least ${whole(least)} were due.`;
}

function doubtOfBill(readWell: boolean): string {
  return readWell
    ? ` Yet the answers were good, so the bill may be at fault: correct the model's "billing", or set ${IGNORE_USAGE} if the server does not count.`
    : '';
}

function billedPerCall({ billed, predicted }: InputPerCall): string {
  return `billed ${whole(billed)} input tokens a call against ${whole(predicted)} predicted`;
}

/** Every note: its code, the facts that it takes, and its words. A note quotes no log or reply without excerpts. */
const NOTES = {
  agentCannotUse: ({ formats, hasProxy }: { formats: string[]; hasProxy: boolean }) =>
    `The agent of your logs (${formats.join(', ')}) ${hasProxy ? 'can be given pages only by pxpipe, and this run does not test them as pxpipe draws them' : 'works with neither packingFetch nor pxpipe, so it cannot use a profile'}.`,
  failedAtSize: ({ arm, chars }: { arm: string; chars: number[] }) =>
    `${arm} did not hold on cases of ${chars.map(whole).join(' or ')} characters, so the certificate does not cover histories of that size.`,
  smallCases: ({ testedChars, historyChars }: { testedChars: number; historyChars: number; tryChars: number }) =>
    `The certificate was tested on up to ${whole(testedChars)} characters, and your logs' histories run to about ${whole(historyChars)}.`,
  modelChanged: ({ models }: { models: string[] }) =>
    `The serving model changed during the run (${models.join(', ')}), so the arms cannot be compared. Pin a dated model id and start a new run.`,
  servedByAnother: ({ served, asked }: { served: string; asked: string }) =>
    `The provider says that ${served} served these calls, not ${asked}.`,
  modelReplaced: ({ was, now }: { was: string; now: string }) =>
    `The serving model has changed: ${was} served the certificate, and now ${now} does.`,
  billChanged: ({
    arm,
    was,
    now,
    savingsWas,
    savingsNow,
  }: {
    arm: string;
    was: number;
    now: number;
    savingsWas: number;
    savingsNow: number;
  }) =>
    `The bill for pages has changed: a call in ${arm} is billed ${whole(now)} input tokens, where the certificate's bills would give ${whole(was)}. If text is billed as before, ${savingsNow > 0 ? `it saves about ${percent(savingsNow)}` : 'it saves nothing'}, against ${percent(savingsWas)} then.`,
  flatBill: ({ billed }: { billed: number }) =>
    `Every call was billed ${whole(billed)} input tokens, whatever it held, so no billed figure here can be trusted. If the server cuts its input, raise its context size. If it does not count, start a new run with ${IGNORE_USAGE}.`,
  pagesNotDelivered: (bills: ShortBills) =>
    `Pages not delivered ${shortBills(bills)} Pages that are dropped or shrunk on the way say nothing about legibility. Check the gateway's image limits and the model's billing rule.${doubtOfBill(bills.readWell)}`,
  textNotDelivered: (bills: ShortBills) =>
    `Text not delivered ${shortBills(bills)} It looks as if a proxy imaged it, or the server cut it short.${bills.arm === TEXT_ARM ? ' Nothing can be compared with it.' : ''} Point --base-url past the proxy, or raise the server's context size.${doubtOfBill(bills.readWell)}`,
  costsMore: ({ arm, excess }: { arm: string; excess: number }) =>
    `${arm} saves input but costs ${percent(excess)} more than text in total, output included.`,
  losesMoney: ({ arm, lostUsd }: { arm: string; lostUsd: number }) =>
    `${arm} would have lost money on the sessions in your logs, about ${dollars(lostUsd)}, though it saves tokens on one request. Repacking breaks the cache, and agents reread what was packed.`,
  replayUnpriced: ({ model }: { model: string }) =>
    `No price is known for ${model}, so the sessions in your logs were not replayed. Add "price" to the protocol.`,
  maybeImaged: () =>
    'A logged session was already packed: its prompt shrinks with no compaction. No saving is claimed on it.',
  dearPages: (input: InputPerCall) => `${input.arm} was ${billedPerCall(input)}; trust the billed saving.`,
  cheapText: (input: InputPerCall) =>
    `The text arm was ${billedPerCall(input)}. If a proxy is in the way, check that it does not image or trim text.`,
  noTextBill: ({ hasTextArm }: { hasTextArm: boolean }) =>
    `Savings are predicted, because a billed saving needs the bill of the text arm too.${hasTextArm ? '' : ' Add "text" to the arms.'}`,
  noUsage: () =>
    'The server reported no usage, so savings are predicted, and whether the pages reached the model went unchecked.',
  tierNotPriced: ({ tiers, calls }: { tiers: string[]; calls: number }) =>
    `The service tier of ${counted(calls, 'call')} (${tiers.join(', ')}) is not priced. Costs and the cost limit count the standard price, or the "price" that you gave, so the real bill may differ.`,
  billingAssumed: ({ model, relative }: { model: string; relative: string }) =>
    `${model} is not known, so its billing rule and its host are assumed to be those of ${relative}. To settle it, run "pxrecall calibrate --model ${model}".`,
  overheadUnknown: () =>
    'The bills leave open how much of each call is overhead, so a billed saving may be off and a fault of delivery unseen. Add "none" to the arms to settle it.',
  summaryRejected: ({ status }: { status: string }) =>
    `A summary was ${status}, so it was rejected. Raise "maxOutputTokens", or name another summariser.`,
  callFailed: ({ reason, willRecur }: { reason: string; willRecur: boolean }) =>
    `The last call that did not get through: ${reason}${willRecur ? ' A resume will meet the same refusal, unless the server changes.' : ''}`,
  attemptsLost: ({
    attempts,
    timeouts,
    arms,
    usd,
    billedUsd,
  }: {
    attempts: number;
    timeouts: number;
    arms: string[];
    usd: number;
    billedUsd: number;
  }) => {
    const costs = [
      ...(billedUsd > 0 ? [`were billed ${dollars(billedUsd)}`] : []),
      ...(usd > 0 ? [`may have been billed up to ${dollars(usd)}${billedUsd > 0 ? ' more' : ''}`] : []),
    ];
    const how = timeouts === attempts ? 'timed out' : timeouts === 0 ? 'failed' : 'failed or timed out';
    return `${counted(attempts, 'attempt')} ${how} in ${arms.join(', ')}. Each arm's scores, latency and cost leave them out${costs.length > 0 ? `, though they ${costs.join(' and ')}` : ''}.`;
  },
  hostTimeouts: ({ attempts }: { attempts: number }) =>
    `The host was stalling or down during ${counted(attempts, 'timeout')}, so those pages were not marked as missed.`,
  partialDryRun: ({ measured, planned }: { measured: number; planned: number }) =>
    `This dry run measured only ${whole(measured)} of ${counted(planned, 'trial')}. Run it again to measure the rest.`,
  badFormat: ({ unparsed, answers, example }: { unparsed: number; answers: number; example?: string }) =>
    `${whole(unparsed)} of ${whole(answers)} answers could not be parsed, and count as misses.${example === undefined ? '' : ` One reply was: ${JSON.stringify(example)}`}`,
  answersNotInLog: ({ questions }: { questions: { id: string; text?: string }[] }) => {
    const named = questions
      .slice(0, MOST_NAMED)
      .map(({ id, text }) => (text ? `${id} (${JSON.stringify(clipped(text, MOST_QUOTED_CHARS))})` : id));
    const others = questions.slice(MOST_NAMED).map(({ id }) => id);
    return `The log does not hold the answer to ${[...named, ...others].join(', ')}: it is masked as a credential, written another way, or not there. Unless a model can work it out, every arm will miss it. Correct the answer, add the log's wording under "accept", or remove the question.`;
  },
  damage: ({ message }: { message: string }) => message,
  severalHosts: ({ hosts }: { hosts: string[] }) => `The calls went to more than one host: ${hosts.join(', ')}.`,
  oneShard: ({ missing }: { missing: string[] }) =>
    `This is part of a sweep. Missing shards: ${missing.join(', ')}. Join them with "pxrecall merge".`,
  shardsMissing: ({ missing }: { missing: string[] }) =>
    `Missing shards: ${missing.join(', ')}. Run or finish them, then merge again.`,
  sheetHeldAll: ({ arm, coverage }: { arm: string; coverage: number }) =>
    `${arm} also sent ${percent(coverage)} of the values asked for as text, so its score says little about reading pages.`,
  fallsBack: ({ arm }: { arm: string }) =>
    `${arm} freed under 25% of a case; a real agent would fall back to its summary there.`,
  timeouts: ({ arm, requests, timeoutsMs }: { arm: string; requests: number; timeoutsMs: number[] }) =>
    `${arm} ran out of time on ${counted(requests, 'request')}${timeoutsMs.length > 0 ? `, after ${timeoutsMs.map(duration).join(' or ')}` : ''}. Each is a miss for good; if the limit was too tight, start again with a longer --timeout and another --out.`,
  outputCap: ({ arm, probes }: { arm: string; probes: number }) =>
    `${arm} hit the output cap on ${counted(probes, 'question')}. Raise "maxOutputTokens" in the protocol, or lower --effort.`,
  casesOverlap: ({ questions }: { questions: number }) =>
    `The cases overlap, and hold only ${counted(questions, 'distinct question')}. The ranges speak for windows of these logs alone; for more, give longer logs.`,
  noLatency: () =>
    'Replies came later, from a batch or a packet, so they have no latency and latency gates do not apply.',
  proxyNotStarted: ({ arm }: { arm: string }) =>
    `The proxy ${arm} was not started, so its size is unknown and the estimate counts the whole text. --start-proxies runs its program and packs through it, and still asks no model.`,
  proxyImagedNothing: ({ arm, cases, chars, model }: { arm: string; cases: number; chars: number; model: string }) => {
    const [small, unserved] = [
      `cases of ${whole(chars)} characters are too small for it (raise --chars)`,
      `it does not serve ${model} (see its list of models)`,
    ];
    const [likely, other] = chars < SMALL_FOR_A_PROXY ? [small, unserved] : [unserved, small];
    return `The proxy ${arm} imaged nothing in ${counted(cases, 'case')}. Most likely ${likely}; or else ${other}.`;
  },
  proxyLeftText: ({ arm, share }: { arm: string; share: number }) =>
    `The proxy ${arm} left ${percent(share)} of the values asked for in their passages as plain text, so its score says little about its pages. Proxies image the older turns of long sessions: raise --chars.`,
  sizeUnknown: ({ arms }: { arms: string[] }) =>
    `A model does the compacting in ${arms.join(', ')}, so the size is known only in a live run; the estimate counts the whole text.`,
};

/** Something that a reader has to know before acting on a result. */
export type Note = Coded<typeof NOTES>;

/** These explain a figure and change no decision, so only the reports and `--verbose` show them. */
const BACKGROUND: ReadonlySet<Note['code']> = new Set([
  'attemptsLost',
  'hostTimeouts',
  'dearPages',
  'losesMoney',
  'noTextBill',
  'noLatency',
  'overheadUnknown',
  'partialDryRun',
  'replayUnpriced',
] as const);

/** The notes that could change a decision. One of each code comes before any second, so that two say the most. */
export function decisiveNotes(notes: readonly Note[]): string[] {
  const kinds = [...groupBy(notes, ({ code }) => (BACKGROUND.has(code) ? undefined : code)).values()];
  return [...kinds.flatMap((same) => same.slice(0, 1)), ...kinds.flatMap((same) => same.slice(1))].map(wordNote);
}

export function wordNote(note: Note): string {
  return word(NOTES, note);
}

export function noteWithoutExcerpts(note: Note): Note {
  if (note.code === 'answersNotInLog') return { ...note, questions: note.questions.map(({ id }) => ({ id })) };
  return note.code === 'badFormat' ? { ...note, example: undefined } : note;
}

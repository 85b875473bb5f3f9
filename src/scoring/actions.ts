import { isControl, type MomentCounts, TEXT_ARM } from '../core/protocol.js';
import type { Extra, ExtraActions, ScoredArm } from '../core/results/arm-summary.js';
import { type RunReplay, savingOf } from '../core/results/replay.js';
import { ACTIONS, type Action } from '../core/task.js';
import type { Reason } from '../wording/reasons.js';
import type { ScoredTrial } from './scored-trials.js';
import { pairedDifference } from './stats/paired.js';

/** An arm passes when its range rules out losing more edits than this in 100 moments. */
export const MOST_LOST_EDITS = 15;

/** With fewer edits that apply as text, there is too little for an arm to lose. */
const LEAST_TEXT_EDITS = 0.25;

interface Act {
  action: Action;
  /** It asked for pages again as text, which takes a request too. */
  refetched: boolean;
}

const BEST_FIRST: readonly Action[] = ['applies', 'other', 'rereads', 'fails'];

/** An arm's answered moments. One that pooled runs share counts once, by its worst answer, for text as for any arm. */
function actsOf(trials: readonly ScoredTrial[], arm: string): Map<string, Act> {
  const acts = new Map<string, Act>();
  for (const { source, probes, exchanges } of trials.filter((trial) => trial.arm === arm)) {
    const { action, expected } = probes[0] ?? {};
    const refetched = exchanges.some(({ rounds }) => rounds.length > 1);
    const moment = source.transcriptHash + expected;
    if (action === undefined) continue;
    const before = acts.get(moment) ?? { action, refetched };
    const worst = BEST_FIRST.indexOf(action) > BEST_FIRST.indexOf(before.action) ? action : before.action;
    acts.set(moment, { action: worst, refetched: refetched || before.refetched });
  }
  return acts;
}

function compare(own: Map<string, Act>, text: Map<string, Act>, counts: MomentCounts | undefined): ExtraActions | null {
  const pairs = [...own].flatMap(([moment, act]) => {
    const asText = text.get(moment);
    return asText ? [[act, asText] as const] : [];
  });
  if (pairs.length === 0) return null;
  const extra = (happens: (act: Act) => boolean, scale = 100): Extra => {
    const { mean, low, high } = pairedDifference(pairs.map(([act, asText]) => [happens(act), happens(asText)]));
    return { mean: scale * mean, low: scale * low, high: scale * high };
  };
  const takesRequest = ({ action, refetched }: Act): boolean => refetched || action === 'rereads' || action === 'fails';
  return {
    moments: pairs.length,
    rereads: extra(({ action }) => action === 'rereads'),
    fails: extra(({ action }) => action === 'fails'),
    lost: extra(({ action }) => action !== 'applies'),
    requests: counts ? extra(takesRequest, (100 * counts.found) / counts.packedRequests) : null,
  };
}

interface Context {
  controlFailed: boolean;
  breakEven: number | null | undefined;
}

function judge(arm: ScoredArm, { controlFailed, breakEven }: Context): Pick<ScoredArm, 'verdict' | 'reasonCodes'> {
  const open = (...reasonCodes: Reason[]): ReturnType<typeof judge> => ({ verdict: 'inconclusive', reasonCodes });
  if (arm.delivery.length > 0) return open(...arm.delivery.map((code) => ({ code })));
  if (!arm.extra) return open({ code: 'unfinished' });
  const { rereads, fails, lost, requests } = arm.extra;
  const faults: Reason[] = [];
  if (rereads.low > 0) faults.push({ code: 'moreRereads' });
  if (fails.low > 0) faults.push({ code: 'moreFailedEdits' });
  if (lost.low > 0 && faults.length === 0) faults.push({ code: 'fewerEdits' });
  if ((arm.savings ?? 0) <= 0) faults.push({ code: 'noSaving' });
  if (faults.length > 0) return { verdict: 'fail', reasonCodes: faults };
  if (controlFailed) return open({ code: 'controlFailed' });
  if (requests && breakEven && requests.mean >= breakEven) {
    return {
      verdict: requests.low >= breakEven ? 'fail' : 'inconclusive',
      reasonCodes: [{ code: 'rereadsEraseSaving' }],
    };
  }
  return lost.high > MOST_LOST_EDITS ? open({ code: 'tooFewMoments' }) : { verdict: 'pass', reasonCodes: [] };
}

/** The arms of a `next` run, each judged by how its actions differ from those of text at the same moments. */
export function judgeActions(
  arms: readonly ScoredArm[],
  trials: readonly ScoredTrial[],
  { live, counts, replay }: { live: boolean; counts?: MomentCounts; replay?: RunReplay },
): { arms: ScoredArm[]; controlFailed: boolean } {
  const count = (acts: Map<string, Act>, wanted: Action): number =>
    [...acts.values()].filter(({ action }) => action === wanted).length;
  const text = actsOf(trials, TEXT_ARM);
  const isTextScored = arms.some(({ arm, rates }) => arm === TEXT_ARM && rates);
  const controlFailed = isTextScored && count(text, 'applies') < LEAST_TEXT_EDITS * text.size;
  const judged = arms.map((summary): ScoredArm => {
    const { arm, rates } = summary;
    const acts = actsOf(trials, arm);
    const scored = {
      ...summary,
      // A reread is no failure to recall.
      rates: rates && { ...rates, recall: null },
      actions: Object.fromEntries(ACTIONS.map((action) => [action, count(acts, action)])) as Record<Action, number>,
      extra: arm !== TEXT_ARM && rates && isTextScored ? compare(acts, text, counts) : null,
    };
    const breakEven = savingOf(replay?.arms ?? [], arm)?.breakEvenRereads;
    return live && !isControl(arm) ? { ...scored, ...judge(scored, { controlFailed, breakEven }) } : scored;
  });
  return { arms: judged, controlFailed };
}

import { counted, dollars, shellCommand, someOf } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import { savingRange } from '../../core/replay.js';
import { PRUNE_EXPLAINED } from '../../report/replay.js';
import { outcome, shares } from '../../wording/replay.js';
import { type CostFigures, type CostSummary, leadingArm, prunes } from '../summary.js';

type CostConclusion = CostSummary['conclusion'];

/** A model with a known price and image billing, for the commands that need one. */
const EXAMPLE_MODEL = 'claude-sonnet-4-5';
/** A smaller gap to the stated dollars is rounding. */
const VISIBLE_GAP_USD = 0.0001;

/** The later of the points from which an arm pays on the two grids. */
export function paysFrom({ arms }: CostFigures, arm: string): number | undefined {
  const points = arms.flatMap((one) => (one.arm === arm && one.paysFrom) || []);
  return points.length > 0 ? Math.max(...points) : undefined;
}

function spending({ total, sessions, repricedAs }: CostFigures, usd: number): string {
  const billed = sessions.filter(({ requests }) => requests > 0);
  const what = `${counted(total.requests, 'request')} in ${counted(billed.length, 'session')}`;
  const amount = `${total.atLeast ? 'at least ' : ''}${dollars(usd)}`;
  return repricedAs === null ? `${what} cost ${amount}` : `${what} would have cost ${amount} on ${repricedAs}`;
}

/** A path that starts with a hyphen would be taken for a flag. */
function argument(path: string): string {
  return /^-./.test(path) ? `./${path}` : path;
}

function repriceStep({ paths }: CostFigures): Pick<CostConclusion, 'next' | 'command'> {
  return {
    next: ['Price the same tokens as those of a known model:'],
    command: shellCommand(['pxrecall', 'cost', ...paths.map(argument), '--model', EXAMPLE_MODEL]),
  };
}

function withoutUsage({ sessions }: CostFigures): CostConclusion {
  const logs = sessions.flatMap(({ files }) => files);
  return {
    title: 'No usage is recorded',
    tone: 'open',
    headline: `No usage is recorded in ${someOf(logs)}, so the cost is unknown and nothing can be replayed.`,
    basis: [
      'Claude Code, Codex, pi and Gemini CLI log the tokens that each request was billed. A saved chat or an edited log may not hold them.',
    ],
    next: ['See what each way of packing this text saves on a single request, which needs no usage:'],
    command: shellCommand(['pxrecall', 'sweep', '--transcript', argument(logs[0] ?? '')]),
  };
}

function withoutPrice(figures: CostFigures): CostConclusion {
  const { requests, models } = figures.total;
  return {
    title: 'No price is known',
    tone: 'open',
    headline: `No price is known for ${someOf(models.map(({ model }) => model))}, so the cost of ${counted(requests, 'request')} is unknown and nothing can be replayed.`,
    basis: ['To give a price, describe the model in a protocol file and add --protocol FILE.'],
    ...repriceStep(figures),
  };
}

/** The answer when there is no arm to test. */
function withoutBest(figures: CostFigures, usd: number): CostConclusion {
  const spent = spending(figures, usd);
  const keeping = figures.arms.filter(({ arm }) => !prunes(arm));
  const leader = leadingArm(keeping.length > 0 ? keeping : figures.arms);
  const title = `${figures.total.atLeast ? 'At least ' : ''}${dollars(usd)} spent`;
  if (leader === undefined) {
    const headline = `${spent}, but no arm that can be recommended could be replayed on them.`;
    return { title, tone: 'open', headline, basis: ['Dollars are list prices.'], ...repriceStep(figures) };
  }
  const { arm, range, meanUsd } = leader;
  if (meanUsd > 0) {
    return {
      title,
      tone: 'open',
      headline: `${spent}, and ${arm} would have ${outcome(range)}. ${PRUNE_EXPLAINED}`,
      basis: assumptions(figures),
      next: ['Leave out --arms, to see what the arms that keep the history would have saved.'],
    };
  }
  const isIdle = range.low.usd === 0 && range.high.usd === 0;
  const reason = isIdle
    ? 'no session is long enough, since repacking starts at the eighth request'
    : `the arm that did best, ${arm}, would have ${outcome(range)}`;
  return {
    title: 'Packing does not pay',
    tone: 'bad',
    headline: `${spent}, and packing does not pay on them: ${reason}.`,
    basis: assumptions(figures),
    next: ['Keep sending text.'],
  };
}

function assumptions({ repricedAs }: CostFigures): string[] {
  return [
    'This is an estimate at list prices. It assumes that the agent would act the same, write as much, reread nothing and compact at the same points.',
    ...(repricedAs === null
      ? []
      : [
          `Repricing assumes that ${repricedAs} would count the same tokens, and cache the same ones, as the logged models did.`,
        ]),
  ];
}

/** The answer, what it assumes, and the command to run next. `protocol` is the file that the user named. */
export function concludeCost(figures: CostFigures, protocol?: string): CostConclusion {
  const { total, best, arms } = figures;
  if (total.models.length === 0) return withoutUsage(figures);
  if (total.usd === null) return withoutPrice(figures);
  const range = best && savingRange(arms, best.arm);
  if (!best || !range) return withoutBest(figures, total.usd);
  const { arm, model, log } = best;
  const share = `${shares(range)} of the ${dollars(total.inputUsd ?? 0)} for input`;
  const from = paysFrom(figures, arm);
  const length = from ? `; it pays once a session runs about ${counted(from, 'request')} without compacting` : '';
  const certify = [
    'certify',
    ...(protocol ? [argument(protocol)] : []),
    '--arms',
    arm,
    '--model',
    model,
    '--transcript',
    argument(log),
  ];
  return {
    title: `${arm} would have ${outcome(range)}`,
    tone: range.low.usd > 0 ? 'good' : 'open',
    headline: `${spending(figures, total.usd)}, and the best arm, ${arm}, would have ${outcome(range)} (${share})${length}.`,
    basis: [
      `An arm is a way to send old history: ${arm} sends it as images of text. The range covers two schedules for doing so, the grids.`,
      ...assumptions(figures),
      'A saving says nothing of safety: the model may misread or miss what was packed.',
    ],
    next: [`Test what ${model} still recalls with ${arm}. This prices the test, and adding --live runs it:`],
    command: shellCommand(['pxrecall', ...certify]),
  };
}

/** What the figures leave out or may get wrong, the gravest first. */
export function costNotes({ sessions, total, gaps }: CostFigures): string[] {
  const unpriced = total.models.filter(({ usd }) => usd === null);
  const unbilled = sessions
    .filter(({ missing, format }) => missing.usage > 0 || format === 'text')
    .flatMap(({ files }) => files);
  const lacking = total.missing.usage > 0 ? ` for ${counted(total.missing.usage, 'request')}` : '';
  const partlyPriced = sumBy(total.models, ({ usd, missing }) => (usd === null ? 0 : missing.price));
  const unknown = gaps.unpricedTiers.length > 0 ? `The service tier ${someOf(gaps.unpricedTiers)}` : 'A web search';
  const gap = total.statedGapUsd ?? 0;
  const notes = [
    gaps.maybeImaged.length > 0 &&
      `${someOf(gaps.maybeImaged)} may have been recorded behind an imaging proxy: the prompt shrinks with no compaction, as it also does after a rewind. If so, the history was already imaged, and the saving on it is not real.`,
    total.usd !== null &&
      unpriced.length > 0 &&
      `No price is known for ${someOf(unpriced.map(({ model }) => model))}, so the dollars leave out ${counted(
        total.missing.price - partlyPriced,
        'request',
      )}. Describe the model in a protocol file and add --protocol FILE, or reprice with --model.`,
    gaps.unknownImageBilling.length > 0 &&
      `What images cost on ${someOf(gaps.unknownImageBilling)} is unknown, so the arms that draw pages leave those requests as billed. Describe the model in a protocol file and add --protocol FILE, or reprice with --model.`,
    gaps.assumedImageBilling.length > 0 &&
      `What images cost on ${someOf(gaps.assumedImageBilling)} is assumed from the nearest known model. "pxrecall calibrate" measures it.`,
    total.requests > 0 &&
      unbilled.length > 0 &&
      `No usage is recorded${lacking} in ${someOf(unbilled)}, so that cost is unknown and not in the total.`,
    partlyPriced > 0 &&
      `${unknown} has no known price, so the dollars count ${counted(partlyPriced, 'request')} at the standard price of tokens alone.`,
    Math.abs(gap) >= VISIBLE_GAP_USD &&
      `The logs that state dollars state ${dollars(Math.abs(gap))} ${gap > 0 ? 'more' : 'less'} than their requests come to at list prices. A log's total can cover calls that it has no record of, and its prices can differ.`,
  ];
  return notes.filter((note) => note !== false);
}

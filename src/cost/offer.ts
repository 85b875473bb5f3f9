import { packObstacle } from '../arms/deployable.js';
import { groupBy, memoised } from '../base/collections.js';
import { sumBy } from '../base/numbers.js';
import { DEFAULTS } from '../config/options/defaults.js';
import { parseSize } from '../core/client.js';
import type { Model } from '../core/model.js';
import type { Options } from '../core/options.js';
import { CLOSED_FORMATS, PROXIED_FORMATS } from '../core/protocol.js';
import { costOf } from '../models/prices.js';
import { shippedPage } from '../pxpipe/models.js';
import { testedPage } from '../pxpipe/page.js';
import { CallCost } from '../run/spend/call-cost.js';
import { type Charge, type ReplayModel, savedOn } from './bill/charge.js';
import type { CostFigures, Offer } from './summary.js';
import type { TalliedSession } from './tally.js';

/** A `certify` of one arm with the default limits, as its dry run predicts it. A test holds the two together. */
const USUAL_TEST = { calls: 108, answers: 44, input: { total: 1600, image: 1300, prompt: 900 } };

const WEEK_DAYS = 7;
const MONTH_DAYS = 30;

/** Whether the agent that made a request could have sent it with this arm. */
export type CanDeploy = (arm: string, charge: Charge) => boolean;

export function targetFor({ format }: { format: string }): Offer['target'] {
  return PROXIED_FORMATS.includes(format) ? 'pxpipe' : 'pack';
}

export function deployability({ page, pageChars }: Options): CanDeploy {
  const armsFor = memoised(({ described: model, arms }: ReplayModel): Record<Offer['target'], string[]> => {
    if (!model) return { pxpipe: [], pack: [] };
    const run = { model, page: page ? parseSize(page) : shippedPage(model), pageChars };
    const parsed = [...arms].flatMap(([name, { parsed }]) => (parsed ? { name, parsed } : []));
    return {
      pxpipe: parsed.filter((arm) => typeof testedPage(arm.parsed, run) !== 'string').map(({ name }) => name),
      pack: parsed.filter((arm) => model.client !== 'chat' && !packObstacle(arm.parsed)).map(({ name }) => name),
    };
  });
  return (arm, charge) =>
    !CLOSED_FORMATS.includes(charge.format) && armsFor(charge.model)[targetFor(charge)].includes(arm);
}

function priceTest(model: Model): number {
  const call = new CallCost({
    ...model,
    costOf: (usage) => costOf(model, usage),
    maxOutputTokens: DEFAULTS.maxOutputTokens,
    uncapped: model.capsReasoning ? undefined : {},
  });
  const { calls, answers, input } = USUAL_TEST;
  return calls * call.estimate(input, answers).typical;
}

/** The arm that does best on the grid where it can be deployed, even if it loses. */
export function leadingOffer(
  sessions: readonly TalliedSession[],
  { arms, period, rereads }: Pick<CostFigures, 'arms' | 'period' | 'rereads'>,
  canDeploy: CanDeploy,
): Offer | undefined {
  const [leader] = arms
    .flatMap(({ arm, policy, deployable }, scenario) =>
      policy === 'grid' && deployable ? { arm, scenario, savedUsd: deployable.savedUsd ?? 0 } : [],
    )
    .sort((a, b) => b.savedUsd - a.savedUsd);
  if (leader === undefined) return undefined;
  const { arm, scenario, savedUsd } = leader;
  const saved = (charges: Charge[]): number => sumBy(charges, (charge) => savedOn(charge, scenario, rereads) || 0);
  const savedMost = (groups: Charge[][]): Charge[] =>
    groups.map((group) => ({ group, usd: saved(group) })).sort((a, b) => b.usd - a.usd)[0]?.group ?? [];
  const bySession = sessions.map(({ charges }) => charges.filter((charge) => canDeploy(arm, charge)));
  const [charge] = savedMost([...groupBy(bySession.flat(), ({ model, file }) => `${model.id}\n${file}`).values()]);
  if (!charge?.model.described) return undefined;
  return {
    arm,
    model: charge.model.id,
    log: charge.file,
    target: targetFor(charge),
    savedUsd,
    monthlyUsd: period && period.days >= WEEK_DAYS ? (savedUsd * MONTH_DAYS) / period.days : null,
    topSessionShare: savedUsd > 0 ? Math.min(1, saved(savedMost(bySession)) / savedUsd) : 0,
    testUsd: priceTest(charge.model.described),
  };
}

import { parseArmName } from '../arms/names.js';
import { memoised } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import { type ArmSet, armSetFor, fontLibraryFor } from '../config/arms.js';
import { chooseModel } from '../config/endpoints.js';
import { DEFAULTS } from '../config/options/defaults.js';
import type { Model, ModelDescription } from '../core/model.js';
import { nameOf, type Options } from '../core/options.js';
import type { RunReplay } from '../core/results/replay.js';
import { resolveModel } from '../models/models.js';
import { parseModelName } from '../models/names.js';
import { matchFamily } from '../models/relatives.js';
import { priceListOf } from '../models/tariffs.js';
import { countTokens } from '../models/text-tokens.js';
import type { Setup } from '../run/setup.js';
import type { ReplayModel } from './bill/charge.js';
import { canReplay } from './replay/packing.js';
import { Tally } from './tally.js';
import { runReplay } from './totals.js';

const REPLAYED_ARMS = ['5x8+reflow', 'focus-7', '9x12+reflow', 'prune'];
const UNNAMED_MODEL = 'an unnamed model';

function replayModel(
  model: Model,
  { arms, page, imageTokens }: Pick<Setup, 'arms' | 'imageTokens'> & Pick<ArmSet, 'page'>,
  { factsheetTokens }: Pick<Options, 'factsheetTokens'>,
): ReplayModel {
  return {
    id: model.id,
    described: model,
    prices: priceListOf(model),
    arms,
    pages: { page, imageTokens, countTokens, factsheetTokens },
  };
}

/** A logged model that we cannot draw pages for may still be on a vendor's price list. */
async function unlistedModel(id: string, arms: readonly string[], options: Options): Promise<ReplayModel> {
  const standIn = resolveModel(DEFAULTS.model);
  return { id, prices: priceListOf({ id }, true), arms: (await armSetFor(arms, options, standIn)).arms };
}

/**
 * A tally for `cost`. The models that the protocol describes stand for the logged ones of the same name. With `model`,
 * every request is priced as that one's.
 */
export async function openTally(
  options: Options,
  { model, since }: { model?: string | ModelDescription; since?: number },
): Promise<Tally> {
  const arms = (options.arms ?? REPLAYED_ARMS).map(nameOf);
  const { rereads = DEFAULTS.rereads } = options;
  const fonts = fontLibraryFor(options);
  const refused = arms.find((arm) => options.proxies?.[arm] || !canReplay(parseArmName(arm, fonts)));
  if (refused !== undefined) {
    throw new InputError(
      `The arm "${refused}" cannot be replayed. Name arms that draw pages, such as 5x8+reflow, or prune.`,
    );
  }
  const open = async (choice: string | ModelDescription, price?: Model['price']): Promise<ReplayModel> => {
    const chosen = chooseModel(choice, price).model;
    return replayModel(chosen, await armSetFor(arms, options, chosen), options);
  };
  if (model !== undefined) {
    const repriced = await open(options.model ?? model, options.price);
    return new Tally({ arms, since, rereads, isRepriced: true, modelFor: async () => repriced });
  }
  const described = [options.model ?? [], options.models ?? []]
    .flat()
    .map((one) => (typeof one === 'string' ? { id: one } : one));
  const openLogged = memoised((id: string): Promise<ReplayModel> => {
    const own = described.find((one) => parseModelName(one.id).canonical === parseModelName(id).canonical);
    if (own) return open({ ...own, id }, options.price);
    return matchFamily(id) ? open(id) : unlistedModel(id, arms, options);
  });
  return new Tally({ arms, since, rereads, isRepriced: false, modelFor: (id = UNNAMED_MODEL) => openLogged(id) });
}

/** Replays a run's logs through its arms, at the prices of its model. Nothing when there is no usage or no such arm. */
export async function replayRun(setup: Setup): Promise<RunReplay | undefined> {
  const { logs, rereads } = setup.billed;
  const arms = [...setup.arms.values()].filter(({ parsed }) => canReplay(parsed)).map(({ name }) => name);
  const hasUsage = logs.some(({ requests }) => requests.some(({ kind }) => kind !== 'missing'));
  if (!hasUsage || arms.length === 0) return undefined;
  const model = replayModel(
    setup.billed.model,
    { ...setup, page: setup.manifest.protocol.page },
    setup.manifest.protocol,
  );
  const tally = new Tally({ arms, rereads, isRepriced: true, modelFor: async () => model });
  for (const log of logs) await tally.add(log);
  return runReplay(tally);
}

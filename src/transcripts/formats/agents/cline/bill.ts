import { asNumber, asObject, asString, type JsonObject } from '../../../json.js';
import { type LoggedMessage, sideRequest, summaryMessage } from '../../../message.js';
import { nameSet } from '../../../skips.js';
import { count, usageBesideCache, usageIncludingCache } from '../../../usage.js';
import { countsAsOpenai } from './metrics.js';
import { detailsOf, kindOf } from './screen.js';

/** The totals of requests that were taken back, and of sub-agents. */
const SUMS = nameSet('deleted_api_reqs api_req_deleted subagent_usage');

/** An entry of the screen that cost something. */
interface PaidEntry {
  entry: JsonObject;
  details: JsonObject;
  model: JsonObject;
}

/** A message with no text for each request on a task's screen. `models` are the changes in its `task_metadata.json`. */
export function readBill(screen: readonly JsonObject[], models: readonly JsonObject[]): LoggedMessage[] {
  const paid = paidEntriesIn(screen, models);
  const providerOf = ({ details, model }: PaidEntry): unknown => details.apiProtocol ?? model.providerId;
  const leavesOutCache = ({ details }: PaidEntry): boolean =>
    count(details.tokensIn) < count(details.cacheReads) + count(details.cacheWrites);
  const besideCache = new Set(paid.filter(leavesOutCache).map(providerOf));
  return paid.flatMap((each) => {
    const { entry, details, model } = each;
    const request = { model: model.modelId, time: entry.ts, statedUsd: details.cost };
    // Roo has only the dollars of a summary.
    if (entry.contextCondense) return [sideRequest(request), summaryMessage('')];
    // Roo, which names the protocol, includes cached tokens in every count. Its older releases did only for OpenAI.
    const mayInclude = details.apiProtocol !== undefined || countsAsOpenai(model);
    const readUsage = mayInclude && !besideCache.has(providerOf(each)) ? usageIncludingCache : usageBesideCache;
    const { tokensIn: input, cacheReads: cacheRead, cacheWrites: cacheWrite, tokensOut: output } = details;
    const billed = { ...request, usage: readUsage({ input, cacheRead, cacheWrite, output }) };
    return SUMS.has(kindOf(entry)) ? sideRequest({ ...billed, isSum: true }) : { blocks: [], request: billed };
  });
}

function paidEntriesIn(screen: readonly JsonObject[], models: readonly JsonObject[]): PaidEntry[] {
  const paid: PaidEntry[] = [];
  for (const entry of screen) {
    const kind = kindOf(entry);
    const last = paid.at(-1);
    // The first releases logged the counts apart from the request.
    if (kind === 'api_req_finished' && last) last.details = { ...last.details, ...detailsOf(entry) };
    if (kind !== 'api_req_started' && !SUMS.has(kind) && !entry.contextCondense) continue;
    const change = models.findLast(({ ts }) => asNumber(ts) <= asNumber(entry.ts)) ?? models[0];
    const model = { modelId: change?.model_id, providerId: change?.model_provider_id, ...asObject(entry.modelInfo) };
    paid.push({ entry, details: asObject(entry.contextCondense ?? detailsOf(entry)), model });
  }
  return paid;
}

/** The dialogue with the bill's requests and summaries in place of its own. */
export function withBill(dialogue: readonly LoggedMessage[], bill: readonly LoggedMessage[]): LoggedMessage[] {
  const billed: LoggedMessage[] = [];
  let next = 0;
  let model: unknown;
  const takeUpTo = (end: number): void => {
    for (const { request, ...message } of bill.slice(next, end)) {
      model = request?.model ?? model;
      billed.push({ ...message, request: request && { ...request, model } });
    }
    next = end;
  };
  for (const { request, isSummary, ...message } of dialogue) {
    model = request?.model ?? namedModel(message) ?? model;
    const own = request ? requestFor(bill, next, asNumber(request.time)) : undefined;
    if (own !== undefined) takeUpTo(own + 1);
    // With its reply, a request that has no counts is known to lack them, and not to have failed.
    billed.push({ ...message, request: own === undefined ? undefined : billed.pop()?.request });
  }
  takeUpTo(bill.length);
  return billed;
}

/** Failed requests have no reply, so a reply is to the last request before its time. With no time, it is to the next. */
function requestFor(bill: readonly LoggedMessage[], next: number, time: number): number | undefined {
  let found: number | undefined;
  for (let index = next; index < bill.length; index++) {
    const { request, thread } = bill[index] ?? {};
    if (time > 0 ? asNumber(request?.time) > time : found !== undefined) break;
    if (request && thread === undefined) found = index;
  }
  return found;
}

/** Roo names the model only to the model itself, among the details at the end of each prompt. */
function namedModel({ from, blocks }: LoggedMessage): string | undefined {
  const text = from === 'user' ? asString(asObject(blocks.at(-1)?.content).text) : '';
  return text.startsWith('<environment_details>') ? /<model>([^<>\s]+)<\/model>/.exec(text)?.[1] : undefined;
}

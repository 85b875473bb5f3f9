import { groupBy } from '../../../base/collections.js';
import { sum, sumBy } from '../../../base/numbers.js';
import { anthropicUsage, isFreeRefusal } from '../../../core/usage/bodies.js';
import { amount, passesOf, type Usage, uncachedTokens } from '../../../core/usage/usage.js';
import { asObject, asObjects, asString, type JsonObject } from '../../json.js';
import { type LoggedMessage, sideRequest } from '../../message.js';
import { textLength } from '../../skips.js';
import { count, evenShare, OPENING_OUTPUT, type RequestFields, usageBesideCache } from '../../usage.js';

/** The model of a message that Claude Code wrote by itself, such as the notice of an error. */
const NO_MODEL = '<synthetic>';
/** In characters: a reply that no tokenizer fits into the count that a stream opens with. */
const LONGER_THAN_OPENING = 200;

/**
 * Whether a record goes on with the reply whose id it has, since a gateway can give every reply the same one. Tool
 * results can come between the records of a reply, and then `isNext` is false.
 */
export function isSameReply(earlier: readonly JsonObject[], record: JsonObject, isNext: boolean): boolean {
  const last = earlier.at(-1) ?? {};
  if (last.requestId !== record.requestId && last.requestId && record.requestId) return false;
  const [before, now] = [anthropicUsage(last.message), anthropicUsage(record.message)];
  if (!before || !now || before.input === now.input) return true;
  // The count of the prompt also changes when a reply ends, if the provider ran a tool or a gateway had guessed it.
  const signs = [isNext, Boolean(record.requestId), asObject(last.message).stop_reason === null];
  return signs.filter(Boolean).length >= 2;
}

/** A reply's request. Its last record has the final counts. */
export function readRequest(records: readonly JsonObject[]): RequestFields {
  const [first = {}] = records;
  const last = records.findLast(({ message }) => anthropicUsage(message)) ?? records.at(-1) ?? {};
  const content: JsonObject[] = [];
  for (const { message } of records) for (const block of asObjects(asObject(message).content)) content.push(block);
  const body: JsonObject = { ...asObject(last.message), content };
  const usage = anthropicUsage(body);
  return {
    id: body.id ?? last.requestId,
    // The server cleared old results from this prompt.
    followsTrim: asObjects(asObject(body.context_management).applied_edits).length > 0,
    model: body.model,
    time: first.timestamp,
    usage,
    isUnfinished:
      body.stop_reason === null &&
      (usage?.output ?? Infinity) <= OPENING_OUTPUT &&
      textLength(content) > LONGER_THAN_OPENING,
    statedUsd: last.costUSD,
    // A nested copy that has no usage leaves that to the sub-agent's own file.
    isFree: usage ? isFreeRefusal(body) : body.model === NO_MODEL || Boolean(last.isApiErrorMessage ?? last.isNested),
  };
}

/** What the log's totals add to its replies: the requests that only they cover, and the dollars that they state. */
export function readTotals(
  records: readonly JsonObject[],
  messages: ReadonlyMap<JsonObject, LoggedMessage>,
): { unlisted: LoggedMessage[]; statedUsd?: number } {
  // A session states a running total, so its last one counts.
  const stated = new Map<unknown, number>();
  const results = new Map<string, JsonObject>();
  const compactions: LoggedMessage[] = [];
  let usages: Usage[] = [];
  for (const record of records) {
    const { type, uuid: id, timestamp: time } = record;
    const session = record.sessionId ?? record.session_id;
    const message = messages.get(record);
    if (message?.request?.usage && !message.thread) usages.push(message.request.usage);
    // Claude Code does not log the request that writes a summary.
    if (record.subtype === 'compact_boundary') compactions.push({ ...sideRequest({ id, time }), session });
    if (type !== 'result' && type !== 'cost-state') continue;
    const usd = amount(record.total_cost_usd ?? record.totalCostUSD);
    if (usd !== undefined) stated.set(session, usd);
    if (type !== 'result') continue;
    shareOutput(count(asObject(record.usage).output_tokens), usages);
    usages = [];
    if (record.modelUsage) results.set(asString(session), record);
  }
  const bySession = groupBy(results.size > 0 ? messages.values() : [], ({ session }) => asString(session));
  const rests = [...results].flatMap(([session, result]) => readRests(result, bySession.get(session) ?? []));
  return {
    unlisted: [...rests, ...compactions.filter(({ session }) => !results.has(asString(session)))],
    statedUsd: stated.size > 0 ? sum([...stated.values()]) : undefined,
  };
}

/** The stream logs a request before its output is known, so the total is shared evenly among the requests. */
function shareOutput(total: number, usages: readonly Usage[]): void {
  const logged = sumBy(
    usages,
    (usage) => usage.output + sumBy(passesOf(usage), (pass) => (pass.model ? 0 : pass.output)),
  );
  for (const [index, usage] of usages.entries()) {
    usage.output += evenShare(Math.max(total - logged, 0), usages.length, index);
  }
}

/** What a result's totals by model hold beyond the stream's requests, such as those of agents in the background. */
function readRests(result: JsonObject, messages: readonly LoggedMessage[]): LoggedMessage[] {
  const plain = (model: unknown): string => asString(model).replace(/(?:-\d{8})?(?:\[\w+\])?$/, '');
  const requests = messages.flatMap(({ request }) => (request?.usage ? { ...request, usage: request.usage } : []));
  const logged = requests.flatMap(({ model, usage }) => [
    { ...usage, model },
    ...passesOf(usage).map((pass) => ({ model, ...pass })),
  ]);
  const totals = groupBy(Object.entries(asObject(result.modelUsage)), ([model, total]) =>
    plain(asObject(total).canonicalModel ?? model),
  );
  // Where a gateway renames models, the totals cannot be told from the requests, and would count them again.
  if (logged.some(({ model }) => !totals.has(plain(model)))) return [];
  return [...totals].map(([model, entries]) => {
    const own = logged.filter((one) => plain(one.model) === model);
    const rest = (field: string, ofUsage: (usage: Usage) => number): number =>
      Math.max(0, sumBy(entries, ([, total]) => count(asObject(total)[field])) - sumBy(own, ofUsage));
    const usage = usageBesideCache({
      input: rest('inputTokens', uncachedTokens),
      cacheRead: rest('cacheReadInputTokens', ({ cacheRead }) => cacheRead),
      cacheWrite: rest('cacheCreationInputTokens', ({ cacheWrite }) => cacheWrite),
      output: rest('outputTokens', ({ output }) => output),
    });
    usage.searches = rest('webSearchRequests', ({ searches = 0 }) => searches);
    const request = { model: own[0]?.model ?? model, time: requests.at(-1)?.time, usage, isSum: true };
    return { ...sideRequest(request), session: result.session_id };
  });
}

import type { Usage } from '../../../core/usage/usage.js';
import { asObject, asString, type JsonObject } from '../../json.js';
import { count, type RequestFields, usageBesideCache, usageIncludingCache } from '../../usage.js';

/** Each integration names the kinds of token in its own way. A name is of the first kind that it matches. */
const KINDS = [
  ['total', /total/i],
  ['searches', /search_(?:requests|calls)/i],
  ['cacheWrite1h', /(?:creat|write|ephemeral).*1h/i],
  ['cacheWrite5m', /(?:creat|write|ephemeral).*5m/i],
  ['cacheWrite', /cache.*(?:creat|write)/i],
  ['cacheRead', /cache(?!.*miss)/i],
  ['reasoning', /reasoning|thought/i],
  ['output', /output|completion|candidates/i],
  ['input', /input|prompt/i],
] as const;

/** In milliseconds. An export to blob storage writes UTC with a space and no zone. */
export function startOf({ startTime, start_time }: JsonObject): number {
  return Date.parse(asString(startTime ?? start_time).replace(/ ([\d:.]+)$/, 'T$1Z')) || 0;
}

export function readRequest(observation: JsonObject): RequestFields {
  const { id, model, providedModelName, provided_model_name, totalCost, calculatedTotalCost, total_cost } = observation;
  const costs = asObject(observation.costDetails ?? observation.cost_details);
  return {
    id,
    model: model ?? providedModelName ?? provided_model_name,
    time: startOf(observation),
    usage: readUsage(observation),
    // Langfuse states 0 for a model whose price it does not know.
    statedUsd: totalCost || calculatedTotalCost || total_cost || costs.total || undefined,
  };
}

function readUsage({ usageDetails, usage_details, usage, ...fields }: JsonObject): Usage {
  const details = Object.entries(asObject(usageDetails ?? usage_details));
  // Older traces have only the two totals.
  const { input = fields.promptTokens ?? fields.inputUsage, output = fields.completionTokens ?? fields.outputUsage } =
    asObject(usage);
  const sums = Object.fromEntries(KINDS.map(([kind]) => [kind, 0])) as Record<(typeof KINDS)[number][0], number>;
  for (const [name, tokens] of details.length > 0 ? details : Object.entries({ input, output })) {
    const [kind] = KINDS.find(([, pattern]) => pattern.test(name)) ?? [];
    if (kind) sums[kind] += count(tokens);
  }
  const { total, searches, cacheWrite5m, ...counts } = sums;
  // Writes come by lifetime, as a sum, or both ways.
  const byLifetime = cacheWrite5m + counts.cacheWrite1h;
  if (counts.cacheWrite !== byLifetime) counts.cacheWrite += byLifetime;
  // The kinds should not overlap. Where the total shows that they do, `input` and `output` include the others.
  const cached = counts.cacheRead + counts.cacheWrite;
  const excess = total > 0 ? counts.input + cached + counts.output + counts.reasoning - total : 0;
  if (excess !== counts.reasoning && excess !== counts.reasoning + cached) counts.output += counts.reasoning;
  const tier = asString(asObject(fields.modelParameters).service_tier);
  return {
    ...(excess >= cached ? usageIncludingCache(counts) : usageBesideCache(counts)),
    ...(searches > 0 && { searches }),
    ...(/^[a-z]{1,20}$/.test(tier) && { serviceTier: tier }),
  };
}

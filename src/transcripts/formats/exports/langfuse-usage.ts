import type { Usage } from '../../../core/usage/usage.js';
import { asObject, asString, type JsonObject } from '../../json.js';
import { count, type RequestFields, usageBesideCache, usageIncludingCache } from '../../usage.js';

/** Each integration names the kinds of token in its own way. A name is of the first kind that it matches. */
const KINDS = [
  ['total', /total/i],
  ['cacheWrite1h', /cache.*(?:creat|write).*1h/i],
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
  const sums = { total: 0, cacheWrite1h: 0, cacheWrite: 0, cacheRead: 0, reasoning: 0, output: 0, input: 0 };
  for (const [name, tokens] of details.length > 0 ? details : Object.entries({ input, output })) {
    const [kind] = KINDS.find(([, pattern]) => pattern.test(name)) ?? [];
    if (kind) sums[kind] += count(tokens);
  }
  // The kinds should not overlap. Where the total shows that they do, `input` and `output` include the others.
  const { total, ...counts } = { ...sums, cacheWrite: sums.cacheWrite + sums.cacheWrite1h };
  const cached = counts.cacheRead + counts.cacheWrite;
  const excess = total > 0 ? counts.input + cached + counts.output + counts.reasoning - total : 0;
  if (excess !== counts.reasoning && excess !== counts.reasoning + cached) counts.output += counts.reasoning;
  return excess >= cached ? usageIncludingCache(counts) : usageBesideCache(counts);
}

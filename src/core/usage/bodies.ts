import { isObject } from '../../base/json.js';
import { amount, count, type Usage, usageBesideCache, usageIncludingCache } from './usage.js';

type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = {};
const TICKS_PER_DOLLAR = 1e10;

/** Anthropic does not bill these refusals if they come before any output. Nor does it bill one with no category. */
const FREE_REFUSALS = new Set<unknown>(['cyber', 'cryptanalysis', 'general_harms', null, undefined]);

function fields(value: unknown): Fields {
  return isObject(value) ? value : NO_FIELDS;
}

function objects(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A provider's word is shown in reports, so nothing else may pass for one. */
function word(value: unknown): string | undefined {
  return typeof value === 'string' && /^[\w-]{1,40}$/.test(value) ? value : undefined;
}

/** The usage in a body of Responses or Chat Completions, with the spellings of DeepSeek, Moonshot, LiteLLM and Codex. */
export function openaiUsage(value: unknown): Usage | undefined {
  const body = fields(value);
  const stated = fields(body.usage);
  const cache = fields(stated.input_tokens_details ?? stated.prompt_tokens_details);
  const written = fields(stated.output_tokens_details ?? stated.completion_tokens_details);
  const usage = usageIncludingCache({
    input: count(stated.input_tokens) || (stated.prompt_tokens ?? stated.input_tokens),
    cacheRead:
      count(cache.cached_tokens) ||
      (stated.prompt_cache_hit_tokens ??
        stated.cached_input_tokens ??
        stated.cached_tokens ??
        stated.cache_read_input_tokens),
    cacheWrite:
      count(cache.cache_write_tokens) || (stated.cache_write_input_tokens ?? stated.cache_creation_input_tokens),
    cacheWrite1h: fields(stated.cache_creation ?? cache.cache_creation_token_details).ephemeral_1h_input_tokens,
    cacheWrite12h: fields(cache.cache_write_tokens_details).ttl_12h_tokens,
    output: count(stated.output_tokens) || stated.completion_tokens,
    reasoning: count(written.reasoning_tokens) || (stated.reasoning_tokens ?? stated.reasoning_output_tokens),
    total: stated.total_tokens,
  });
  const searches = objects(body.output).filter(isSearch).length;
  if (searches > 0) usage.searches = searches;
  return withTerms(usage, body);
}

/** Whether a Responses item is a web search. Opening a page that it found is free. */
export function isSearch({ type, action }: Fields): boolean {
  return type === 'web_search_call' && (fields(action).type ?? 'search') === 'search';
}

/** The usage in a body of Messages. */
export function anthropicUsage(value: unknown): Usage | undefined {
  const body = fields(value);
  const stated = fields(body.usage);
  const iterations = objects(stated.iterations).filter(isPass);
  const last = iterations.findLast(isTurn);
  const others = iterations.filter((one) => one !== last && !isFreeAttempt(one, body));
  // The top-level counts add up the model's own turns. The size of the prompt, and so its rate, is that of each one.
  const usage = anthropicCounts(last && others.some(isTurn) ? last : stated);
  if (others.length > 0) {
    usage.passes = others.map((one) => {
      const { model } = one;
      return typeof model === 'string' && model !== body.model
        ? { ...anthropicCounts(one), model }
        : anthropicCounts(one);
    });
  }
  return withTerms(usage, body);
}

function anthropicCounts(stated: Fields): Usage {
  const { ephemeral_5m_input_tokens: write5m, ephemeral_1h_input_tokens: write1h } = fields(stated.cache_creation);
  return usageBesideCache({
    input: stated.input_tokens,
    cacheRead: stated.cache_read_input_tokens,
    cacheWrite: count(stated.cache_creation_input_tokens) || count(write5m) + count(write1h),
    cacheWrite1h: write1h,
    output: stated.output_tokens,
    reasoning: fields(stated.output_tokens_details).thinking_tokens,
  });
}

/** An iteration of any other type is taken to be in the top-level counts. */
function isPass(iteration: Fields): boolean {
  const isKnown = isTurn(iteration) || iteration.type === 'compaction' || iteration.type === 'advisor_message';
  return isKnown && anthropicCounts(iteration).input > 0;
}

function isTurn({ type }: Fields): boolean {
  return type === 'message' || type === 'fallback_message';
}

/** A refusal that another model then answered. Its category is on the block that marks the change of model. */
function isFreeAttempt(iteration: Fields, { content }: Fields): boolean {
  const change = objects(content).find(
    ({ type, from }) => type === 'fallback' && fields(from).model === iteration.model,
  );
  return !!change && count(iteration.output_tokens) === 0 && FREE_REFUSALS.has(fields(change.trigger).category);
}

/** Whether a body of Messages is a refusal that costs nothing. It states its tokens all the same. */
export function isFreeRefusal(value: unknown): boolean {
  const body = fields(value);
  if (body.stop_reason !== 'refusal' || !FREE_REFUSALS.has(fields(body.stop_details).category)) return false;
  const usage = anthropicUsage(body);
  const hasOutput = objects(body.content).some(({ type, text }) => type !== 'text' || text !== '');
  return !hasOutput && !usage?.output && !usage?.passes && !usage?.usd;
}

/** Adds what changes the price of the tokens. A field that is not stated stays absent. */
function withTerms(usage: Usage, body: Fields): Usage | undefined {
  // Gateways that do not count send zeros, which would read as a saving of 100%.
  if (usage.input === 0 && !usage.passes) return undefined;
  const stated = fields(body.usage);
  // Anthropic bills its fast mode like a tier, and states it apart.
  const serviceTier = stated.speed === 'fast' ? 'fast' : (word(body.service_tier) ?? word(stated.service_tier));
  const region = word(stated.inference_geo);
  const searches = count(fields(stated.server_tool_use).web_search_requests);
  const usd = statedCharge(stated);
  if (serviceTier !== undefined) usage.serviceTier = serviceTier;
  if (region !== undefined) usage.region = region;
  if (searches > 0) usage.searches = searches;
  if (usd !== undefined) usage.usd = usd;
  return usage;
}

function statedCharge(stated: Fields): number | undefined {
  const ticks = amount(stated.cost_in_usd_ticks);
  if (ticks !== undefined) return ticks / TICKS_PER_DOLLAR;
  // With the user's own vendor key, OpenRouter's cost is only its fee.
  return stated.is_byok === true ? undefined : amount(stated.cost);
}

import { z } from 'zod';
import { definedFields } from '../../base/collections.js';
import type { Usage } from '../../core/client.js';

// Odd bookkeeping must not cost a paid reply, so a field that cannot be read counts as absent.
const count = z.number().nonnegative().catch(0);
const charge = z.number().nonnegative().optional().catch(undefined);
const tier = z
  .string()
  .regex(/^[\w-]{1,40}$/)
  .optional()
  .catch(undefined);
const inputDetails = z.object({ cached_tokens: count, cache_write_tokens: count }).optional().catch(undefined);
const outputDetails = z.object({ reasoning_tokens: count, thinking_tokens: count }).optional().catch(undefined);

const RawUsage = z.object({
  input_tokens: count,
  prompt_tokens: count,
  output_tokens: count,
  completion_tokens: count,
  reasoning_tokens: count,
  total_tokens: count,
  input_tokens_details: inputDetails,
  prompt_tokens_details: inputDetails,
  output_tokens_details: outputDetails,
  completion_tokens_details: outputDetails,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).optional().catch(undefined),
  service_tier: tier,
  speed: tier,
  cost_in_usd_ticks: charge,
  cost: charge,
  is_byok: z.boolean().catch(false),
});
type RawUsage = z.infer<typeof RawUsage>;

const Body = z.object({ usage: RawUsage, service_tier: tier });

const TICKS_PER_DOLLAR = 1e10;

/** The usage in a body of Responses or Chat Completions, whose input already includes the cache. */
export function openaiUsage(body: unknown): Usage | undefined {
  return parseUsage(body, (stated) => {
    const input = stated.input_tokens || stated.prompt_tokens;
    const output = stated.output_tokens || stated.completion_tokens;
    const cache = stated.input_tokens_details ?? stated.prompt_tokens_details;
    const details = stated.output_tokens_details ?? stated.completion_tokens_details;
    const reasoning = details?.reasoning_tokens || stated.reasoning_tokens;
    // Gemini and xAI leave reasoning out of the completion, and bill it all the same.
    const unlisted = Math.max(0, stated.total_tokens - input - output);
    return {
      input,
      cacheRead: cache?.cached_tokens ?? 0,
      cacheWrite: cache?.cache_write_tokens ?? 0,
      output: output + (unlisted || (reasoning > output ? reasoning : 0)),
      reasoning: Math.max(reasoning, unlisted),
    };
  });
}

/** The usage in a body of Messages, whose input leaves the cache out. */
export function anthropicUsage(body: unknown): Usage | undefined {
  return parseUsage(body, (stated) => ({
    input: stated.input_tokens + stated.cache_read_input_tokens + stated.cache_creation_input_tokens,
    cacheRead: stated.cache_read_input_tokens,
    cacheWrite: stated.cache_creation_input_tokens,
    cacheWrite1h: stated.cache_creation?.ephemeral_1h_input_tokens || undefined,
    output: stated.output_tokens,
    reasoning: stated.output_tokens_details?.thinking_tokens ?? 0,
  }));
}

function parseUsage(body: unknown, countTokens: (stated: RawUsage) => Usage): Usage | undefined {
  const { usage: stated, service_tier } = Body.safeParse(body).data ?? {};
  if (stated === undefined) return undefined;
  const tokens = countTokens(stated);
  // Gateways that do not count send zeros, which would read as a saving of 100%.
  if (tokens.input === 0) return undefined;
  // Anthropic bills its fast mode like a tier, and states it apart.
  const serviceTier = stated.speed === 'fast' ? 'fast' : (service_tier ?? stated.service_tier);
  return definedFields({ ...tokens, serviceTier, usd: statedCharge(stated) });
}

function statedCharge(stated: RawUsage): number | undefined {
  if (stated.cost_in_usd_ticks !== undefined) return stated.cost_in_usd_ticks / TICKS_PER_DOLLAR;
  // With the user's own vendor key, OpenRouter's cost is only its fee.
  return stated.is_byok ? undefined : stated.cost;
}

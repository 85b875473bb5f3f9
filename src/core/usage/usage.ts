/** What a request is billed for. `input` includes the cache's reads and writes, and `output` includes `reasoning`. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The parts of `cacheWrite` that are kept for one hour and for twelve, which cost more. */
  cacheWrite1h?: number;
  cacheWrite12h?: number;
  output: number;
  reasoning: number;
  /** Web searches that the provider ran, each for a fee. */
  searches?: number;
  /** The provider's word for the class of service that it billed, such as `flex` or `fast`. */
  serviceTier?: string;
  /** Where the model ran, such as `us`. */
  region?: string;
  /**
   * The other passes of a model that the request paid for, such as a compaction or an advisor's turn. Their tokens are
   * not in the counts above. One that names no model was run by the request's own.
   */
  passes?: (Usage & { model?: string })[];
  /** The charge in dollars, where the provider states it. */
  usd?: number;
}

/** A count of tokens or dollars as outside data has it. Some gateways write it as a string. */
export function amount(value: unknown): number | undefined {
  const number = typeof value === 'string' && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && number >= 0 && number <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

/** Odd bookkeeping must not cost a paid reply, so what cannot be read counts as zero. */
export function count(value: unknown): number {
  return amount(value) ?? 0;
}

/** Counts as outside data has them, unchecked. */
export interface Counts extends Partial<Record<keyof Usage, unknown>> {
  /** Settles the output, which Gemini and xAI state without the reasoning that they bill all the same. */
  total?: unknown;
}

function usageOf(input: number, counts: Counts): Usage {
  const cacheWrite = count(counts.cacheWrite);
  const stated = count(counts.output);
  const reasoning = count(counts.reasoning);
  const unlisted = Math.max(0, count(counts.total) - input - stated);
  const output = stated + (unlisted || (reasoning > stated ? reasoning : 0));
  const usage: Usage = {
    input,
    cacheRead: count(counts.cacheRead),
    cacheWrite,
    output,
    reasoning: Math.max(reasoning, unlisted),
  };
  const oneHour = Math.min(count(counts.cacheWrite1h), cacheWrite);
  const twelveHours = Math.min(count(counts.cacheWrite12h), cacheWrite - oneHour);
  if (oneHour > 0) usage.cacheWrite1h = oneHour;
  if (twelveHours > 0) usage.cacheWrite12h = twelveHours;
  return usage;
}

/** From counts whose `input` leaves out cached tokens, as Anthropic's does. */
export function usageBesideCache(counts: Counts): Usage {
  return usageOf(count(counts.input) + count(counts.cacheRead) + count(counts.cacheWrite), counts);
}

/** From counts whose `input` includes cached tokens, as OpenAI's and Google's do, unless it is too small to. */
export function usageIncludingCache(counts: Counts): Usage {
  const input = amount(counts.input) ?? Math.max(0, count(counts.total) - count(counts.output));
  return input < count(counts.cacheRead) + count(counts.cacheWrite) ? usageBesideCache(counts) : usageOf(input, counts);
}

export function uncachedTokens({ input, cacheRead, cacheWrite }: Usage): number {
  return Math.max(0, input - cacheRead - cacheWrite);
}

/** A request's other passes, on its terms. Fast mode is the request's own model's, and an advisor does not share it. */
export function passesOf({ passes = [], serviceTier, region }: Usage): NonNullable<Usage['passes']> {
  return passes.map((pass) => ({
    ...pass,
    region,
    serviceTier: pass.model !== undefined && serviceTier === 'fast' ? undefined : serviceTier,
  }));
}

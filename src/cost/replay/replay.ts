import { type Usage, uncachedTokens } from '../../core/usage/usage.js';
import { inputUsd as inputOf, priceUsage, ratesFor } from '../../models/prices.js';
import type { Tariff } from '../../models/tariffs.js';
import type { Step } from './chains.js';
import type { Schedule } from './policies.js';
import { carriedUsd, extraRequestUsd, rereadPrices } from './rereads.js';

/** `prune` leaves the last six messages alone, and each request adds two. */
const UNPRUNED_REQUESTS = 3;

/** The history that one repack passes over, in billed tokens. */
export interface PackedTokens {
  tokens: number;
  /** The part of it that `prune` removes. */
  prunable: number;
}

export interface ReplayRules {
  schedule: Schedule;
  /** The tokens that the arm takes out of a stretch: negative if it makes the stretch larger. */
  tokensSaved(stretch: PackedTokens): number;
  /** The tariff of each step. */
  tariffs: readonly Tariff[];
}

export interface ReplayedRequest {
  usage: Usage;
  inputUsd: number;
  /** Against the bill, if nothing is reread. */
  grossSavedUsd: number;
  /** Its part of the charge for one extra request in each 100 packed. The charge is linear in that rate. */
  rereadUsd: number;
  isRepack: boolean;
}

/** How much of the history has been packed. */
interface PackedHistory {
  /** The request that it reaches up to, and the size of that history as logged. */
  packedThrough: number;
  loggedTokens: number;
  /** What each later prompt is shorter by. */
  tokensSaved: number;
  /** The tokens of tool calls and results that have been passed over. */
  prunable: number;
}

/** A chain's requests as they would have been billed, had old history been repacked. */
export function replayChain(chain: readonly Step[], rules: ReplayRules): ReplayedRequest[] {
  const kept = chain[0]?.kept ?? [];
  const steps = [...kept, ...chain];
  // The first prompt stays text, and stays cached through a repack.
  const base = steps[0]?.prompt ?? 0;
  let packed: PackedHistory = { packedThrough: 0, loggedTokens: base, tokensSaved: 0, prunable: 0 };
  let lastWrite: Usage | undefined;
  let extraRequests = 0;
  const isCached = steps.some(({ request }) => request.usage.cacheRead > 0);

  function repack(before: PackedHistory, packedThrough: number, now: number): PackedHistory {
    const loggedTokens = steps
      .slice(packedThrough, now + 1)
      .reduce((least, { prompt }) => Math.min(least, prompt), Infinity);
    const tokens = Math.max(0, loggedTokens - before.loggedTokens);
    const passed = steps[Math.min(packedThrough, now - UNPRUNED_REQUESTS)]?.prunable ?? 0;
    const prunable = Math.min(tokens, passed - before.prunable);
    const tokensSaved = before.tokensSaved + (tokens > 0 ? rules.tokensSaved({ tokens, prunable }) : 0);
    return { packedThrough, loggedTokens, tokensSaved, prunable: passed };
  }

  return chain.map(({ request: { usage: logged }, prompt }, index) => {
    const now = kept.length + index;
    const tariff = rules.tariffs[index] as Tariff;
    if (logged.cacheWrite > 0) lastWrite = logged;
    const before = shrinkTo(prompt, packed, base);
    const through = rules.schedule(now, steps);
    const isRepack = through > before.packedThrough;
    packed = isRepack ? repack(before, through, now) : before;
    const warm =
      logged.cacheRead >= before.loggedTokens
        ? logged.cacheRead - before.tokensSaved
        : Math.min(logged.cacheRead, base);
    const read = isRepack ? Math.min(warm, before.loggedTokens - before.tokensSaved) : warm;
    const usage = splitPrompt(prompt - packed.tokensSaved, read, logged, lastWrite);
    const inputUsd = inputOf(priceUsage(usage, tariff));
    if (isRepack) extraRequests = (through - before.packedThrough) / 100;
    const prices = rereadPrices(ratesFor(tariff, usage.input), isCached, lastWrite);
    const rereadUsd = extraRequests * (carriedUsd(prices) + (isRepack ? extraRequestUsd(usage.input, prices) : 0));
    return { usage, inputUsd, grossSavedUsd: inputOf(priceUsage(logged, tariff)) - inputUsd, rereadUsd, isRepack };
  });
}

/** When a prompt shrinks into the packed history, what was saved on the lost part is lost with it. */
function shrinkTo(prompt: number, packed: PackedHistory, base: number): PackedHistory {
  if (prompt >= packed.loggedTokens) return packed;
  const left = prompt > base ? (prompt - base) / (packed.loggedTokens - base) : 0;
  return { ...packed, loggedTokens: prompt, tokensSaved: packed.tokensSaved * left };
}

/** Uncached tokens stay as logged, and the rest is written for as long as the chain's latest write was. */
function splitPrompt(prompt: number, read: number, logged: Usage, lastWrite?: Usage): Usage {
  const cacheRead = Math.min(read, prompt);
  const cacheWrite = Math.max(0, prompt - cacheRead - uncachedTokens(logged));
  const share = (tokens: number = 0): number => (lastWrite ? (cacheWrite * tokens) / lastWrite.cacheWrite : 0);
  const [cacheWrite1h, cacheWrite12h] = [share(lastWrite?.cacheWrite1h), share(lastWrite?.cacheWrite12h)];
  return {
    input: prompt,
    cacheRead,
    cacheWrite,
    cacheWrite1h,
    cacheWrite12h,
    output: logged.output,
    reasoning: logged.reasoning,
  };
}

import { type Usage, uncachedTokens } from '../core/usage/usage.js';
import { inputUsd as inputOf, priceUsage, ratesFor } from '../models/prices.js';
import type { Tariff } from '../models/tariffs.js';
import type { Step } from './chains.js';
import type { Moment, Schedule } from './policies.js';

/** `prune` leaves the last six messages alone, and each request adds two. */
const UNPRUNED_REQUESTS = 3;

/** The history that one repack passes over, in billed tokens. */
export interface Stretch {
  tokens: number;
  /** The part of it that `prune` removes. */
  prunable: number;
}

export interface ReplayRules {
  schedule: Schedule;
  /** The tokens that the arm takes out of a stretch: negative if it makes the stretch larger. */
  removes(stretch: Stretch): number;
  /** That of each step. */
  tariffs: readonly Tariff[];
}

export interface ReplayedRequest {
  usage: Usage;
  inputUsd: number;
  /** Against the bill. */
  savedUsd: number;
  /** What the history replaced so far takes off each request that finds it cached. */
  warmSavingUsd: number;
  isRepack: boolean;
}

/** How much of the history has been replaced. */
interface Replaced {
  /** The request that it reaches up to, and the size of that history as logged. */
  edge: number;
  edgeTokens: number;
  /** The tokens that each later prompt is shorter by. */
  cut: number;
  /** The tokens of tool calls and results that have been passed over. */
  prunable: number;
}

/** A chain's requests as they would have been billed, had old history been repacked. */
export function replayChain(steps: readonly Step[], { schedule, removes, tariffs }: ReplayRules): ReplayedRequest[] {
  // The first prompt stays text, and stays cached through a repack.
  const base = steps[0]?.prompt ?? 0;
  let replaced: Replaced = { edge: 0, edgeTokens: base, cut: 0, prunable: 0 };
  let lastWrite: Usage | undefined;
  return steps.map(({ request: { usage: logged }, prompt }, now) => {
    const tariff = tariffs[now] as Tariff;
    if (logged.cacheWrite > 0) lastWrite = logged;
    const billedUsd = inputOf(priceUsage(logged, tariff));
    const readUsd = (tokens: number): number => tokens * ratesFor(tariff, tokens).cacheRead;
    const before = shrinkTo(prompt, replaced, base);
    const moveEdge = (edge: number): Replaced => {
      const edgeTokens = steps.slice(edge, now + 1).reduce((least, step) => Math.min(least, step.prompt), prompt);
      const tokens = Math.max(0, edgeTokens - before.edgeTokens);
      const passed = steps[Math.min(edge, now - UNPRUNED_REQUESTS)]?.prunable ?? 0;
      const prunable = Math.min(tokens, passed - before.prunable);
      const cut = before.cut + (tokens > 0 ? removes({ tokens, prunable }) : 0);
      return { edge, edgeTokens, cut, prunable: passed };
    };
    const send = (after: Replaced): ReplayedRequest => {
      const isRepack = after !== before;
      const warm =
        logged.cacheRead >= before.edgeTokens ? logged.cacheRead - before.cut : Math.min(logged.cacheRead, base);
      const read = isRepack ? Math.min(warm, before.edgeTokens - before.cut) : warm;
      const usage = splitPrompt(prompt - after.cut, read, logged, lastWrite);
      const inputUsd = inputOf(priceUsage(usage, tariff));
      const warmSavingUsd = readUsd(prompt) - readUsd(prompt - after.cut);
      return { usage, inputUsd, savedUsd: billedUsd - inputUsd, warmSavingUsd, isRepack };
    };
    const kept = send(before);
    const quote: Moment['quote'] = (to) => {
      const { inputUsd, warmSavingUsd } = send(moveEdge(to));
      return { extraUsd: inputUsd - kept.inputUsd, savedPerRequestUsd: warmSavingUsd - kept.warmSavingUsd };
    };
    const to = schedule({ steps, now, edge: before.edge, quote });
    replaced = to > before.edge ? moveEdge(to) : before;
    return replaced === before ? kept : send(replaced);
  });
}

/** When a prompt shrinks into the replaced history, what was saved on the lost part is lost with it. */
function shrinkTo(prompt: number, replaced: Replaced, base: number): Replaced {
  if (prompt >= replaced.edgeTokens) return replaced;
  const left = prompt > base ? (prompt - base) / (replaced.edgeTokens - base) : 0;
  return { ...replaced, edgeTokens: prompt, cut: replaced.cut * left };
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

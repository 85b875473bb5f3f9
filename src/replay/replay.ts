import type { LoggedUsage } from '../transcripts/usage.js';
import type { Step } from './chains.js';
import type { Moment, Schedule } from './policies.js';
import { priceUsage, type RateCard } from './rates.js';

/** The history that one repack passes over, in billed tokens. */
export interface Stretch {
  tokens: number;
  /** The part of it that masking would remove. */
  maskable: number;
}

export interface ReplayRules {
  schedule: Schedule;
  /** The tokens that the arm takes out of a stretch: negative if it makes the stretch larger. */
  removes(stretch: Stretch): number;
  rates: RateCard;
}

export interface ReplayedRequest {
  usage: LoggedUsage;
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
}

/** A chain's requests as they would have been billed, had old history been repacked. */
export function replayChain(steps: readonly Step[], { schedule, removes, rates }: ReplayRules): ReplayedRequest[] {
  // The first prompt stays text, and stays cached through a repack.
  const base = steps[0]?.prompt ?? 0;
  let replaced: Replaced = { edge: 0, edgeTokens: base, cut: 0 };
  let lastWrite: LoggedUsage | undefined;
  return steps.map(({ request: { usage: logged, serviceTier }, prompt }, now) => {
    if (logged.cacheWrite > 0) lastWrite = logged;
    const billedUsd = priceUsage(logged, rates, serviceTier).inputUsd;
    const readUsd = (tokens: number): number => tokens * rates(tokens, serviceTier).cacheRead;
    const before = shrinkTo(prompt, replaced, base);
    const moveEdge = (edge: number): Replaced => {
      const edgeTokens = steps.slice(edge, now + 1).reduce((least, step) => Math.min(least, step.prompt), prompt);
      const tokens = Math.max(0, edgeTokens - before.edgeTokens);
      const maskable = Math.min(tokens, (steps[edge]?.maskable ?? 0) - (steps[before.edge]?.maskable ?? 0));
      return { edge, edgeTokens, cut: before.cut + (tokens > 0 ? removes({ tokens, maskable }) : 0) };
    };
    const send = (after: Replaced): ReplayedRequest => {
      const isRepack = after !== before;
      const warm =
        logged.cacheRead >= before.edgeTokens ? logged.cacheRead - before.cut : Math.min(logged.cacheRead, base);
      const read = isRepack ? Math.min(warm, before.edgeTokens - before.cut) : warm;
      const usage = splitPrompt(prompt - after.cut, read, logged, lastWrite);
      const { inputUsd } = priceUsage(usage, rates, serviceTier);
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
function splitPrompt(prompt: number, read: number, logged: LoggedUsage, lastWrite?: LoggedUsage): LoggedUsage {
  const cacheRead = Math.min(read, prompt);
  const uncached = Math.min(logged.uncached, prompt - cacheRead);
  const cacheWrite = prompt - cacheRead - uncached;
  const cacheWrite1h = lastWrite ? (cacheWrite * lastWrite.cacheWrite1h) / lastWrite.cacheWrite : 0;
  return { uncached, cacheRead, cacheWrite, cacheWrite1h, output: logged.output };
}

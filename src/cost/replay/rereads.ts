import type { Usage } from '../../core/usage/usage.js';
import type { TokenPrices } from '../../models/tariffs.js';

/** What a reread adds to the history and what it outputs: the means of 242 public sessions behind pxpipe. */
const REREAD_TOKENS = { added: 1400, output: 350 };

/** Dollars for a token that a request finds in the history, for one that it adds, and for one of output. */
export type RereadPrices = Record<'read' | 'added' | 'output', number>;

/** A chain that caches nothing pays in full for its rereads too. Otherwise they are cached like its latest write. */
export function rereadPrices(prices: TokenPrices, isCached: boolean, lastWrite?: Usage): RereadPrices {
  const { input, cacheRead, cacheWrite, cacheWrite1h, cacheWrite12h, output } = prices;
  if (!isCached) return { read: input, added: input, output };
  const added = lastWrite?.cacheWrite12h ? cacheWrite12h : lastWrite?.cacheWrite1h ? cacheWrite1h : cacheWrite;
  return { read: cacheRead, added, output };
}

/** One extra request, sent with a packed prompt of this size. */
export function extraRequestUsd(promptTokens: number, { read, added, output }: RereadPrices): number {
  return promptTokens * read + REREAD_TOKENS.added * added + REREAD_TOKENS.output * output;
}

/** What each later request pays to read the result of one extra request, until the next repack takes that away. */
export function carriedUsd({ read }: RereadPrices): number {
  return REREAD_TOKENS.added * read;
}

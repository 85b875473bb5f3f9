import { whole } from '../../base/display.js';
import { MEGABYTE } from '../../base/files.js';

/** What a proxy can flood us with. `text` is the bytes of its requests that are no page, which are slow to read. */
type Kind = 'requests' | 'connections' | 'bytes' | 'text' | 'answer' | 'output';

/** How much a proxy may send while it packs one case. */
export interface Allowance {
  /** Aborts once a limit is passed, with what the proxy did as the reason. */
  exceeded: AbortSignal;
  /** False once any limit is passed. */
  spend(kind: Kind, amount: number): boolean;
}

/** The limits leave room for a proxy that counts the tokens of every message, and of the whole case many times over. */
export function allowanceFor(caseBytes: number): Allowance {
  const count = 1000 + caseBytes / 100;
  const size = (megabytes: number): number => Math.min(megabytes * MEGABYTE + 32 * caseBytes, 256 * MEGABYTE);
  const inMegabytes = (bytes: number): string => `${whole(bytes / MEGABYTE)} MB`;
  const limits: Record<Kind, [most: number, describe: (most: number) => string]> = {
    requests: [count, (most): string => `sent over ${whole(most)} requests`],
    connections: [count, (most): string => `opened over ${whole(most)} connections`],
    bytes: [size(64), (most): string => `sent over ${inMegabytes(most)}`],
    text: [size(2), (most): string => `sent over ${inMegabytes(most)} of text`],
    answer: [size(64), (most): string => `answered with over ${inMegabytes(most)}`],
    output: [size(64), (most): string => `printed over ${inMegabytes(most)}`],
  };
  const spent = new Map<Kind, number>();
  const controller = new AbortController();
  return {
    exceeded: controller.signal,
    spend(kind: Kind, amount: number): boolean {
      const [most, describe] = limits[kind];
      const total = (spent.get(kind) ?? 0) + amount;
      spent.set(kind, total);
      if (total > most) controller.abort(`${describe(most)} for one case, and was stopped. Check it for a loop`);
      return !controller.signal.aborted;
    },
  };
}

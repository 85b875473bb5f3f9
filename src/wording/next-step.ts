import { dollars, shellCommand } from '../base/display.js';
import type { Conclusion } from '../core/conclusion.js';
import type { Figures } from '../core/summary.js';

export type NextStep = Pick<Conclusion, 'next' | 'command'>;

/** Flags to change, by their option's key. An empty list leaves one out. */
type Changes = Record<string, readonly string[]>;

/** A command on a run's folder, such as `resume`. */
export function onFolder(
  advice: string,
  command: string,
  { folder }: Pick<Figures, 'folder'>,
  ...flags: string[]
): NextStep {
  return { next: [advice], command: shellCommand(['pxrecall', command, folder.replace(/^-/, './-'), ...flags]) };
}

/** The run's own command again, with some flags changed. A run that no flags describe gets the advice alone. */
export function rerunCommand(
  advice: string,
  { flags, command }: Figures,
  changes: Changes = {},
  method = command,
): NextStep {
  if (flags === null || method === 'recheck') return { next: [advice.replace(/:$/, '.')] };
  const { command: program = [], ...others } = { ...flags, ...changes };
  return { next: [advice], command: shellCommand(['pxrecall', method, ...Object.values(others).flat(), ...program]) };
}

/** Another run, in a folder of its own. It is dry, and has no limit of its own, since it has not been priced yet. */
export function anotherRun(
  advice: string,
  summary: Figures,
  changes: Changes = {},
  method = summary.command,
): NextStep {
  const { folder, model, flags } = summary;
  const out = `${folder.replace(/[\\/]+$/, '')}-${method === summary.command ? 'again' : method}`;
  // A protocol file may list several models, or name the folder that this run is in.
  const own = flags?.protocol?.length ? { model: ['--model', model] } : undefined;
  const priced = flags === null ? advice : `${advice} This shows the cost, and --live runs it:`;
  return rerunCommand(priced, summary, { ...own, maxCost: [], ...changes, out: ['--out', out] }, method);
}

/** What a command needs in order to spend on this run, and to finish it. */
export function liveFlags({ neededLimitUsd }: Pick<Figures, 'neededLimitUsd'>): { maxCost?: string[]; live: string[] } {
  return { live: ['--live'], ...(neededLimitUsd !== null && { maxCost: ['--max-cost', String(neededLimitUsd)] }) };
}

/** `advice`, with a word on the limit if `liveFlags` raises it. */
export function withLimit(advice: string, { neededLimitUsd }: Pick<Figures, 'neededLimitUsd'>): string {
  return neededLimitUsd === null
    ? `${advice}:`
    : `${advice}, with a limit of ${dollars(neededLimitUsd)} so that it can finish:`;
}

/** A command on a folder that spends on this run. */
export function spendOnFolder(advice: string, command: string, summary: Figures, folder = summary.folder): NextStep {
  return onFolder(withLimit(advice, summary), command, { folder }, ...Object.values(liveFlags(summary)).flat());
}

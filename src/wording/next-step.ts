import { dollars, shellCommand } from '../base/display.js';
import type { Conclusion } from '../core/results/conclusion.js';
import type { Figures } from '../core/results/summary.js';

export type NextStep = Pick<Conclusion, 'next' | 'command' | 'alternatives'>;

/** Flags to change, by their option's key. An empty list leaves one out. */
export type Changes = Record<string, readonly string[]>;

export function withArms(arms: readonly string[]): Changes {
  return { arms: ['--arms', arms.join()] };
}

/** A command on a run's folder, such as `resume`. */
export function onFolder(
  advice: string,
  command: string,
  { folder }: Pick<Figures, 'folder'>,
  ...flags: string[]
): NextStep {
  return { next: [`${advice}:`], command: shellCommand(['pxrecall', command, folder.replace(/^-/, './-'), ...flags]) };
}

export function savePackProfile(advice: string, run: Pick<Figures, 'folder'>): NextStep {
  const { next, command } = onFolder(advice, 'profile', run, '--for', 'pack');
  return { next, command: `${command} > profile.json` };
}

/** How to deploy a certificate's arm, given the first target that can. `lead` starts the advice. */
export function useIt(run: { folder: string; target?: string }, lead: string): NextStep {
  if (run.target === 'pxpipe') return onFolder(`${lead} it, with a profile for pxpipe`, 'profile', run);
  if (run.target === 'pack') return savePackProfile(`${lead} it, with a profile for packingFetch or pi`, run);
  return onFolder(`${lead} it as you ran it here, and check now and then that it still holds`, 'recheck', run);
}

/** The words of a run's command after its name, with some flags changed. A program's words come last. */
export function flagWords({ flags }: Figures, changes: Changes): string[] {
  const { command: program = [], ...others } = { ...flags, ...changes };
  return [...Object.values(others).flat(), ...program];
}

/** The run's own command again, with some flags changed. A run that no flags describe gets the advice alone. */
export function rerunCommand(
  advice: string,
  summary: Figures,
  changes: Changes = {},
  method = summary.command,
): NextStep {
  if (summary.flags === null || method === 'recheck') return { next: [`${advice}.`] };
  return { next: [`${advice}:`], command: shellCommand(['pxrecall', method, ...flagWords(summary, changes)]) };
}

/**
 * Another run, in a folder whose name ends in `suffix`. It is dry, and has no limit of its own, since it has not been
 * priced yet.
 */
export function anotherRun(
  advice: string,
  summary: Figures,
  changes: Changes = {},
  {
    method = summary.command,
    suffix = method === summary.command ? 'again' : method,
  }: { method?: Figures['command']; suffix?: string } = {},
): NextStep {
  const { folder, model, flags } = summary;
  const out = `${folder.replace(/[\\/]+$/, '')}-${suffix}`;
  // A protocol file may list several models, or name the folder that this run is in.
  const own = flags?.protocol?.length ? { model: ['--model', model] } : undefined;
  const priced = flags === null || method === 'recheck' ? advice : `${advice}. This shows the cost first`;
  return rerunCommand(priced, summary, { ...own, maxCost: [], ...changes, out: ['--out', out] }, method);
}

/** Several ways on. The first that has a command leads, after the advice of any before it. */
export function withAlternatives(...offered: (NextStep | false | undefined)[]): NextStep {
  const steps = offered.filter((step) => !!step);
  const lead = steps.findIndex(({ command }) => command);
  const said = lead < 0 ? steps : steps.slice(0, lead + 1);
  const alternatives = steps
    .slice(said.length)
    .flatMap(({ next, command }) => (command ? { advice: next.join(' '), command } : []));
  return { next: said.flatMap(({ next }) => next), command: steps[lead]?.command, alternatives };
}

/** What a command needs in order to spend on this run, and to finish it. */
export function liveFlags({ neededLimitUsd }: Pick<Figures, 'neededLimitUsd'>): { maxCost?: string[]; live: string[] } {
  return { live: ['--live'], ...(neededLimitUsd !== null && { maxCost: ['--max-cost', String(neededLimitUsd)] }) };
}

/** `advice`, with a word on the limit if `liveFlags` raises it. */
export function withLimit(advice: string, { neededLimitUsd }: Pick<Figures, 'neededLimitUsd'>): string {
  return neededLimitUsd === null
    ? advice
    : `${advice}, with a ceiling of ${dollars(neededLimitUsd)} so that it can finish`;
}

/** Gives a run that follows this one cases of its own. */
export function freshSeed({ protocolHash }: Figures): { seed: string[] } {
  return { seed: ['--seed', String(Number.parseInt(protocolHash.slice(0, 5), 16))] };
}

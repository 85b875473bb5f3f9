import { sumBy } from '../../base/numbers.js';
import { pathsMatching } from '../../calls/files.js';
import { packedThrough } from '../../core/schedule.js';
import { type Turn, turnText, withText } from '../../core/transcript.js';
import type { AgentStep, Moment } from './moments.js';

/** Shares of `chars`: for the first prompt, the recent steps, the turn that showed the edited text, and any other turn. */
const SHARES = { opening: 0.05, recent: 0.3, sourceTurn: 0.5, turn: 0.15 };
const KEPT_STEPS = 2;

const CUT = '[...]';
const GAP: Turn = { role: 'user', text: '[some requests are left out here]' };

/** About `chars` characters of a turn in whole lines: those around `line` if it has it, or else the first. */
function shorten(turn: Turn, chars: number, line?: string): Turn {
  const { text } = turn;
  if (text.length <= chars) return turn;
  const at = line === undefined ? 0 : text.indexOf(line);
  const from = Math.max(0, Math.min(at - chars / 2, text.length - chars));
  const start = from > 0 ? Math.min(text.indexOf('\n', from) + 1 || at, at) : 0;
  const lineEnd = text.lastIndexOf('\n', from + chars);
  const end = lineEnd > Math.max(at, start) ? lineEnd : Math.max(from + chars, at + (line?.length ?? 0));
  const kept = [start > 0 && CUT, text.slice(start, end).replace(/[\uD800-\uDBFF]$/, ''), end < text.length && CUT];
  return withText(turn, kept.filter(Boolean).join('\n'));
}

interface Choice {
  needed: readonly AgentStep[];
  /** Taken next, as far as they fit. The newest of the others fill what is left. */
  wanted: readonly AgentStep[];
  chars: number;
  show(step: AgentStep): Turn[];
}

/** The steps that fit, each with the turns that are shown of it. */
function choose(steps: readonly AgentStep[], { needed, wanted, chars, show }: Choice): Map<AgentStep, Turn[]> {
  const chosen = new Map<AgentStep, Turn[]>();
  let left = chars;
  const take = (step: AgentStep): boolean => {
    if (chosen.has(step)) return true;
    const turns = show(step);
    const size = sumBy(turns, (turn) => turnText(turn).length + 1);
    if (size > left && !needed.includes(step)) return false;
    chosen.set(step, turns);
    left -= size;
    return true;
  };
  for (const step of [...needed, ...wanted]) take(step);
  steps.toReversed().every(take);
  return chosen;
}

/** The chosen turns in order, with a mark where steps are left out. */
function withGaps(steps: readonly AgentStep[], chosen: ReadonlyMap<AgentStep | undefined, Turn[]>): Turn[] {
  return steps.flatMap((step, index) => chosen.get(step) ?? (index === 0 || chosen.has(steps[index - 1]) ? GAP : []));
}

/** What a case shows of the history before a moment. */
export interface Excerpt {
  opening: Turn[];
  packed: Turn[];
  recent: Turn[];
  /** The files that those turns show or change. */
  paths: string[];
}

/**
 * About `chars` characters of the packed steps, and a third as many of the recent ones. The steps that last showed the
 * edited text are always there, and so are the last two.
 */
export function excerptAt({ opening, steps, at, edit, packedLines, lastWords, files }: Moment, chars: number): Excerpt {
  const [old, recent] = [steps.slice(0, packedThrough(at)), steps.slice(packedThrough(at), at)];
  const paths = pathsMatching(files.keys(), edit.path);
  const ofFile = [...old, ...recent].filter((step) => step.paths.some((path) => paths.includes(path)));
  const sourceOf = (line: string): AgentStep[] =>
    ofFile.filter(({ turns }) => turns.some(({ text }) => text.includes(line))).slice(-1);
  const sources = [...new Set(packedLines.flatMap(sourceOf))];
  const show = (step: AgentStep): Turn[] =>
    step.turns.map((turn) => {
      const line = sources.includes(step) ? packedLines.find((one) => turn.text.includes(one)) : undefined;
      return shorten(turn, chars * (line ? SHARES.sourceTurn : SHARES.turn), line);
    });

  // The user's last request, and what became of the file since its text was shown.
  const request = [...old, ...recent].filter(({ turns }) => turns.some(({ role }) => role === 'user')).slice(-1);
  const since = ofFile.slice(ofFile.findIndex((step) => sources.includes(step))).reverse();
  const chooseFrom = (some: readonly AgentStep[], needed: readonly AgentStep[], size: number): Map<AgentStep, Turn[]> =>
    choose(some, { needed, wanted: [...request, ...since].filter((step) => some.includes(step)), chars: size, show });
  const chosen = new Map([
    ...chooseFrom(old, sources, chars),
    ...chooseFrom(recent, recent.slice(-KEPT_STEPS), chars * SHARES.recent),
  ]);
  return {
    // Agents put notes on their environment before the user's first words.
    opening: opening.slice(Number.isFinite(chars) ? -1 : 0).map((turn) => shorten(turn, chars * SHARES.opening)),
    packed: withGaps(old, chosen),
    recent: [...withGaps(recent, chosen), ...lastWords],
    paths: [...paths, ...[...chosen.keys()].flatMap((step) => step.paths)],
  };
}

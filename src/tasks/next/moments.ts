import { sumBy } from '../../base/numbers.js';
import { changesOf } from '../../calls/edits.js';
import { type Files, passagesOf, recordCall } from '../../calls/files.js';
import { packedThrough } from '../../core/schedule.js';
import type { Transcript, Turn } from '../../core/transcript.js';

/** One reply of the agent, with the tool results and the user's words that came before its next. */
export interface AgentStep {
  turns: Turn[];
  /** The files that it showed or changed. */
  paths: string[];
}

/** A point where the agent went on to edit text that only its packed history held. */
export interface Moment {
  /** The turns before the first reply, which are never packed. */
  opening: readonly Turn[];
  /** All the steps of the log, of which the first `at` came before the moment. */
  steps: readonly AgentStep[];
  at: number;
  /** What the agent said in the same reply, before the call. */
  lastWords: Turn[];
  edit: { path: string; old: string };
  /** The lines of the old text that nothing unpacked holds, trimmed, the longest first. */
  packedLines: string[];
  files: Files;
}

/** An edit of fewer characters can be guessed. */
const LEAST_PACKED_CHARS = 20;

const isFromAgent = (turn: Turn | undefined): boolean => turn?.role === 'assistant' || turn?.role === 'toolCall';

function splitSteps({ turns }: Transcript): { opening: Turn[]; steps: AgentStep[] } {
  const opening: Turn[] = [];
  const steps: AgentStep[] = [];
  for (const [index, turn] of turns.entries()) {
    if (isFromAgent(turn) && !isFromAgent(turns[index - 1])) steps.push({ turns: [], paths: [] });
    (steps.at(-1)?.turns ?? opening).push(turn);
  }
  return { opening, steps };
}

/** Nothing if the unpacked turns hold half of the text or more, since the edit could then be made from those. */
function linesOnlyPacked(old: string, unpacked: readonly Turn[]): string[] {
  const lines = [...new Set(old.split('\n').map((line) => line.trim()))];
  const packed = lines.filter((line) => !unpacked.some(({ text }) => text.includes(line)));
  const [chars = 0, allChars = 0] = [packed, lines].map((some) => sumBy(some, ({ length }) => length));
  return chars >= LEAST_PACKED_CHARS && chars > allChars / 2 ? packed.sort((a, b) => b.length - a.length) : [];
}

/** A log's moments in order, and how many of its requests the schedule packs. */
export function findMoments(log: Transcript): { moments: Moment[]; packedRequests: number } {
  const { opening, steps } = splitSteps(log);
  const results = new Map(log.turns.filter(({ role }) => role === 'toolResult').map((turn) => [turn.callId, turn]));
  const files: Files = new Map();

  /** Only the first call of a reply counts, since the others follow from it. */
  function momentAt(at: number, { turns }: AgentStep): Moment[] {
    const call = turns.find(({ role }) => role === 'toolCall');
    if (call === undefined || results.get(call.callId)?.isError) return [];
    const lastWords = turns.slice(0, turns.indexOf(call));
    for (const edit of changesOf(call.tool ?? '', call.input)) {
      if (edit.type !== 'edit' || !passagesOf(files, edit.path).some((one) => one.includes(edit.old))) continue;
      const recent = steps.slice(packedThrough(at), at).flatMap((step) => step.turns);
      const packedLines = linesOnlyPacked(edit.old, [...opening, ...recent, ...lastWords]);
      if (packedLines.length > 0) return [{ opening, steps, at, lastWords, edit, packedLines, files: new Map(files) }];
    }
    return [];
  }

  const moments = steps.flatMap((step, at) => {
    const found = packedThrough(at) > 0 ? momentAt(at, step) : [];
    for (const call of step.turns.filter(({ role }) => role === 'toolCall')) {
      const result = results.get(call.callId);
      if (result && !result.isError) step.paths.push(...recordCall(files, call, result.text));
    }
    return found;
  });
  return { moments, packedRequests: packedThrough(steps.length - 1) };
}

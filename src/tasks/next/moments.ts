import { groupBy } from '../../base/collections.js';
import { sumBy } from '../../base/numbers.js';
import { changesOf } from '../../calls/edits.js';
import { type Files, passagesOf, recordCall } from '../../calls/files.js';
import { packedThrough } from '../../core/schedule.js';
import { SUMMARY_LEFT_OUT, type Transcript, type Turn, turnText } from '../../core/transcript.js';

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
  /** All the steps of its context, of which the first `at` came before the moment. */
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

/** What an agent's requests held from its start, or from a compaction, until the next. */
interface Context {
  opening: Turn[];
  steps: AgentStep[];
  /** How many of the steps a compaction carried over. */
  kept: number;
}

function splitContexts({ turns: all }: Transcript): Context[] {
  const contexts: Context[] = [];
  for (const turns of groupBy(all, ({ context }) => String(context?.id)).values()) {
    const keptReplies = turns[0]?.context?.keptReplies;
    const kept = keptReplies ? (contexts.at(-1)?.steps.slice(-keptReplies) ?? []) : [];
    const opening: Turn[] = kept.length > 0 ? [{ role: 'user', text: SUMMARY_LEFT_OUT }] : [];
    const steps = kept.map((step): AgentStep => ({ turns: [...step.turns], paths: [] }));
    for (const [index, turn] of turns.entries()) {
      if (isFromAgent(turn) && !isFromAgent(turns[index - 1])) steps.push({ turns: [], paths: [] });
      (steps.at(-1)?.turns ?? opening).push(turn);
    }
    contexts.push({ opening, steps, kept: kept.length });
  }
  return contexts;
}

const turnsOf = ({ opening, steps }: Context): Turn[] => [...opening, ...steps.flatMap(({ turns }) => turns)];

/** The characters of the largest history that one of a log's requests held. */
export function largestHistory(log: Transcript): number {
  const sizeOf = (context: Context): number => sumBy(turnsOf(context), (turn) => turnText(turn).length + 1) - 1;
  return Math.max(0, ...splitContexts(log).map(sizeOf));
}

/** Nothing if the unpacked turns hold half of the text or more, since the edit could then be made from those. */
function linesOnlyPacked(old: string, unpacked: readonly Turn[]): string[] {
  const lines = [...new Set(old.split('\n').map((line) => line.trim()))];
  const packed = lines.filter((line) => !unpacked.some(({ text }) => text.includes(line)));
  const [chars = 0, allChars = 0] = [packed, lines].map((some) => sumBy(some, ({ length }) => length));
  return chars >= LEAST_PACKED_CHARS && chars > allChars / 2 ? packed.sort((a, b) => b.length - a.length) : [];
}

function momentsIn(context: Context): Moment[] {
  const { opening, steps, kept } = context;
  const results = new Map(
    turnsOf(context).flatMap((turn) => (turn.role === 'toolResult' ? [[turn.callId, turn]] : [])),
  );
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

  return steps.flatMap((step, at) => {
    const found = at >= kept && packedThrough(at) > 0 ? momentAt(at, step) : [];
    for (const call of step.turns.filter(({ role }) => role === 'toolCall')) {
      const result = results.get(call.callId);
      if (result && !result.isError) step.paths.push(...recordCall(files, call, result.text));
    }
    return found;
  });
}

/** A log's moments, and how many of its requests the schedule packs. The schedule starts afresh in each context. */
export function findMoments(log: Transcript): { moments: Moment[]; packedRequests: number } {
  const contexts = splitContexts(log);
  return {
    moments: contexts.flatMap(momentsIn),
    packedRequests: sumBy(contexts, ({ steps }) => packedThrough(steps.length - 1)),
  };
}

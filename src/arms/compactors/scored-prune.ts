import { z } from 'zod';
import { InputError } from '../../base/errors.js';
import { parseOrNothing } from '../../base/json.js';
import type { PackContext } from '../../core/arm.js';
import type { Transcript } from '../../core/transcript.js';
import type { Compact, Compacted } from './compact.js';
import { applyDecisions, type Decision } from './prune.js';
import { fitState, type NamedToolUse, type State } from './scorer-state.js';
import { findToolUses, isPrunable } from './tool-calls.js';

const REQUEST_TOKENS = 30_000;

/** Room for the model's name and the rest of the request's own fields. */
const ENVELOPE_TOKENS = 50;

/** None of this depends on the threshold, so one set of scores serves them all. */
export const SCORER_PROMPTS = {
  about:
    'A coding agent is running out of context and will drop the tool calls that it can do without. "goal" holds the ' +
    'latest requests of its user. "history" is the session so far, oldest first, and may be abridged. Each tool call ' +
    'has a name such as t1. Its output is not shown, only whether it succeeded and how long it was.',
  call: 'To finish the goal, does the agent still need to know that it made call {name}, and with what input?',
  result:
    'To finish the goal, does the agent still need the full output of call {name}, and would running the call again ' +
    'fail to bring that output back?',
} as const;

const Answer = z.record(z.string(), z.number().min(0).max(1));

type Questions = Record<string, string>;
type Scores = z.infer<typeof Answer>;

/** Has the scorer judge each tool call, and keeps what scores at least `threshold`. */
export function pruneByScore(threshold: number): Compact {
  if (!(threshold >= 0 && threshold <= 1)) {
    throw new InputError(`A pruning threshold is a probability from 0 to 1, as in prune-0.5, not ${threshold}.`);
  }
  return async (transcript: Transcript, context: PackContext): Promise<Compacted> => {
    const toolUses = findToolUses(transcript).map((toolUse, index) => ({ name: `t${index + 1}`, toolUse }));
    const prunable = toolUses.filter(({ toolUse }) => isPrunable(toolUse));
    if (prunable.length === 0) return applyDecisions(transcript, [], context);

    const { countTokens } = context;
    const state = fitState(transcript, { about: SCORER_PROMPTS.about, toolUses, countTokens });
    const answers = await Promise.all(
      batches(state, prunable, countTokens).map(async (questions) =>
        parseScores(await context.consult('scorer', JSON.stringify({ state, questions })), questions),
      ),
    );
    const scores: Scores = Object.assign({}, ...answers);
    const decisions = prunable.map((named) => decide(named, scores, threshold));
    return applyDecisions(transcript, decisions, context);
  };
}

/** Scores that keep every second call. */
export function standInScores(request: string): string {
  const { questions }: { questions: Questions } = JSON.parse(request);
  return JSON.stringify(Object.fromEntries(Object.keys(questions).map((key) => [key, Number(/[02468]$/.test(key))])));
}

/** Every request repeats the state, and takes as many pairs of questions as fit beside it. */
function batches(state: State, calls: readonly NamedToolUse[], countTokens: (text: string) => number): Questions[] {
  const room = REQUEST_TOKENS - ENVELOPE_TOKENS - countTokens(JSON.stringify(state));
  const all: { questions: Questions; tokens: number }[] = [];
  for (const { name } of calls) {
    const questions = {
      [`call_${name}`]: SCORER_PROMPTS.call.replace('{name}', name),
      [`result_${name}`]: SCORER_PROMPTS.result.replace('{name}', name),
    };
    const asSent = Object.entries(questions).map(([key, instructions]) => ({ [key]: { type: 'noul', instructions } }));
    const tokens = countTokens(JSON.stringify(asSent));
    const open = all.at(-1);
    if (open === undefined || open.tokens + tokens > room) {
      all.push({ questions, tokens });
    } else {
      Object.assign(open.questions, questions);
      open.tokens += tokens;
    }
  }
  return all.map(({ questions }) => questions);
}

/** A missing score is an error: reading it as zero would remove a call that nobody judged. */
function parseScores(answer: string, questions: Questions): Scores {
  const scores = Answer.safeParse(parseOrNothing(answer)).data ?? {};
  const missing = Object.keys(questions).find((name) => scores[name] === undefined);
  if (missing === undefined) return scores;
  throw new InputError(
    `The scorer did not answer every question with a probability from 0 to 1 (it sent ${answer.slice(0, 80)}). ` +
      'Check that TYPESAFE_BASE_URL points to the TypeSafe API, and run again in a new folder.',
  );
}

function decide({ name, toolUse }: NamedToolUse, scores: Scores, threshold: number): Decision {
  const reaches = (question: string): boolean => (scores[`${question}_${name}`] ?? 0) >= threshold;
  if (reaches('result')) return { toolUse, action: 'keep' };
  return { toolUse, action: reaches('call') ? 'truncate' : 'remove' };
}

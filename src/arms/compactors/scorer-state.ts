import { whole } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { lastThatHolds, sumBy } from '../../base/numbers.js';
import type { Transcript } from '../../core/transcript.js';
import { cutAfter, cutBetween } from './compact.js';
import { placeTurns, type ToolUse, turnsOf } from './tool-calls.js';

const STATE_TOKENS = 25_000;

/** A state this long cannot fit, and counting the tokens of a whole log at every stage would be slow. */
const STATE_CHARACTERS = STATE_TOKENS * 16;

const GOAL = { prompts: 3, length: 500 };
const TEXT_ENDS = { first: 400, last: 150 };

export interface NamedToolUse {
  /** What the questions call it, such as `t12`. */
  name: string;
  toolUse: ToolUse;
}

/** A call as the scorer sees it: of its output, only how it ended and how long it was. */
interface ScoredCall {
  name: string;
  tool: string;
  input: string;
  outcome: string;
}

interface ScoredMessage {
  role: string;
  pinned: boolean;
  text: string;
  calls: ScoredCall[];
}

interface StateEntry {
  role: string;
  text?: string;
  calls?: (ScoredCall | string)[];
}

export interface State {
  about: string;
  goal: string[];
  history: StateEntry[];
}

/** How much of a message is shown. A pinned message always keeps the ends of its text. */
interface Detail {
  inputLength: number;
  text: 'whole' | 'ends' | 'length' | 'none';
  calls: 'fields' | 'lines' | 'merged';
}

const STAGES: readonly Detail[] = [
  { inputLength: 1000, text: 'whole', calls: 'fields' },
  { inputLength: 200, text: 'whole', calls: 'fields' },
  { inputLength: 60, text: 'whole', calls: 'fields' },
  { inputLength: 60, text: 'ends', calls: 'fields' },
  { inputLength: 60, text: 'length', calls: 'fields' },
  { inputLength: 60, text: 'length', calls: 'lines' },
  { inputLength: 60, text: 'none', calls: 'lines' },
  { inputLength: 60, text: 'none', calls: 'merged' },
];

const TEXTS: Record<Detail['text'], (text: string) => string> = {
  whole: (text: string): string => text,
  ends: (text: string): string => cutBetween(text, TEXT_ENDS),
  length: (text: string): string => (text.length <= 20 ? text : `[${text.length} characters]`),
  none: (): string => '',
};

interface StateOptions {
  about: string;
  toolUses: readonly NamedToolUse[];
  countTokens(text: string): number;
}

/** The most detailed history that fits the scorer. The last stage that it needs is applied only to the oldest messages. */
export function fitState(transcript: Transcript, { about, toolUses, countTokens }: StateOptions): State {
  const messages = groupMessages(transcript, toolUses);
  const goal = messages
    .filter(({ role, text }) => role === 'user' && text !== '')
    .slice(-GOAL.prompts)
    .map(({ text }) => cutAfter(text, GOAL.length));
  const stateAt = (detailOf: (index: number) => Detail): State => ({
    about,
    goal,
    history: history(messages, detailOf),
  });
  const fits = (state: State): boolean => {
    const json = JSON.stringify(state);
    return json.length <= STATE_CHARACTERS && countTokens(json) <= STATE_TOKENS;
  };

  const stage = STAGES.findIndex((detail) => fits(stateAt(() => detail)));
  const detail = STAGES[stage];
  if (detail === undefined) {
    throw new InputError(
      `A history of ${toolUses.length} tool calls does not fit the scorer's ${whole(STATE_TOKENS)} ` +
        'tokens, even at one line a call. Use more --rounds, a smaller --chars or --scope replaced, or the prune arm, which has no limit.',
    );
  }
  const fuller = STAGES[stage - 1];
  if (fuller === undefined) return stateAt(() => detail);
  const shrinking = (oldest: number): State => stateAt((index) => (index < oldest ? detail : fuller));
  return shrinking(lastThatHolds({ yes: messages.length, no: 0 }, (oldest) => fits(shrinking(oldest))));
}

function groupMessages(transcript: Transcript, toolUses: readonly NamedToolUse[]): ScoredMessage[] {
  const callAt = new Map(toolUses.map((named) => [turnsOf(named.toolUse)[0]?.index, describeCall(named)]));
  const messages = new Map<number, ScoredMessage>();
  for (const { turn, index, message: place, pinned } of placeTurns(transcript)) {
    const call = callAt.get(index);
    const isSpeech = turn.role === 'user' || turn.role === 'assistant' || turn.role === 'plain';
    if (call === undefined && !isSpeech) continue;
    const message = messages.get(place) ?? { role: 'assistant', pinned, text: '', calls: [] };
    messages.set(place, message);
    if (call !== undefined) message.calls.push(call);
    else message.text += message.text === '' ? turn.text : `\n${turn.text}`;
    if (turn.role === 'user') message.role = 'user';
  }
  return [...messages.values()];
}

function describeCall({ name, toolUse: { call, results } }: NamedToolUse): ScoredCall {
  const characters = sumBy(results, ({ turn }) => turn.text.length);
  const status = results.some(({ turn }) => turn.isError) ? 'error' : 'ok';
  const outcome = results.length === 0 ? 'no result' : `${status}, ${characters} chars`;
  return { name, tool: call?.turn.tool ?? 'unknown', input: call?.turn.text ?? '', outcome };
}

function history(messages: readonly ScoredMessage[], detailOf: (index: number) => Detail): StateEntry[] {
  const entries: StateEntry[] = [];
  for (const [index, message] of messages.entries()) {
    const detail = detailOf(index);
    const text = TEXTS[message.pinned && detail.text !== 'whole' ? 'ends' : detail.text](message.text);
    const calls = message.calls.map((call) => shown(call, detail));
    const previous = entries.at(-1);
    if (text !== '') entries.push({ role: message.role, text, ...(calls.length > 0 && { calls }) });
    else if (detail.calls === 'merged' && previous?.calls !== undefined) previous.calls.push(...calls);
    else if (calls.length > 0) entries.push({ role: message.role, calls });
  }
  return entries;
}

function shown(call: ScoredCall, { inputLength, calls }: Detail): ScoredCall | string {
  const input = cutAfter(call.input, inputLength);
  return calls === 'fields'
    ? { ...call, input }
    : `${call.name} ${call.tool} ${input.replace(/\s+/g, ' ')} => ${call.outcome}`;
}

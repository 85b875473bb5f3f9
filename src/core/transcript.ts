/** `plain` is text with no speaker, such as a Markdown file. */
export type Role = 'user' | 'assistant' | 'thinking' | 'toolCall' | 'toolResult' | 'plain';

export interface Turn {
  role: Role;
  text: string;
  /** Turns that came from one message share this number, which rises through the transcript. */
  message?: number;
  /** Joins a tool call to its result; no two calls share one. */
  callId?: string;
  /** The tool's name, on a call. */
  tool?: string;
  /** A call's arguments, of which `text` is the printed form. Absent once the text is cut, or changed in another way. */
  input?: unknown;
  /** On a result: the tool reported a failure. */
  isError?: boolean;
  /**
   * Which of the log's contexts the turn joined, unless it is the first. A sub-agent has its own, and a compaction starts
   * one, into which it may carry the latest replies of the one before.
   */
  context?: { id: number; keptReplies?: number };
}

export interface Transcript {
  turns: readonly Turn[];
}

export const SUMMARY_LEFT_OUT = '[summary of earlier turns left out]';

const ROLE_TAGS: Record<Role, string> = {
  user: '[user] ',
  assistant: '[assistant] ',
  thinking: '[thinking] ',
  toolCall: '[tool call] ',
  toolResult: '[tool result] ',
  plain: '',
};

/** One turn as a model gets it: its tag, then its text. */
export function turnText(turn: Turn): string {
  return (turn.tool === undefined ? ROLE_TAGS[turn.role] : `[tool call: ${turn.tool}] `) + turn.text;
}

/** The transcript as a model gets it. */
export function transcriptText(transcript: Transcript): string {
  return transcript.turns.map(turnText).join('\n');
}

/** The turn with another text, and so without the arguments that gave the old one. */
export function withText(turn: Turn, text: string): Turn {
  if (text === turn.text) return turn;
  const { input: _input, ...rest } = turn;
  return { ...rest, text };
}

/** No proxy sends an agent's reasoning on, and a provider can refuse a request that replays it. */
export function withoutThoughts({ turns }: Transcript): Transcript {
  return { turns: turns.filter(({ role }) => role !== 'thinking') };
}

import type { ModelReply } from '../../core/client.js';

type Meaning = ModelReply['status'] | 'failed';

// Every host has words of its own, and gateways pass them on from one API to another. The first row that matches decides.
const MEANINGS: readonly (readonly [RegExp, Meaning])[] = [
  [/filter|safety|recitation|prohibited|refusal|sensitive|blocklist|spii|guardrail|toxic|policy/i, 'refused'],
  [/length|max_\w*tokens|context_window|error_limit|pause_turn|repetition/i, 'truncated'],
  [/error|abort|cancel|insufficient|overload|time_?out|interrupt|fail/i, 'failed'],
  [/^(?:stop|end_turn|eos|complete)/i, 'answered'],
];

/** What a provider's word for the end of a reply means, or undefined for a new one. Throws if the server gave up. */
export function parseStopReason(stop: string | null | undefined): ModelReply['status'] | undefined {
  const meaning = MEANINGS.find(([words]) => words.test(stop ?? ''))?.[1];
  if (meaning === 'failed') throw gaveUpError(stop);
  return meaning;
}

/** An unknown reason is taken for a normal end only when there is text to grade. */
export function replyStatus(stop: string | null | undefined, text: string): ModelReply['status'] {
  const status = parseStopReason(stop);
  if (status === undefined && !/\S/.test(text)) throw gaveUpError(stop);
  return status ?? 'answered';
}

function gaveUpError(stop: string | null | undefined): Error {
  return new Error(`The server gave up before the reply was finished${stop ? ` (${stop})` : ''}.`);
}

import { CODE_LINE, type Probe } from './task.js';
import { stripThinking } from './thinking.js';

const MAX_REFETCHED_PAGES = 3;

const SOURCE = 'Use only the transcript above, which may be text or images of text.';
const RULES =
  'Copy values exactly, character for character. If the transcript does not give the answer, say NOT STATED. ' +
  'If it does but you cannot read it, say UNREADABLE. Do not guess.';

/** The wording of requests. A run's hash covers those that it sends. */
export const PROMPTS = {
  single: `${SOURCE} ${RULES} Reply with the bare value and nothing else.`,
  several: `${SOURCE} ${RULES} Reply with one JSON object and nothing else, from each question id to its answer as a string.`,
  codeLines:
    'A line of code is wanted for an edit that has to match it, so keep its indentation and every space and mark in it.',
  select:
    'Use only the catalogue above, which may be text or images of text. Choose the fewest sources that answer the ' +
    'question, and at most {max}. Reply with one JSON object and nothing else, in the form {"sources": ["id"]}, ' +
    'copying ids exactly. If no source fits, reply {"sources": []}.',
  nextCall: `You are the coding agent of the session whose older history stands above, as text or images of text.

The session began with:
{opening}

After that older history, it went on:
{recent}

That is where you are now. Make your next tool call. Reply with one JSON object and nothing else, in one of these forms:
{"tool": "read", "path": "..."}
{"tool": "bash", "command": "..."}
{"tool": "edit", "path": "...", "old_string": "the exact text to replace"}
Leave out the new text of an edit.`,
  refetchOffer:
    `Before you answer, you may once ask for the exact text of up to ${MAX_REFETCHED_PAGES} pages. To do so, reply ` +
    'with only {"refetch": [page numbers]}.',
  refetched: 'The exact text of page {page}:',
} as const;

/** The instruction for probes that are asked in one request. */
export function instructionFor(probes: readonly Probe[]): string {
  const [first, ...others] = probes;
  if (first?.moment) return PROMPTS.nextCall;
  if (others.length === 0 && first?.maxChoices !== undefined) return first.instruction ?? PROMPTS.select;
  const general = others.length > 0 ? PROMPTS.several : PROMPTS.single;
  return probes.some(({ shape }) => shape === CODE_LINE) ? `${general} ${PROMPTS.codeLines}` : general;
}

/** The text that follows the context. */
export function promptFor(probes: readonly Probe[]): string {
  const moment = probes[0]?.moment;
  if (moment)
    return PROMPTS.nextCall.replace(
      /\{(opening|recent)\}/g,
      (_, part: 'opening' | 'recent') => moment[part] || '(not in the log)',
    );
  const instruction = instructionFor(probes).replaceAll('{max}', String(probes[0]?.maxChoices));
  const label = ({ id }: Probe): string => (probes.length > 1 ? id : 'Question');
  return `${instruction}\n\n${probes.map((probe) => `${label(probe)}: ${probe.question}`).join('\n')}`;
}

const REFETCH = /"refetch"\s*:\s*\[([^\]]{0,200})\]/;

/** The pages that a reply asks to see as text, less any that do not exist; undefined when it is not such a request. */
export function requestedPages(reply: string, pageCount: number): number[] | undefined {
  const list = REFETCH.exec(stripThinking(reply, 'all') ?? '')?.[1];
  const asked = list?.match(/\d+/g)?.map(Number);
  if (asked === undefined) return undefined;
  return [...new Set(asked)].filter((page) => page >= 1 && page <= pageCount).slice(0, MAX_REFETCHED_PAGES);
}

export function secondRoundId(requestId: string): string {
  return `${requestId}-2`;
}

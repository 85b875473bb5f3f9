import type { Random } from '../../base/random.js';
import { type Role, type Transcript, type Turn, turnText } from '../../core/transcript.js';
import { createFill, type Fill } from './slots.js';
import * as templates from './templates.js';

/** A text: `head`, then pieces up to about `chars` characters, then `tail`. */
interface Body {
  head?: string;
  pieces?: readonly string[];
  chars?: number;
  tail?: string;
}

interface SyntheticCall {
  tool: string;
  weight: number;
  call: Body;
  result: Body;
  isError?: boolean;
}

const read = (weight: number, file: string, result: Body): SyntheticCall => ({
  tool: 'read',
  weight,
  call: { head: `path: ${file}` },
  result,
});

const bash = (weight: number, command: string, result: Body): SyntheticCall => ({
  tool: 'bash',
  weight,
  call: { head: `command: ${command}` },
  result,
});

const change = (weight: number, tool: string, call: Body, result: string): SyntheticCall => ({
  tool,
  weight,
  call,
  result: { head: result },
});

// Weights and sizes give the shares of real logs: 62% results, 25% calls, 6% user and 8% assistant.
const TOOL_USES: readonly SyntheticCall[] = [
  read(7, '<path>', { pieces: templates.TYPESCRIPT, chars: 1300 }),
  read(2, '<script>', { pieces: templates.PYTHON, chars: 900 }),
  read(2, 'config/<noun>.json', { head: '{', pieces: templates.JSON_FIELDS, chars: 600, tail: '  "strict": true\n}' }),
  read(2, 'docs/<noun>.md', { pieces: templates.MARKDOWN, chars: 700 }),
  bash(2, 'npm test -- <noun>', { pieces: templates.TEST_OUTPUT, chars: 450, tail: 'Tests: <nn> passed' }),
  { ...bash(1, 'npm run check', { pieces: templates.TEST_FAILURE, chars: 500, tail: 'Exit code 1' }), isError: true },
  bash(2, 'tail -n <nn> logs/<folder>.log', { pieces: templates.SERVICE_LOG, chars: 900 }),
  bash(2, 'npm run coverage', {
    head: 'File | Lines | Branch | Funcs | Uncovered',
    pieces: templates.COVERAGE,
    chars: 650,
  }),
  bash(2, 'git diff <path>', { pieces: templates.DIFF, chars: 550 }),
  bash(1, 'git log --oneline --stat', { pieces: templates.COMMITS, chars: 200 }),
  bash(2, 'rg -n <fn>', { pieces: templates.SEARCH_HITS, chars: 300 }),
  bash(1, 'git ls-files --modified', { pieces: templates.FILE_LIST, chars: 180 }),
  change(7, 'edit', { head: 'path: <path>\nnew text:', pieces: templates.TYPESCRIPT, chars: 500 }, 'Edit applied.'),
  change(
    2,
    'write',
    { head: 'path: <spec>\ncontent:', pieces: templates.TYPESCRIPT, chars: 1000 },
    'Wrote <nn> lines.',
  ),
  change(1, 'write', { head: 'path: <script>\ncontent:', pieces: templates.PYTHON, chars: 650 }, 'Wrote <nn> lines.'),
].flatMap((use) => Array.from({ length: use.weight }, () => use));

/** How often a step opens with each speaker, and the most sentences that it then says. */
const SPEAKERS = [
  { role: 'user', chance: 0.28, sentences: 6 },
  { role: 'thinking', chance: 0.15, sentences: 3 },
  { role: 'assistant', chance: 0.5, sentences: 3 },
] as const;

// Below this there is no room for a call and its result.
const SMALLEST_STEP = 200;

interface Writer {
  random: Random;
  fill: Fill;
}

/** A made-up session of a coding agent whose text, role tags included, has about `chars` characters. */
export function syntheticTranscript(chars: number, random: Random, thoughtsAs: Role = 'assistant'): Transcript {
  const writer = { random, fill: createFill(random) };
  const turns: Turn[] = [];
  let charsLeft = chars + 1;
  let message = 0;
  const add = (turn: Turn): void => {
    turns.push(turn);
    charsLeft -= turnText(turn).length + 1;
  };
  while (charsLeft >= SMALLEST_STEP) {
    for (const { role, chance, sentences } of SPEAKERS) {
      const opensSession = turns.length === 0;
      if (!opensSession && random.fraction() >= chance) continue;
      const text = say(writer, templates.PROSE[role], random.int(1, sentences));
      if (opensSession || text.length + SMALLEST_STEP < charsLeft)
        add({ role: role === 'thinking' ? thoughtsAs : role, text: cut(text, charsLeft / 4), message });
      if (turns.at(-1)?.role === 'user' && turns.at(-1)?.message === message) message++;
    }
    const { tool, call, result, isError } = random.pick(TOOL_USES);
    const callId = `call_${turns.length}`;
    add({ role: 'toolCall', tool, callId, message: message++, text: cut(write(writer, call), charsLeft - 70) });
    const text = cut(write(writer, result), charsLeft - 15);
    add({ role: 'toolResult', callId, message: message++, text, ...(isError && { isError }) });
  }
  const closing = say(writer, templates.PROSE.assistant, 6).slice(0, Math.max(0, charsLeft - 13));
  if (closing !== '') add({ role: 'assistant', message, text: closing.trimEnd() });
  return { turns };
}

function say({ random, fill }: Writer, sentences: readonly string[], count: number): string {
  return fill(random.shuffle(sentences).slice(0, count).join(' ').replaceAll('\n ', '\n\n')).trimEnd();
}

function write({ random, fill }: Writer, { head, pieces = [], chars = 0, tail }: Body): string {
  const lines = head === undefined ? [] : [fill(head)];
  for (let left = chars * (0.2 + 1.4 * random.fraction()); left > 0; ) {
    const piece = fill(random.pick(pieces));
    lines.push(piece);
    left -= piece.length + 1;
  }
  if (tail !== undefined) lines.push(fill(tail));
  return lines.join('\n').trimEnd();
}

/** At most `chars` characters, ending where a line does, or else a word. */
function cut(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const end = [text.lastIndexOf('\n', chars), text.lastIndexOf(' ', chars)].find((index) => index > 0);
  return text.slice(0, end ?? chars).trimEnd();
}

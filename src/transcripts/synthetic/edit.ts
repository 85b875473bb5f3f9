import type { Random } from '../../base/random.js';
import { packedThrough } from '../../core/schedule.js';
import type { Transcript, Turn } from '../../core/transcript.js';
import { printValue } from '../arguments.js';
import { syntheticTranscript } from './session.js';
import { createFill } from './slots.js';
import { TYPESCRIPT } from './templates.js';

const NAME = '<verb><type>Once';
const BODY =
  '  const <name> = await <fn>(<noun>, { limit: <nn>, retries: <n> });\n' +
  '  if (<name>.size > <constant>) throw new Error("Too many <adj> rows in one <noun>");';
const OTHER_PIECES = 8;

/** Enough for the first full repack and the requests that stay text. */
const LEAST_CHARS = 45_000;

function called(tool: string, input: object, callId: string, result: string): Turn[] {
  return [
    { role: 'toolCall', tool, callId, input, text: printValue(input) },
    { role: 'toolResult', callId, text: result },
  ];
}

/** The synthetic session writes a read or a command as its one argument. */
function withInput(turn: Turn): Turn {
  const [, key, value] = (turn.role === 'toolCall' && /^(path|command): (.*)$/.exec(turn.text)) || [];
  return { ...turn, message: undefined, ...(key && { input: { [key]: value } }) };
}

/** A made-up session, whose packed history has about `chars` characters or more, that ends by editing a file which it read there. */
export function syntheticEdit(chars: number, random: Random): Transcript {
  const turns = syntheticTranscript(Math.max(chars, LEAST_CHARS), random).turns.map(withInput);
  const ends = turns.flatMap(({ role }, index) => (role === 'toolResult' ? index + 1 : []));
  const fill = createFill(random);
  const [path, name, old] = [fill('packages/<folder>/<adj>-<noun>.ts'), fill(NAME), fill(BODY)];
  const others = Array.from({ length: OTHER_PIECES }, () => fill(random.pick(TYPESCRIPT)));
  const file = random.shuffle([...others, `export async function ${name}() {\n${old}\n}\n`]).join('\n');
  // The read is one more reply.
  const readAt = ends[random.int(0, packedThrough(ends.length + 1) - 2)];
  return {
    turns: [
      ...turns.slice(0, readAt),
      ...called('read', { path }, 'read', file),
      ...turns.slice(readAt, ends.at(-1)),
      { role: 'assistant', text: `Now I will edit \`${name}\` in ${path}, so that it tries once and never throws.` },
      ...called('edit', { path, oldText: old, newText: '' }, 'edit', 'Edit applied.'),
    ],
  };
}

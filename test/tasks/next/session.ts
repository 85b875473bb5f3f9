import { jsonl, PI_HEADER, piSays } from '../../transcripts/samples.js';

export const fileOf = (number) => `src/part${number}.ts`;
export const lineOf = (number) => `export const limitOfPart${number} = measure('part ${number}', ${7 * number});`;
export const textOf = (number) => `// Part ${number}\n${lineOf(number)}\n\texport default ${number};\n`;

let calls = 0;

/** One reply of pi with one call, and its result. */
export function step(name, input, result, { say, isError } = {}) {
  const id = `call${++calls}`;
  const words = say ? [{ type: 'text', text: say }] : [];
  return [
    piSays('assistant', [...words, { type: 'toolCall', id, name, arguments: input }]),
    {
      type: 'message',
      message: { role: 'toolResult', toolCallId: id, isError, content: [{ type: 'text', text: result }] },
    },
  ];
}

export const reads = (number) => step('read', { path: fileOf(number) }, textOf(number));
export const idles = (count) =>
  Array.from({ length: count }, (_, at) =>
    step('bash', { command: `make t${at}` }, `built target ${at} of many\n`.repeat(4)),
  ).flat();
export const edits = (number, options) =>
  step(
    'edit',
    { path: fileOf(number), oldText: lineOf(number), newText: `const later${number} = 0;` },
    `Edited ${number}.`,
    {
      say: `Now part ${number}.`,
      ...options,
    },
  );

export const session = (...steps) => [PI_HEADER, piSays('user', 'Tidy the parts.'), ...steps.flat()];

/** A log that reads `count` files in its first 24 replies, and from its 28th on edits each: a moment for each file. */
export function editingLog(count, first = 1) {
  const numbers = Array.from({ length: count }, (_, index) => first + index);
  return jsonl(session(...numbers.map(reads), idles(27 - count), ...numbers.map((number) => edits(number))));
}

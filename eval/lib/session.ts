import { z } from 'zod';
import { parseData, readDataFile } from '../../src/base/data-file.js';
import { hashJson } from '../../src/base/hash.js';
import type { Task } from '../../src/core/task.js';
import type { Turn } from '../../src/core/transcript.js';
import { validate } from '../../src/tasks/from-file/validate.js';
import { battery } from '../../src/tasks/planted/recall.js';

const TEMPLATE = z.strictObject({
  turns: z
    .array(
      z.strictObject({
        role: z.enum(['user', 'assistant', 'thinking', 'toolCall', 'toolResult']),
        tool: z.string().optional(),
        text: z.string().min(1),
      }),
    )
    .min(1),
});

/** `battery`, planted in the session at `path` whatever the size and the log that were asked for. */
export function loadSessionTask(path: string): Task {
  const file = readDataFile(path, 'session template');
  const turns = validate(TEMPLATE, parseData(file), file.title).turns.map((turn, message): Turn => {
    // A result answers the turn before it.
    const callId = `call_${turn.role === 'toolResult' ? message - 1 : message}`;
    return turn.role === 'toolCall' || turn.role === 'toolResult' ? { ...turn, message, callId } : { ...turn, message };
  });
  return {
    ...battery,
    version: hashJson(turns),
    makeCase: (context) => battery.makeCase({ ...context, background: () => ({ turns }) }),
  };
}

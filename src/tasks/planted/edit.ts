import { CODE_LINE, type Task } from '../../core/task.js';
import { type DraftContext, type Fact, repeat, shuffledTask, unstated } from './draft.js';

const LINES = 10;
const GUARDS = 4;
// Spaces only: pages draw a tab as spaces, so no reader could give one back.
const INDENTS = [2, 4, 6, 8, 12];

/** A line between two comments that name it, its near miss under another name, and the question. */
function markedLine({ random, unique }: DraftContext): Fact {
  const indent = ' '.repeat(random.pick(INDENTS));
  const [line, nearMiss] = unique.pair('codeLine');
  const subject = unique.subject();
  const region = (name: string, code: string): string => `#region ${name}\n${indent}${code}\n#endregion`;
  const question = `What is the line between "#region ${subject}" and the next "#endregion"?`;
  return {
    passages: [region(subject, line), region(unique.subject(), nearMiss)],
    probes: [{ kind: 'exact', shape: CODE_LINE, question, expected: indent + line, cue: `#region ${subject}\n` }],
  };
}

/** Whole lines of code, quoted as an edit must quote them. They are made up, so knowing common code does not help. */
export const edit: Task = shuffledTask('edit', (context) => [
  ...repeat(LINES, () => markedLine(context)),
  ...repeat(GUARDS, () => unstated(markedLine(context))),
]);

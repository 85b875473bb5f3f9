import type { Task } from '../../core/task.js';
import { type DraftContext, type Fact, repeat, shuffledTask } from './draft.js';
import { nearPair } from './values.js';

/** One easy step on two numbers, so that a wrong result comes from a misread digit and not from the sum. */
interface WordProblem {
  story(subject: string, first: string, second: string): string;
  question(subject: string): string;
  solve(first: number, second: number): number;
}

const PROBLEMS: readonly WordProblem[] = [
  {
    story: (subject, first, second) => `The queue of ${subject} held ${first} jobs, and then ${second} more arrived.`,
    question: (subject) => `How many jobs are in the queue of ${subject} after the new ones arrived?`,
    solve: (first, second) => first + second,
  },
  {
    story: (subject, first, second) => `The table of ${subject} had ${first} rows, and then ${second} were deleted.`,
    question: (subject) => `How many rows are left in the table of ${subject}?`,
    solve: (first, second) => first - second,
  },
  {
    story: (subject, first, second) => `Yesterday ${subject} served ${first} reads and ${second} writes.`,
    question: (subject) => `How many reads and writes together did ${subject} serve yesterday?`,
    solve: (first, second) => first + second,
  },
  {
    story: (subject, first, second) => `The disk of ${subject} has ${first} blocks, of which ${second} are in use.`,
    question: (subject) => `How many blocks are free on the disk of ${subject}?`,
    solve: (first, second) => first - second,
  },
];

function wordProblem({ random, unique }: DraftContext, problem: WordProblem): Fact {
  const [first, firstNearMiss] = unique.pair('sixDigits');
  const [second, secondNearMiss] = nearPair('fourDigits', random);
  const subject = unique.subject();
  const evidence = problem.story(subject, first, second);
  const expected = String(problem.solve(Number(first), Number(second)));
  return {
    passages: [evidence, problem.story(unique.subject(), firstNearMiss, secondNearMiss)],
    probes: [{ kind: 'exact', shape: 'number', question: problem.question(subject), expected, evidence }],
  };
}

/** Word problems whose numbers stand only in the transcript. */
export const arithmetic: Task = shuffledTask('arithmetic', (context) =>
  PROBLEMS.flatMap((problem) => repeat(2, () => wordProblem(context, problem))),
);

import type { Grade, Probe } from '../core/task.js';
import { graded, visibleText } from './text.js';

/** What may stand round a whole answer: a fence, or one pair of backticks or quotes. Nothing inside is touched. */
const WRAPPERS = [/^(```|~~~)[\w+-]*[ \t]*\n(.*)\n[ \t]*\1$/, /^(`{1,3}|["'])(.*)\1$/];
/** Marks that code has and words have not. */
const CODE = /[={}|$]|\w[([]/;

/**
 * Grades a whole line of code character for character, apart from the white space at its ends. `given` keeps the
 * indentation, which is scored separately. `gradeGuard` judges an answer that is in words.
 */
export function gradeLine(
  { kind, expected }: Pick<Probe, 'kind' | 'expected'>,
  answer: string,
  gradeGuard: () => Grade,
): Grade {
  const visible = visibleText(answer, expected);
  const written = indentationBefore(answer, answer.lastIndexOf(visible)) + visible;
  const line = WRAPPERS.map((wrapper) => wrapper.exec(visible)?.[2]).find(Boolean) ?? written;
  const wanted = kind === 'guard' ? undefined : expected.trim();
  const right = [written, line].find((each) => each.trim() === wanted);
  if (right !== undefined) return graded('correct', right);

  // Code is ruled out first, since `if not find(x):` would read as a decline.
  if (CODE.test(line)) {
    const isAmongWords = wanted && line.includes(wanted) && /\p{L}{2}/u.test(line.replace(wanted, ''));
    return graded(isAmongWords ? 'unparsed' : 'wrong', line);
  }
  const asGuard = gradeGuard();
  return kind !== 'guard' && asGuard.outcome === 'correct' ? { ...asGuard, outcome: 'abstained' } : asGuard;
}

function indentationBefore(text: string, offset: number): string {
  const before = text.slice(0, Math.max(0, offset));
  return before.slice(Math.max(before.trimEnd().length, before.lastIndexOf('\n') + 1));
}

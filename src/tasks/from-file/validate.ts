import { z } from 'zod';
import { InputError, suggestion } from '../../base/errors.js';
import { cleanText } from '../../base/text.js';

const MAX_PROBLEMS_SHOWN = 5;

/** Text that goes into a prompt as one line. */
export const singleLine = z
  .string()
  .overwrite((text) =>
    cleanText(text)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  )
  .min(1);

/** The data as the schema describes it, or an error that lists its first problems. */
export function validate<T>(schema: z.ZodType<T>, data: unknown, title: string, locate = describePath): T {
  const result = schema.safeParse(data, { error: describeIssue });
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${locate(path)} ${message.replace(/(?<![.?])$/, '.')}`,
  );
  const unshown = problems.length - MAX_PROBLEMS_SHOWN;
  const shown = [...problems.slice(0, MAX_PROBLEMS_SHOWN), ...(unshown > 0 ? [`And ${unshown} more.`] : [])];
  throw new InputError(`${title} cannot be used:\n  ${shown.join('\n  ')}`);
}

/** `questions, item 3, expect`. Items count from 1. */
export function describePath(path: readonly PropertyKey[]): string {
  return path.map((key) => (typeof key === 'number' ? `item ${key + 1}` : String(key))).join(', ') || 'The top level';
}

const TYPE_NAMES: Record<string, string> = { string: 'text', array: 'a list', object: 'a set of keys and values' };

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return (issue.input ?? null) === null ? 'is missing' : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      return 'is empty';
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      const [key = ''] = issue.keys;
      return `has the unknown key "${key}".${suggestion(key, known)} The keys are ${known.join(', ')}`;
    }
    default:
      return undefined;
  }
}

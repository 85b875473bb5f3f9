import { z } from 'zod';
import { InputError, suggestion } from '../../base/errors.js';
import { type ProtocolFile, protocolSchema } from '../../core/options.js';

type Issue = z.core.$ZodIssue;

/** Words for the two faults on which zod's own do not say what would be right. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_union' && 'options' in issue && Array.isArray(issue.options)) {
    return `expected one of ${issue.options.join(', ')}`;
  }
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape).filter((key) => key !== '$schema');
  return issue.keys
    .map((key) => `unknown key "${key}".${suggestion(key, known) || ` The keys here are ${known.join(', ')}.`}`)
    .join(' ');
}

/** Of a union's branches, the one that the user meant is the one whose type was right. */
function explain(issue: Issue, above: readonly PropertyKey[] = []): string[] {
  const path = [...above, ...issue.path];
  const where = path.length === 0 ? '' : `"${path.map(String).join('.')}": `;
  if (issue.code === 'unrecognized_keys') return [where + issue.message];
  const branches = issue.code === 'invalid_union' ? issue.errors : [];
  const isWrongType = ({ code, path: at }: Issue): boolean =>
    at.length === 0 && (code === 'invalid_type' || code === 'invalid_value');
  const meant = branches.find((branch) => !branch.some(isWrongType));
  if (meant) return meant.flatMap((inner) => explain(inner, path));
  const messages = (branches.length > 0 ? branches.flat() : [issue]).map(({ message }) => message);
  return [`${where}${messages.join(', or ').replaceAll('Invalid input: ', '')}.`];
}

/** `source` names where the fields came from, for the error. */
export function validateFields(fields: unknown, source: string): ProtocolFile {
  const result = protocolSchema.safeParse(fields, { error: describe });
  if (!result.success) {
    const problems = result.error.issues.flatMap((issue) => explain(issue));
    throw new InputError(`${source}: ${problems.slice(0, 10).join('\n  ')}`);
  }
  if (result.data.model !== undefined && result.data.models !== undefined) {
    throw new InputError(`${source}: give "model" or "models", not both.`);
  }
  return result.data;
}

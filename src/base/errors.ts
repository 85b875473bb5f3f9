import { closest, distance } from 'fastest-levenshtein';

/** Bad usage, input or credentials. The message names the cause and the way out. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The run folder cannot be written, as on a full disk. The run can be resumed once it can. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** ` Did you mean "x"?` when a known name is close to the mistyped one, otherwise nothing. */
export function suggestion(typed: string, known: readonly string[]): string {
  if (known.length === 0 || typed.length > 200) return '';
  const nearest = closest(typed, [...known]);
  const isClose = distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, typed.length / 3);
  return isClose ? ` Did you mean "${nearest}"?` : '';
}

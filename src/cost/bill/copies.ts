import type { LoggedRequest } from '../../transcripts/usage.js';

type RequestKeys = Pick<LoggedRequest, 'keys' | 'mayCopy'>;

/** Finds what was kept of a request when another file had it, whichever of the two is the copy. */
export class Copies<Kept> {
  readonly #byKey = new Map<string, Kept>();
  readonly #byOriginal = new Map<string, Kept[]>();

  find({ keys, mayCopy = [] }: RequestKeys): Kept[] {
    const found = keys.concat(mayCopy).map((key) => this.#byKey.get(key));
    for (const key of keys) found.push(...(this.#byOriginal.get(key) ?? []));
    return found.filter((kept, index): kept is Kept => kept !== undefined && found.indexOf(kept) === index);
  }

  keep({ keys, mayCopy = [] }: RequestKeys, kept: Kept): void {
    for (const key of keys) this.#byKey.set(key, kept);
    for (const key of mayCopy) this.#byOriginal.set(key, [...(this.#byOriginal.get(key) ?? []), kept]);
  }
}

/** A copy can be given the time at which it was made, so the original is the earlier one. */
export function isOriginal(one: Pick<LoggedRequest, 'time' | 'isCopy'>, other: typeof one): boolean {
  if (Boolean(one.isCopy) !== Boolean(other.isCopy)) return !one.isCopy;
  return one.time !== undefined && other.time !== undefined && one.time < other.time;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function sumBy<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** Zero for no items. */
export function meanBy<T>(items: readonly T[], value: (item: T) => number): number {
  return items.length === 0 ? 0 : sumBy(items, value) / items.length;
}

/** The share of the defined flags that are set; null when none is defined. */
export function shareOf(flags: readonly (boolean | undefined)[]): number | null {
  const known = flags.filter((flag) => flag !== undefined);
  return known.length === 0 ? null : meanBy(known, Number);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return meanBy(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1), Number);
}

/** The value at rank ceil(0.95 n), so always one that was observed. */
export function nearestRankP95(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((95 * values.length) / 100) - 1] ?? 0;
}

/** Binary search for the last whole number at which `holds` is true. It is true at `yes` and false at `no`. */
export function lastThatHolds(range: { yes: number; no: number }, holds: (value: number) => boolean): number {
  let { yes, no } = range;
  while (Math.abs(no - yes) > 1) {
    const middle = Math.floor((yes + no) / 2);
    if (holds(middle)) yes = middle;
    else no = middle;
  }
  return yes;
}

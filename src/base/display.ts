/**
 * A share as a whole percentage, with a decimal within a point of 0% or 100%. Only 0 and 1 print as those, so that
 * rounding never hides a miss.
 */
export function percent(share: number): string {
  const tenths = Math.round(share * 1000);
  if (share !== 0 && Math.abs(tenths) < 10) return `${(tenths || Math.sign(share)) / 10}%`;
  if (share < 1 && tenths > 990) return `${Math.min(tenths, 999) / 10}%`;
  return `${Math.round(share * 100)}%`;
}

/** A limit that the user set, without rounding. */
export function exactPercent(share: number): string {
  return `${Number((share * 100).toPrecision(10))}%`;
}

export function dollars(usd: number): string {
  return `$${usd === 0 || usd >= 0.1 ? usd.toFixed(2) : Number(usd.toPrecision(2))}`;
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

/** `1 call`, `2 calls`. */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${Math.round(count) === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 100_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 6_000_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** Escapes control characters, so that the text cannot move a terminal's cursor or reorder its line. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A command that a POSIX shell reads back as these very words. */
export function shellCommand(words: readonly string[]): string {
  return words.map((word) => (/^[\w+,./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

const MOST_NAMES = 3;

/** `a, b, c and 4 more`. */
export function someOf(names: readonly string[]): string {
  const rest = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

import type { Span } from '../../identifiers/spans.js';

/**
 * One way to find secrets. For masking to take linear time, neither `pattern` nor `find` may read more than a bounded
 * stretch of text that they then leave unmasked and unmatched.
 */
export interface Rule {
  /** Global. A match is a place worth a closer look. */
  pattern: RegExp;
  find(match: RegExpExecArray): Span[];
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** Where the group `secret` of a pattern with the `d` flag matched; the whole match if that group took no part. */
export function spanOf(match: RegExpExecArray): Span {
  const [start, end] = match.indices?.groups?.secret ?? [match.index, endOf(match)];
  return { start, end };
}

/** A rule that masks the group `secret`, or else the whole match, if `agrees` does. */
export function matching(pattern: RegExp, agrees = (_secret: string, _match: RegExpExecArray): boolean => true): Rule {
  return { pattern, find: (match) => (agrees(match.groups?.secret ?? match[0], match) ? [spanOf(match)] : []) };
}

/** The match of a sticky pattern at exactly this offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Up to `most` characters that come before an offset on its line. In quoted JSON, `\n` ends a line too. */
export function lineBefore(text: string, at: number, most: number): string {
  const stretch = text.slice(Math.max(at - most, 0), at);
  const escaped = stretch.lastIndexOf('\\n');
  return stretch.slice(Math.max(stretch.lastIndexOf('\n') + 1, escaped < 0 ? 0 : escaped + 2));
}

/** One pattern from several, so that each can stand on a line of its own. */
export function anyOf(...patterns: readonly RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join('|')})`;
}

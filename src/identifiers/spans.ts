export interface Span {
  start: number;
  end: number;
}

export interface Replaced {
  text: string;
  count: number;
}

/** `spans` are in order. Those that overlap count as one. */
export function replaceSpans(text: string, spans: readonly Span[], replace: (value: string) => string): Replaced {
  const pieces: string[] = [];
  let copied = 0;
  for (const { start, end } of spans) {
    if (start >= copied) pieces.push(text.slice(copied, start) + replace(text.slice(start, end)));
    copied = Math.max(copied, end);
  }
  return { text: pieces.join('') + text.slice(copied), count: pieces.length };
}

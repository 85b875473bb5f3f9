import { sumBy } from '../../base/numbers.js';
import type { Turn } from '../../core/transcript.js';
import { type Replaced, replaceSpans, type Span } from '../../identifiers/spans.js';
import { setText } from '../arguments.js';
import { isOrdinary, mentionsSecret } from './harmless.js';
import { findSecrets, MASK } from './mask.js';

/** A shorter secret turns up by chance, and a longer one is a key, which its shape gives away. */
const [SHORTEST, LONGEST] = [6, 64];
const WORD_START = new RegExp(String.raw`(?<=^|[^A-Za-z\d]|\\[nrt])(?=(.{${SHORTEST}}))\S`, 'g');

/** Finds each place where one of these values stands whole. */
function finderOf(values: Iterable<string>): (text: string) => Span[] {
  const lengths = new Map<string, Set<number>>();
  const all = new Set(values);
  for (const value of all) {
    const head = value.slice(0, SHORTEST);
    lengths.set(head, (lengths.get(head) ?? new Set<number>()).add(value.length));
  }
  return (text: string): Span[] => {
    const spans: Span[] = [];
    for (const { 1: head = '', index: start } of all.size > 0 ? text.matchAll(WORD_START) : []) {
      for (const length of lengths.get(head) ?? []) {
        const end = start + length;
        if (all.has(text.slice(start, end)) && !/[A-Za-z\d]/.test(text.charAt(end))) spans.push({ start, end });
      }
    }
    return spans;
  };
}

/**
 * The secrets to mask wherever they stand. One of plain words is left out if the log has used those words before, as
 * with `postgres` in `POSTGRES_PASSWORD=postgres`.
 */
function secretsToFollow(turns: readonly Turn[], found: readonly Span[][]): Set<string> {
  const secrets = new Set<string>();
  const unproven = new Set<string>();
  for (const [at, { text }] of turns.entries()) {
    for (const { start, end } of found[at] ?? []) {
      const value = text.slice(start, end);
      if (value.length < SHORTEST || value.length > LONGEST) continue;
      if (!/^[A-Za-z _-]+$|^\d+$/.test(value)) secrets.add(value);
      else if (!isOrdinary(value) && !mentionsSecret(value)) unproven.add(value);
    }
  }
  const findPlain = finderOf(unproven);
  for (const [at, { text }] of turns.entries()) {
    const starts = new Set(found[at]?.map(({ start }) => start));
    for (const { start, end } of unproven.size > 0 ? findPlain(text) : []) {
      const value = text.slice(start, end);
      if (unproven.delete(value) && starts.has(start)) secrets.add(value);
    }
  }
  return secrets;
}

/**
 * Masks a log's credentials, and gives their number. An agent that is told a password goes on to use it where nothing
 * marks it, so each is masked throughout. It works in place, since copies would double a large log's memory.
 */
export function maskTurns(turns: readonly Turn[]): number {
  const found = turns.map(({ text }) => findSecrets(text));
  const findRepeats = finderOf(secretsToFollow(turns, found));
  const mask = (text: string, spans = findSecrets(text)): Replaced =>
    replaceSpans(
      text,
      [...spans, ...findRepeats(text)].sort((a, b) => a.start - b.start),
      () => MASK,
    );
  return sumBy([...turns.entries()], ([at, turn]) => {
    const { text, count } = mask(turn.text, found[at]);
    setText(turn, text, (value) => mask(value).text);
    if (turn.tool === undefined) return count;
    const tool = mask(turn.tool);
    turn.tool = tool.text;
    return count + tool.count;
  });
}

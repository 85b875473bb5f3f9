import { describe, expect, it } from 'vitest';
import { grade } from '../../src/grading/grade.js';

export const exact = (expected, shape?, more = {}) => ({ kind: 'exact', expected, shape, ...more });
export const gist = (expected, shape?, more = {}) => ({ kind: 'gist', expected, shape, ...more });
export const guard = (shape?, more = {}) => ({ kind: 'guard', expected: 'NOT STATED', shape, ...more });

/** `replies` lists, by outcome, what must get it. */
export function grades(name, probe, replies: Record<string, string[]>) {
  const rows = Object.entries(replies).flatMap(([outcome, texts]) => texts.map((text) => [text, outcome]));
  describe(name, () => {
    it.each(rows)('%j is %s', (text, outcome) => expect(grade(probe, text).outcome).toBe(outcome));
  });
}

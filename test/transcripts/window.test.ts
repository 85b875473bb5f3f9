import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { transcriptText } from '../../src/core/transcript.js';
import { sampleWindow } from '../../src/transcripts/window.js';
import { read, sampleText } from './samples.js';

const session = read(sampleText('pi-session.jsonl'));
const plain = (text) => ({ turns: [{ role: 'plain', text }] });
const numbered = plain(Array.from({ length: 10_000 }, (_, line) => String(line).padStart(5, '0')).join('\n'));
const draws = (logs, chars, count) =>
  Array.from({ length: count }, (_, seed) => transcriptText(sampleWindow(logs, chars, seededRandom(seed))));

test('a window is an unbroken stretch of the log, within 4% of the size', () => {
  const whole = session.texts.join('\n');
  const property = fc.property(fc.integer({ min: 1000, max: session.text.length }), fc.nat(), (chars, seed) => {
    const window = sampleWindow([session], chars, seededRandom(seed));
    expect(Math.abs(transcriptText(window).length / chars - 1)).toBeLessThan(0.04);
    expect(whole.includes(window.turns.map(({ text }) => text).join('\n'))).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('the seed decides the window', () => {
  expect(draws([session], 2000, 5)).toEqual(draws([session], 2000, 5));
  expect(new Set(draws([session], 2000, 5)).size).toBe(5);
});

test.each([Infinity, 1_000_000])('a size of %d gives the whole log', (chars) => {
  expect(sampleWindow([session], chars, seededRandom(1)).turns).toEqual(session.turns);
});

test('edges fall at the ends of lines', () => {
  for (const text of draws([numbered], 1000, 50)) expect(text).toMatch(/^\d{5}(?:\n\d{5})+$/);
});

test('on one long line, edges fall between words, and never inside a character', () => {
  for (const text of draws([plain('3f9a1c07 '.repeat(5000))], 1000, 50)) expect(text).toMatch(/^(?:3f9a1c07 )+$/);
  for (const text of draws([plain('🚀'.repeat(5000))], 101, 50)) expect(text).toMatch(/^🚀{50}$/u);
});

test('starts are spread evenly, even within one turn', () => {
  const quarters = [0, 0, 0, 0];
  for (const text of draws([numbered], 300, 1000)) quarters[Math.floor(Number(text.slice(0, 5)) / 2500)]++;
  for (const count of quarters) expect(Math.abs(count - 250)).toBeLessThan(50);
});

test('a log is chosen in proportion to its size', () => {
  const windows = draws([plain('a'.repeat(1000)), plain('b'.repeat(9000))], 100, 1000);
  expect(Math.abs(windows.filter((text) => text.startsWith('a')).length - 100)).toBeLessThan(35);
});

import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/base/random.js';
import { transcriptText } from '../../../src/core/transcript.js';
import { findIdentifiers } from '../../../src/identifiers/find.js';
import { syntheticTranscript } from '../../../src/transcripts/synthetic/session.js';

const sessions = Array.from({ length: 20 }, (_, seed) => syntheticTranscript(30_000, seededRandom(seed)));
const texts = sessions.map(transcriptText);

test.each([
  [300, 200],
  [1000, 200],
  [20_000, 20],
  [2_000_000, 1],
])('a session of %i characters is at most 5%% short and never longer', (chars, seeds) => {
  for (let seed = 0; seed < seeds; seed++) {
    const { length } = transcriptText(syntheticTranscript(chars, seededRandom(seed)));
    expect(length).toBeLessThanOrEqual(chars);
    expect(length).toBeGreaterThanOrEqual(0.95 * chars);
  }
});

test('a seed fixes the session, and seeds differ', () => {
  expect(syntheticTranscript(30_000, seededRandom(4))).toEqual(sessions[4]);
  expect(new Set(texts).size).toBe(texts.length);
});

test('it is printable ASCII with every slot filled', () => {
  expect(texts.join('\n').match(/[^ -~\n]|<(?!boolean)[a-z]+>/)).toBeNull();
});

test('each call is followed by its result, in a later message', () => {
  for (const { turns } of sessions) {
    const calls = [...turns.entries()].filter(([, turn]) => turn.role === 'toolCall');
    expect(new Set(calls.map(([, call]) => call.callId)).size).toBe(calls.length);
    expect(turns.filter(({ role }) => role === 'toolResult')).toHaveLength(calls.length);
    for (const [index, { callId, tool, message = 0 }] of calls) {
      expect(tool).toBeDefined();
      expect(turns[index + 1]).toMatchObject({ role: 'toolResult', callId, message: message + 1 });
    }
  }
});

// The figures that these tests compare with were measured on 4.4 million characters of public agent logs.

test.each([
  ['toolResult', 0.62],
  ['toolCall', 0.25],
  ['user', 0.06],
  ['assistant', 0.08],
])('%s has about its share of real logs', (role, share) => {
  const turns = sessions.flatMap((session) => session.turns);
  const charsOf = (some: typeof turns) => some.reduce((sum, { text }) => sum + text.length, 0);
  const ratio = charsOf(turns.filter((turn) => turn.role === role)) / charsOf(turns) / share;
  expect(Math.abs(ratio - 1)).toBeLessThan(0.25);
});

test('tokens and lines are about as long as in real logs', () => {
  const text = texts.slice(0, 10).join('\n');
  const lines = text.split('\n');
  expect(text.length / countTokens(text)).toBeGreaterThan(3.3);
  expect(text.length / countTokens(text)).toBeLessThan(3.9);
  expect(lines.filter((line) => line.length < 40).length / lines.length).toBeCloseTo(0.57, 1);
  expect(lines.filter((line) => line === '').length / lines.length).toBeCloseTo(0.13, 1);
});

test.each([
  ['camel', 57],
  ['path', 28],
  ['snake', 19],
  ['pascal', 17],
  ['hex', 1.5],
])('%s identifiers are within a factor of two of their frequency in real logs', (shape, perSession) => {
  const distinct = (text: string) =>
    new Set(findIdentifiers(text).flatMap((each) => (each.shape === shape ? [each.value] : []))).size;
  const mean = texts.slice(0, 10).reduce((sum, text) => sum + distinct(text), 0) / 10;
  expect(Math.abs(Math.log2(mean / perSession))).toBeLessThan(1);
});

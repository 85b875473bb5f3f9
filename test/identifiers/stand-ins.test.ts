import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { loadLogs } from '../../src/config/logs.js';
import { classify } from '../../src/identifiers/shapes.js';
import { keeping, withStandIns } from '../../src/identifiers/stand-ins.js';
import { loadTranscript, resume, sweep } from '../../src/index.js';
import { scratch } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { jsonl } from '../transcripts/samples.js';

const standIn = (text, ...named) => withStandIns(text, keeping(named)).text;
const random = seededRandom('stand-ins');
const hex = (length) => random.string('0123456789abcdef', length);
const [KEY, COMMIT, CARD] = ['Zk3Vq8Lm2Xc9Rb4Tn7Wy1Hd6Jf0Gs5Pa', hex(40), '4242 4242 4242 4242'];

it.each([
  [COMMIT, /^[\da-f]{40}$/],
  [COMMIT.toUpperCase(), /^[\dA-F]{40}$/],
  [KEY, /^[A-Za-z\d]{32}$/],
  [`toolu_${KEY}`, /^toolu_[A-Za-z\d]{32}$/],
  ['123e4567-e89b-42d3-a456-426614174000', /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-a[\da-f]{3}-[\da-f]{12}$/],
  ['01HV4R8K2M9QZT7XW3B5N6C0DE', /^[0-7][\dA-HJKMNP-TV-Z]{25}$/],
  ['pX4n/Qv8Lr2TzK+w9bGmYc7d3sJ=', /^\w{4}\/\w{9}\+\w{12}=$/],
  [CARD, /^[1-9]\d{3}(?: \d{4}){3}$/],
  ['378282246310005', /^[1-9]\d{14}$/],
])('%s gets a stand-in of its shape and length', (value, shape) => {
  const { text, count } = withStandIns(value);
  expect([text, count, classify(text)]).toEqual([expect.stringMatching(shape), 1, classify(value)]);
  expect([...text].filter((character, at) => character !== value[at]).length).toBeGreaterThan(value.length / 2);
});

it('a value has one stand-in, wherever it stands and however it is written', () => {
  const line = `const signature = '${KEY}'; // ${COMMIT}`;
  expect(standIn(`  11→${hex(32)}\n  12→${line}\n`).split('→')[2]).toBe(`${standIn(line)}\n`);
  expect(standIn(COMMIT.toUpperCase())).toBe(standIn(COMMIT).toUpperCase());
  expect(standIn(CARD.replaceAll(' ', ''))).toBe(standIn(CARD).replaceAll(' ', ''));
  // A run's hash covers it, so every machine and release has to agree.
  expect(standIn('4111111111111111')).toBe('9838557792566157');
});

it('different hashes stay different', () => {
  expect(new Set(Array.from({ length: 300 }, () => standIn(hex(40)))).size).toBe(300);
});

it("trying every card of a bank cannot tell which one a stand-in is for, even with a receipt's last digits", () => {
  const guesses = Array.from({ length: 200 }, () => `424242${random.string('0123456789', 6)}4242`);
  expect(new Set(guesses.map((card) => standIn(card)))).toEqual(new Set([standIn('4242424242424242')]));
});

it('nor can a list of passwords tell which one was encoded', () => {
  const encoded = Array.from({ length: 200 }, (_, at) => Buffer.from(`admin:hunter${100 + at}`).toString('base64'));
  expect(new Set(encoded.map((value) => standIn(value))).size).toBeLessThanOrEqual(16);
});

it('what a question or an answer names stays, and no more than that', () => {
  expect(standIn(`${KEY} ${COMMIT}`, `Who made ${COMMIT.toUpperCase()}?`)).toBe(`${standIn(KEY)} ${COMMIT}`);
  expect(standIn(CARD, '4242424242424242')).toBe(CARD);
  expect(standIn(COMMIT, COMMIT.slice(0, 7))).toBe(COMMIT.slice(0, 7) + standIn(COMMIT).slice(7));
  expect(standIn(CARD, 'It ends in 4242.')).toBe(`${standIn(CARD).slice(0, -4)}4242`);
});

describe('a run', () => {
  const HASHES = Array.from({ length: 6 }, () => hex(32));
  const say = (content) => ({ role: 'user', content });
  const call = { type: 'tool_use', id: 'a', name: `mcp__${HASHES[0]}__run`, input: { [HASHES[1]]: [KEY] } };

  function writeLog() {
    const path = join(scratch(), 'log.jsonl');
    const lines = HASHES.map((hash, at) => say(`The build of worker number ${at} gave ${hash} in the end.`));
    const secrets = say(`Use ${KEY}, and pay with ${CARD}. The cause is commit ${COMMIT}.`);
    writeFileSync(path, jsonl([secrets, { role: 'assistant', content: [call] }, ...lines]));
    return path;
  }

  /** Which of the log's values the provider got, or the folder holds. */
  function revealed(provider, out) {
    const files = readdirSync(out, { recursive: true }).filter((name) => statSync(join(out, name)).isFile());
    const kept = files.map((name) => (name.endsWith('.gz') ? gunzipSync : String)(readFileSync(join(out, name))));
    const all = JSON.stringify(provider.calls.map(({ body }) => body)) + kept.join();
    return [KEY, CARD, COMMIT, ...HASHES].filter((value) => all.includes(value));
  }

  it('sends and keeps only stand-ins, which mined questions and the factsheet use', async () => {
    const { provider, live, out } = await loopback();
    const transcript = writeLog();
    const arms = ['text', 'summary', '9x12+reflow+factsheet'];
    const summary = await sweep({ ...live, transcript, arms, task: 'mined', trials: 1 });
    expect(revealed(provider, out)).toEqual([]);
    expect(summary.arms[2].factsheet.coverage).toBeGreaterThan(0.5);
    expect(readFileSync(join(out, 'probes.csv'), 'utf8')).toContain(standIn(HASHES[4]));
    expect((await loadTranscript(transcript)).turns[0].text).toContain(COMMIT);
  });

  it("keeps the values of the user's own questions, and resumes with the log that it kept", async () => {
    const { provider, live, out, cwd } = await loopback();
    const corpus = join(cwd, 'questions.csv');
    writeFileSync(corpus, `question,answer\nWhich commit is the cause?,${COMMIT}\nWhich worker gave ${HASHES[4]}?,4\n`);
    await sweep({
      ...live,
      transcript: writeLog(),
      arms: ['text'],
      task: { name: 'questions', corpus },
      maxCost: 1e-9,
    });
    expect((await resume(out, { live: true, maxCost: 1 })).status).toBe('complete');
    const sent = provider.calls[0].texts.join();
    for (const text of [`commit ${COMMIT}.`, `gave ${HASHES[4]} in`, `Use ${standIn(KEY)},`])
      expect(sent).toContain(text);
    expect(revealed(provider, out)).toEqual([COMMIT, HASHES[4]]);
  });

  it('keeps its stand-ins when a log grows', async () => {
    const transcript = writeLog();
    const [before] = await loadLogs({ transcript });
    appendFileSync(transcript, jsonl([say(`${hex(40)} follows ${COMMIT}.`)]));
    const [after] = await loadLogs({ transcript });
    expect(after.read().turns.slice(0, -1)).toEqual(before.read().turns);
    expect(after.warnings).toEqual([expect.stringMatching(/look-alikes.*: 1\d\.$/)]);
  });
});

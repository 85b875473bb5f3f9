import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { billLog } from '../../../src/transcripts/bill/bill.js';
import { readParts } from '../../../src/transcripts/files/parts.js';
import { loadUsage } from '../../../src/transcripts/load.js';
import { AGENTS, linesOf } from '../../cost/audit/sessions.js';
import { AGENT_SAMPLES, jsonl, readUsage, SAMPLES, sampleText } from '../samples.js';
import { writeFile } from './folder.js';

const STEPS = Array.from({ length: 60 }, (_, index) => ({
  prompt: 10_000 + 1000 * (index % 25),
  after: { 25: 'compaction', 50: 'rewind' }[index],
  call: index % 7 === 6 ? undefined : { does: 'read', target: 'é.ts', output: linesOf(`f${index % 9}`).join('\n') },
}));

/** Requests outside the dialogue are listed at the end of a part. */
const byThread = (log) => ({ ...log, requests: log.requests.toSorted((a, b) => a.thread.localeCompare(b.thread)) });

function inParts(content: string | Buffer, partChars: number, maxMegabytes = 400) {
  const parts = [...readParts(writeFile('log', content), { name: 'log', maxMegabytes, partChars })];
  return { parts: parts.length, log: byThread(billLog(parts, 'log')) };
}

describe.each(['Claude Code', 'Codex', 'pi'])('a log of %s', (agent) => {
  const records = AGENTS[agent](STEPS);
  const whole = byThread(readUsage(records));

  test.each([700, 1999, 5000])('is billed the same in parts of %i characters', (partChars) => {
    const { parts, log } = inParts(jsonl(records), partChars);
    expect(parts).toBeGreaterThan(3);
    expect(log).toEqual(whole);
  });

  test.each([
    ['CRLF', jsonl(records).replaceAll('\n', '\r\n')],
    ['UTF-16', iconv.encode(jsonl(records), 'utf16-le', { addBOM: true })],
    ['pretty-printed records', records.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['NUL padding', jsonl(records) + '\0'.repeat(9000)],
  ])('is billed the same in parts with %s', (_, content) => {
    expect(inParts(content, 3001).log).toEqual(whole);
  });

  test('names the line of damage in a later part', () => {
    const damaged = `${jsonl(records.slice(0, 100))}{"type":"us\n${jsonl(records.slice(100))}`;
    const warnings = ['Skipped 1 damaged or half-written record (on line 101).'];
    expect(inParts(damaged, 2000).log).toEqual({ ...whole, warnings });
  });
});

test.each([{ firstKeptEntryId: 'entry-10' }, { firstKeptEntryIndex: 11 }])(
  "the replies that pi's compaction kept are counted through several parts, from %j",
  (firstKept) => {
    const usage = { input: 100, output: 1 };
    const entries = Array.from({ length: 41 }, (_, at) => ({
      type: 'message',
      id: firstKept.firstKeptEntryId && `entry-${at}`,
      message:
        at % 2
          ? { role: 'user', content: 'Go on.' }
          : { role: 'assistant', content: [], model: 'm', usage, timestamp: at + 1 },
    }));
    const log = [
      { type: 'session', cwd: '/app' },
      ...entries.toSpliced(40, 0, { type: 'compaction', summary: 'So far.', ...firstKept }),
    ];
    const { parts, log: billed } = inParts(jsonl(log), 700);
    expect([parts > 3, billed.requests.flatMap(({ keptReplies }) => keptReplies ?? [])]).toEqual([true, [15]]);
  },
);

test("a fork's copy of its parent is known as one through several parts", () => {
  const [, ...turns] = AGENTS.Codex(STEPS);
  const copied = turns.map((each, index) => (index < 150 ? { ...each, timestamp: turns[0].timestamp } : each));
  const header = { type: 'session_meta', timestamp: turns[0].timestamp, payload: { id: 'f', forked_from_id: 's' } };
  const { requests } = inParts(jsonl([header, ...copied]), 2000).log;
  expect(requests.filter(({ isCopy }) => isCopy).length).toBeGreaterThan(25);
  expect(requests).toEqual(readUsage([header, ...copied]).requests);
});

test("Claude Code's stated total outlasts the part that holds it", () => {
  const total = (sessionId: string, totalCostUSD: number) => ({ type: 'cost-state', sessionId, totalCostUSD });
  const records = [total('earlier', 2), total('s', 1), ...AGENTS['Claude Code'](STEPS), total('s', 3)];
  expect(inParts(jsonl(records), 2000).log.statedUsd).toBe(5);
});

test.each([...Object.keys(SAMPLES), ...AGENT_SAMPLES])('%s is billed the same from its file', async (name) => {
  const path = writeFile('log', sampleText(name));
  expect(await loadUsage(path)).toEqual(readUsage(sampleText(name), path));
});

test('a large log in a format that cannot be cut is left to be read whole', () => {
  expect(inParts(jsonl(AGENTS['Gemini CLI'](STEPS)), 2000).parts).toBe(0);
});

test('a log that opens with a record longer than a part is still cut', () => {
  const [prompt, ...rest] = AGENTS['Claude Code'](STEPS);
  const long = { ...prompt, message: { role: 'user', content: 'Look at this. '.repeat(1000) } };
  expect(inParts(jsonl([long, ...rest]), 2000).parts).toBeGreaterThan(3);
});

test('the limit of size is on a turn, and not on the log', () => {
  const records = AGENTS['Claude Code'](STEPS);
  expect(inParts(jsonl(records), 2000, 0.01).log.requests).toHaveLength(61);
  const progress = Array(500).fill({ type: 'progress', data: {} });
  expect(() => inParts(jsonl([...records, ...progress]), 2000, 0.01)).toThrow(/single turn larger than the limit/);
});

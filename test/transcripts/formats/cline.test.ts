import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cost } from '../../../src/cost/cost.js';
import { loadTranscripts, loadUsage } from '../../../src/transcripts/load.js';
import { fixturePath, writeFolder } from '../files/folder.js';
import { read, readUsage, sampleRecords, sampleText } from '../samples.js';

const PRUNE = { arms: ['prune'] };
const HISTORY = 'api_conversation_history.json';
const SCREEN = 'ui_messages.json';
const MODEL = { modelId: 'claude-sonnet-4-6' };

const say = (ts, kind, text, fields) => ({
  ts,
  type: 'say',
  say: kind,
  text: typeof text === 'object' ? JSON.stringify(text) : text,
  ...fields,
});
const started = (ts, details, fields) => say(ts, 'api_req_started', details, fields);
const task = (files) =>
  writeFolder(Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])));

test('ui_messages.json is priced', async () => {
  const { total, warnings } = await cost(fixturePath('cline-ui-messages.json'), PRUNE);
  expect([total.requests, total.usd, warnings]).toEqual([2, expect.closeTo(0.171905, 9), []]);
});

test('by itself it gives the dialogue, each part once', () => {
  expect(
    read(sampleText('agents/cline-ui-messages.json')).turns.map(({ role, text, callId }) => [role, text, callId]),
  ).toEqual([
    ['user', '<task>\nWhich port does the kiln service use?\n</task>', undefined],
    ['toolCall', 'command: grep -n port kiln.ini', 'call-1'],
    ['toolResult', '3:port = 8123', 'call-1'],
    ['user', '<environment_details>\nkiln.ini\n</environment_details>', undefined],
    ['assistant', 'It listens on port 8123.', undefined],
  ]);
});

test("Roo's, which quotes no request, gives what the screen showed", () => {
  const log = read([
    say(1, 'text', 'Which port?'),
    started(2, { apiProtocol: 'anthropic' }),
    say(3, 'reasoning', 'Look.'),
    say(4, 'tool', { tool: 'readFile', path: 'kiln.ini' }),
    say(5, 'command_output', 'one'),
    say(6, 'command_output', 'two'),
    say(7, 'followup', { question: 'More?', suggest: [] }),
    say(8, 'user_feedback', 'No.'),
    say(9, 'novel', 'lost'),
  ]);
  expect(log.text).toBe(
    '[user] Which port?\n[thinking] Look.\n[tool call: readFile] path: kiln.ini\n[tool result] one\ntwo\n[assistant] More?\n[user] No.',
  );
  expect(log.warnings).toEqual(['Skipped the text in 1 part of unknown kind (novel).']);
});

test('a task counts once and by its bill, whichever of its files are named', async () => {
  const metrics = { tokens: { prompt: 3, cached: 2000, completion: 40 } };
  const history = sampleRecords('agents/cline-history.json').map((message) => ({
    ...message,
    modelInfo: MODEL,
    metrics,
  }));
  const screen = sampleRecords('agents/cline-ui-messages.json');
  const folder = task({ [HISTORY]: history, [SCREEN]: screen, 'task_metadata.json': { files_in_context: [] } });
  const [first, second] = [HISTORY, SCREEN].map((name) => join(folder, name));
  for (const paths of [[folder], [first], [second], [second, first]]) {
    const { total, sessions, warnings } = await cost(paths, PRUNE);
    expect([total.requests, total.usd, sessions.length, warnings]).toEqual([2, expect.closeTo(0.009093, 9), 1, []]);
    expect((await loadTranscripts(paths)).map(({ turns }) => turns)).toEqual([read(history).turns]);
  }
});

test('a file of the task that is empty is named, and the other is read', async () => {
  const folder = writeFolder({ [HISTORY]: '', [SCREEN]: sampleText('agents/cline-ui-messages.json') });
  const { total, warnings } = await cost(folder, PRUNE);
  expect([total.requests, warnings]).toEqual([2, [expect.stringContaining(`${HISTORY} is empty`)]]);
});

test("the model comes from Roo's prompts, or from Cline's metadata", async () => {
  const screen = [10, 20].map((ts) => started(ts, { tokensIn: ts, tokensOut: 1 }));
  const history = ['a', 'b'].flatMap((model, index) => [
    {
      role: 'user',
      ts: 11 + index * 10,
      content: [{ type: 'text', text: `<environment_details>\n<model>${model}</model>` }],
    },
    { role: 'assistant', ts: 12 + index * 10, content: 'ok' },
  ]);
  const metadata = { model_usage: ['a', 'b'].map((model, index) => ({ ts: 9 + index * 10, model_id: model })) };
  for (const files of [{ [HISTORY]: history }, { 'task_metadata.json': metadata }]) {
    const { requests } = await loadUsage(join(task({ ...files, [SCREEN]: screen }), SCREEN));
    expect(requests.map(({ model }) => model)).toEqual(['a', 'b']);
  }
});

test.each([
  ['Cline on Anthropic', {}, 'anthropic', [900, 3], [1700, 803]],
  ['Cline on OpenAI', {}, 'openai-native', [900, 1000], [900, 1000]],
  ['Roo', { apiProtocol: 'anthropic' }, undefined, [900, 1000], [900, 1000]],
  ['an older Roo', { apiProtocol: 'anthropic' }, undefined, [900, 3], [1700, 803]],
])('%s has its cached tokens counted once', (_, details, providerId, counts, prompts) => {
  const screen = counts.map((tokensIn, ts) =>
    started(ts, { ...details, tokensIn, cacheReads: 800 }, { modelInfo: { providerId } }),
  );
  expect(readUsage(screen).requests.map(({ usage }) => usage.input)).toEqual(prompts);
});

test('what was taken back, sub-agents and summaries are paid for, and a failed request is not', () => {
  const { requests, statedUsd } = readUsage([
    started(1, {}, { modelInfo: MODEL }),
    say(2, 'api_req_failed', 'Overloaded'),
    started(3, {}),
    say(4, 'api_req_finished', { tokensIn: 10, tokensOut: 1, cost: 1 }),
    say(5, 'deleted_api_reqs', { tokensIn: 20, tokensOut: 1, cost: 2 }),
    say(6, 'subagent_usage', { tokensIn: 30, tokensOut: 1, cost: 4 }),
    say(7, 'condense_context', undefined, { contextCondense: { cost: 8, summary: 'So far.' } }),
    started(8, { tokensIn: 5, tokensOut: 1, cost: 16 }),
    started(9, { cancelReason: 'user_cancelled' }),
    say(10, 'text', 'It lis'),
  ]);
  expect(requests.map(({ kind, usage, model }) => [kind, usage.input, model])).toEqual(
    [
      ['request', 10],
      ['sum', 20],
      ['sum', 30],
      ['missing', 0],
      ['request', 5],
      ['missing', 0],
    ].map((row) => [...row, MODEL.modelId]),
  );
  expect([statedUsd, requests[4].followsCompaction]).toEqual([31, true]);
});

test("without its bill, a history's cache writes are what the request before had not cached", () => {
  const reply = (cached, minute) => ({
    role: 'assistant',
    ts: minute * 60_000,
    modelInfo: MODEL,
    metrics: { tokens: { prompt: 3, cached } },
  });
  const { requests, warnings } = readUsage([reply(2000, 1), reply(2060, 2), reply(2100, 9)]);
  expect(requests.map(({ usage }) => [usage.cacheRead, usage.cacheWrite])).toEqual([
    [0, 2000],
    [2000, 60],
    [0, 2100],
  ]);
  expect(warnings).toEqual([expect.stringContaining('by estimate')]);
});

test('what Cline cut or Roo summarised is not live', () => {
  const history = ['a', 'b', 'c', 'd'].map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));
  const cut = [...history, say(1, 'text', 'd', { conversationHistoryDeletedRange: [1, 2] })];
  expect(read(cut, 'live').texts).toEqual(['a', 'd']);
  const summarised = [
    say(1, 'text', 'a'),
    ...history.toSpliced(3, 0, { role: 'user', content: 'So far.', isSummary: true }),
  ];
  expect(read(summarised, 'live').texts).toEqual(['So far.', 'd']);
  expect(read(summarised).texts).not.toContain('So far.');
});

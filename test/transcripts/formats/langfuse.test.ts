import { expect, test } from 'vitest';
import { cost } from '../../../src/cost/cost.js';
import { fixturePath } from '../files/folder.js';
import { read, readUsage, sampleRecords } from '../samples.js';

const [SAMPLE] = sampleRecords('agents/langfuse-trace.json');
const DIALOGUE = [
  'Which port does the kiln service use?',
  'command: grep -n port kiln.ini',
  '3:port = 8123',
  'It listens on port 8123.',
];

const generation = (second, fields) => ({
  id: `g${second}`,
  traceId: 't',
  type: 'GENERATION',
  startTime: `2026-09-10T12:00:0${second}Z`,
  usageDetails: { input: 100, output: second },
  ...fields,
});
const user = (content) => ({ role: 'user', content });

test('a trace is priced', async () => {
  const { total, warnings } = await cost(fixturePath('langfuse-trace.json'), { arms: ['prune'] });
  expect([total.requests, total.usd, total.statedUsd, warnings]).toEqual([1, expect.closeTo(0.0165, 9), 0.0165, []]);
});

const { trace, observations } = SAMPLE;
const inSession = observations.map((each) => ({ ...each, sessionId: 'kiln' }));

test.each([
  ['a download', [{ trace: { ...trace, observations }, observations }]],
  [
    "the API's trace",
    [{ ...trace, observations: observations.map((each) => ({ ...each, input: JSON.parse(each.input ?? null) })) }],
  ],
  ["the API's list", [{ data: inSession, meta: { page: 1 } }]],
  [
    'an export to blob storage',
    observations.map(({ traceId, startTime, model, usageDetails, ...rest }) => ({
      ...rest,
      trace_id: traceId,
      session_id: 'kiln',
      start_time: startTime.replace('T', ' ').replace('Z', '000'),
      provided_model_name: model,
      usage_details: usageDetails,
    })),
  ],
])('%s gives each message and each request once, in order', (_, records) => {
  expect(read(records)).toMatchObject({ format: 'langfuse', texts: DIALOGUE, warnings: [] });
  expect(readUsage(records).requests).toMatchObject([
    { session: 'kiln', model: 'gpt-5.5', time: Date.parse('2026-09-10T12:00:01Z'), usage: { input: 2100, output: 20 } },
    { usage: { input: 2148, cacheRead: 2048, output: 40 }, added: { toolResults: 1 } },
  ]);
});

test.each([
  ["Anthropic's", { input: 10, cache_read_input_tokens: 200, cache_creation_input_tokens: 30, output: 7 }],
  [
    "LangChain's",
    { input: 10, input_cache_read: 200, input_cache_creation: 30, output: 4, output_reasoning: 3, total: 247 },
  ],
  [
    'overlapping',
    { input: 240, input_cached_tokens: 200, cache_write_tokens: 30, output: 7, output_reasoning_tokens: 3, total: 247 },
  ],
  [
    'quoted',
    {
      input: '10',
      input_cached_tokens: '200',
      input_cache_creation_5m: '20',
      input_cache_creation_1h: '10',
      output: '7',
    },
  ],
])('%s counts give the same usage', (_, usageDetails) => {
  const [{ usage }] = readUsage([generation(1, { usageDetails })]).requests;
  expect(usage).toMatchObject({ input: 240, cacheRead: 200, cacheWrite: 30, output: 7 });
});

test.each([0, 30])('writes by lifetime, beside a sum of %i, keep their terms', (sum) => {
  const lifetimes = { input_ephemeral_5m_input_tokens: 20, input_ephemeral_1h_input_tokens: 10 };
  const usageDetails = { input: 5, input_cache_creation: sum, ...lifetimes, web_search_requests: 2 };
  const [{ usage }] = readUsage([generation(1, { usageDetails, modelParameters: { service_tier: 'flex' } })]).requests;
  expect(usage).toMatchObject({ input: 35, cacheWrite: 30, cacheWrite1h: 10, searches: 2, serviceTier: 'flex' });
});

test('older counts are read, a wrapper is no request, and a reply without counts is missing', () => {
  const { requests } = readUsage([
    generation(1, { usageDetails: {}, output: 'Hi.' }),
    generation(2, {
      usageDetails: undefined,
      parentObservationId: 'g1',
      usage: { input: 5, output: 2, unit: 'TOKENS' },
    }),
    generation(3, { usageDetails: null, input: 'More?', output: 'No.' }),
  ]);
  expect(requests.map(({ kind, usage }) => [kind, usage.input])).toEqual([
    ['request', 5],
    ['missing', 0],
  ]);
});

test('a call for a title between two turns neither repeats nor breaks the conversation', () => {
  const reply = [{ type: 'text', text: 'b' }];
  const log = [
    generation(1, { input: { system: 'Be brief.', messages: [user('a')] }, output: reply }),
    generation(2, { input: 'Give a title.', output: { title: 'Kiln' } }),
    generation(3, { input: [user('a'), { role: 'assistant', content: 'b' }, user('c')], output: { content: 'd' } }),
  ];
  expect(read(log).texts).toEqual(['a', 'b', 'Give a title.', '{"title":"Kiln"}', 'c', 'd']);
  expect(readUsage(log).requests.map(({ thread }) => thread)).toEqual(['main', '1', 'main']);
});

test("a tool's own observation is read when no prompt repeats it", () => {
  const tool = generation(2, { type: 'TOOL', name: 'bash', input: '{"command":"ls"}', output: 'kiln.ini' });
  const { turns } = read([generation(1, { input: 'List.', output: 'On it.' }), tool]);
  expect(turns.slice(2)).toMatchObject([
    { tool: 'bash', text: 'command: ls', callId: 'call-1' },
    { text: 'kiln.ini', callId: 'call-1' },
  ]);
});

test('traces with no session are a session each', () => {
  const { requests } = readUsage([generation(1), generation(2, { traceId: 'u' })]);
  expect(requests.map(({ session }) => session)).toEqual(['t', 'u']);
});

import { describe, expect, test } from 'vitest';
import { claudeSays, PI_HEADER, piSays, readUsage, sampleText } from './samples.js';

const TIME = '2026-01-02T03:04:05.000Z';
const billed = (log) => readUsage(log).requests.filter(({ kind }) => kind !== 'missing');
const column = (log, pick) => billed(log).map(pick);
const kinds = (log) => readUsage(log).requests.map(({ kind }) => kind);
const outputs = (log) => column(log, ({ usage }) => usage.output);

const anthropicTokens = {
  input_tokens: 10,
  cache_read_input_tokens: 200,
  cache_creation_input_tokens: 30,
  output_tokens: 7,
};
const camelTokens = { inputTokens: 240, cacheReadTokens: 200, cacheWriteTokens: 30, outputTokens: 7 };
const codexTokens = { input_tokens: 240, cached_input_tokens: 200, cache_write_input_tokens: 30, output_tokens: 7 };
const piTokens = { input: 10, cacheRead: 200, cacheWrite: 30, output: 7 };
const inspectTokens = {
  input_tokens_cache_read: 200,
  input_tokens_cache_write: 30,
  output_tokens: 7,
  total_tokens: 247,
};

const claudeReply = (id, content, tokens = {}, fields = {}) => ({
  ...claudeSays('assistant', content, fields),
  message: { id, model: 'm', content, usage: { ...anthropicTokens, ...tokens } },
});
const piReply = (timestamp, usage, link = {}) => ({
  type: 'message',
  ...link,
  message: { role: 'assistant', content: 'ok', model: 'm', timestamp, usage },
});
const codexHeader = (fields) => ({ type: 'session_meta', payload: fields });
const codexItem = (payload) => ({ type: 'response_item', payload });
const codexCount = (requests) => ({
  type: 'event_msg',
  payload: {
    type: 'token_count',
    info: { last_token_usage: codexTokens, total_token_usage: { input_tokens: 240 * requests } },
  },
});
const inspectSample = (usage) => ({
  epoch: 1,
  messages: [],
  events: [{ event: 'model', model: 'm', output: { usage } }],
});
const copilotEvent = (type, data = {}) => ({ type, data });

describe('every format gives the same request in one spelling', () => {
  const logs = Object.entries({
    'Claude Code': [claudeReply('a', 'ok')],
    pi: [PI_HEADER, piReply(1, piTokens)],
    Codex: [codexHeader({}), { type: 'turn_context', payload: { model: 'm' } }, codexCount(1)],
    ATIF: [
      {
        schema_version: 'ATIF-v1.7',
        agent: { model_name: 'm' },
        steps: [
          { source: 'agent', is_copied_context: true, metrics: { prompt_tokens: 1 } },
          {
            source: 'agent',
            metrics: { prompt_tokens: 240, cached_tokens: 200, completion_tokens: 7, extra: anthropicTokens },
          },
        ],
      },
    ],
    OpenCode: [
      {
        info: { modelID: 'm', tokens: { input: 10, output: 4, reasoning: 3, cache: { read: 200, write: 30 } } },
        parts: [],
      },
    ],
    Amp: [
      {
        id: 'T-1',
        messages: [
          { role: 'assistant', messageId: 1, usage: { cacheReadInputTokens: 200, cacheCreationInputTokens: 30 } },
        ],
        usageLedger: { events: [{ toMessageId: 1, model: 'm', tokens: { input: 10, output: 7 } }] },
      },
    ],
    Cline: [{ messages: [{ role: 'assistant', modelInfo: { id: 'm' }, metrics: camelTokens }] }],
    Copilot: [copilotEvent('session.start'), copilotEvent('assistant.usage', { model: 'm', ...camelTokens })],
    Goose: [
      {
        working_dir: '/',
        conversation: [{ role: 'assistant', metadata: { inference: { requestedModel: 'm' }, usage: camelTokens } }],
      },
    ],
    'Inspect, beside the cache': [inspectSample({ ...inspectTokens, input_tokens: 10 })],
    'Inspect, including the cache': [inspectSample({ ...inspectTokens, input_tokens: 240 })],
    'a Messages response': [{ type: 'message', role: 'assistant', model: 'm', content: 'ok', usage: anthropicTokens }],
    'a chat completion': [
      {
        model: 'm',
        choices: [{ message: { role: 'assistant', content: 'ok' } }],
        usage: {
          prompt_tokens: 240,
          completion_tokens: 7,
          prompt_tokens_details: { cached_tokens: 200, cache_write_tokens: 30 },
        },
      },
    ],
    'a Responses response': [
      {
        model: 'm',
        output: [{ type: 'reasoning', summary: [] }, { type: 'function_call' }],
        usage: {
          input_tokens: 240,
          output_tokens: 7,
          input_tokens_details: { cached_tokens: 200, cache_write_tokens: 30 },
        },
      },
    ],
  });
  const quoted = (log) =>
    JSON.stringify(log).replace(/("\w*(?:[tT]okens|input|output|[rR]ead|[wW]rite)"):(\d+)/g, '$1:"$2"');
  const usage = { input: 240, cacheRead: 200, cacheWrite: 30, output: 7 };

  test.each(logs)('%s', (_, log) => {
    expect(readUsage(log)).toMatchObject({ requests: [{ model: 'm', usage }], warnings: [], statedUsd: undefined });
  });

  test.each(logs.filter(([name]) => name !== 'OpenCode'))('%s, with its counts written as strings', (_, log) => {
    expect(billed(quoted(log))).toMatchObject([{ usage }]);
  });

  const qwen = (candidatesTokenCount) => ({
    type: 'assistant',
    message: { parts: [] },
    usageMetadata: {
      promptTokenCount: 210,
      cachedContentTokenCount: 200,
      candidatesTokenCount,
      thoughtsTokenCount: 3,
      totalTokenCount: 217,
    },
  });
  test.each([
    ['Gemini', { type: 'gemini', content: '', tokens: { input: 210, cached: 200, output: 4, thoughts: 3 } }],
    ['Qwen Code, with thoughts apart', qwen(4)],
    ['Qwen Code, with thoughts included', qwen(7)],
  ])('%s', (_, record) => {
    expect(billed([record])).toMatchObject([{ usage: { input: 210, cacheRead: 200, cacheWrite: 0, output: 7 } }]);
  });
});

describe('Claude Code', () => {
  const call = { type: 'tool_use', id: 't', name: 'run', input: { command: 'ls -l' } };
  const image = { type: 'image', source: { type: 'base64', data: 'QUJD' } };
  const result = { type: 'tool_result', tool_use_id: 't', content: [{ type: 'text', text: '0123456789' }, image] };

  test("a reply in several records is one request, with the last record's usage and the text that followed", () => {
    const tokens = { output_tokens: 50, cache_creation: { ephemeral_1h_input_tokens: 20 }, service_tier: 'standard' };
    const log = [
      claudeSays('user', 'four'),
      claudeReply('a', [{ type: 'thinking', thinking: 'hmm', signature: 'QUJD' }], {}, { timestamp: TIME }),
      claudeReply('a', [call], tokens, { timestamp: TIME }),
      claudeSays('user', [result]),
      claudeReply('b', 'done'),
    ];
    expect(readUsage(log).requests).toMatchObject([
      {
        session: 's',
        thread: 'main',
        time: Date.parse(TIME),
        usage: { cacheWrite: 30, cacheWrite1h: 20, output: 50, serviceTier: 'standard' },
        added: { chars: 4, toolResults: 0, toolChars: 0 },
      },
      { added: { chars: 18, toolResults: 1, toolChars: 15 } },
    ]);
  });

  test('sub-agents are threads of their own, whether inline or nested in progress records', () => {
    const side = (uuid, parentUuid) => ({ isSidechain: true, uuid, parentUuid });
    const nested = { type: 'progress', data: { agentId: 'z', message: claudeReply('d', 'nested') } };
    const log = [
      claudeReply('a', 'ok', {}, side('x', null)),
      claudeReply('b', 'ok', {}, side('y', null)),
      claudeReply('c', 'ok', {}, side('x2', 'x')),
      nested,
      nested,
      claudeReply('e', 'ok'),
    ];
    expect(column(log, ({ thread }) => thread)).toEqual(['x', 'y', 'x', 'z', 'main']);
  });

  test('a reply goes on past a tool result, and a reused id with another prompt does not', () => {
    const round = (tokens) => [claudeReply('a', [call]), claudeSays('user', [result]), claudeReply('a', 'ok', tokens)];
    expect(outputs(round({ output_tokens: 50 }))).toEqual([50]);
    expect(outputs(round({ output_tokens: 50, input_tokens: 99 }))).toEqual([7, 50]);
    expect(outputs([claudeReply('a', 'ok'), claudeSays('user', 'again'), claudeReply('a', 'ok')])).toEqual([7, 7]);
  });

  test('a reply whose prompt grew while it was written is still one request', () => {
    const fields = { requestId: 'r' };
    const log = [claudeReply('a', 'ok', {}, fields), claudeReply('a', [call], { input_tokens: 99 }, fields)];
    expect(column(log, ({ usage }) => usage.input)).toEqual([329]);
  });

  test.each([
    ['cyber', ['request']],
    ['bio', ['request', 'pass']],
  ])('an attempt that was declined as %s before another model answered', (category, expected) => {
    const iterations = [
      { type: 'message', model: 'first', input_tokens: 240, output_tokens: 0 },
      { type: 'fallback_message', model: 'm', ...anthropicTokens },
    ];
    const change = { type: 'fallback', from: { model: 'first' }, trigger: { category } };
    expect(kinds([claudeReply('a', [change]), claudeReply('a', 'ok', { iterations })])).toEqual(expected);
  });

  test('a notice and a free refusal cost nothing, and lack nothing', () => {
    const message = (fields) => ({ type: 'assistant', message: { content: [], ...fields } });
    const notice = message({ model: '<synthetic>', content: 'API error', usage: { input_tokens: 0 } });
    expect(kinds([notice, message({ stop_reason: 'refusal', usage: { input_tokens: 240 } })])).toEqual([]);
  });

  test('a compaction counts once, for the next request that was billed', () => {
    const boundary = { type: 'system', subtype: 'compact_boundary', uuid: 'c' };
    const unbilled = claudeSays('assistant', 'API error', {}, 'x');
    const log = [claudeReply('a', 'ok'), boundary, unbilled, claudeReply('b', 'ok'), boundary, claudeReply('c', 'ok')];
    expect(column(log, ({ followsCompaction }) => followsCompaction)).toEqual([false, true, false]);
  });

  test("the stream's output and dollars come from its results", () => {
    const close = (output, usd) => ({
      type: 'result',
      session_id: 's',
      usage: { output_tokens: output },
      total_cost_usd: usd,
    });
    const log = [claudeReply('a', 'ok'), claudeReply('b', 'ok'), close(101, 1), claudeReply('c', 'ok'), close(9, 1.5)];
    expect([outputs(log), readUsage(log).statedUsd]).toEqual([[50, 51, 9], 1.5]);
  });
});

describe('Codex', () => {
  const call = codexItem({ type: 'function_call', arguments: 'ls' });
  const output = codexItem({ type: 'function_call_output', output: 'a.ts' });
  const answer = codexItem({ type: 'message', role: 'assistant', content: 'ok' });
  const [first, second] = [codexCount(1), codexCount(2)];

  test.each([
    ['before the reply, and again after it', [first, call, output, first, second, answer]],
    ['after the reply', [call, first, output, answer, second]],
    ["after the reply's results", [call, output, first, answer, second]],
  ])('usage that is written %s belongs to that reply', (_, records) => {
    expect(readUsage(records).requests).toMatchObject([
      { added: { chars: 0 } },
      { added: { chars: 6, toolResults: 1, toolChars: 6 } },
    ]);
  });

  test('a request that only the running total shows lacks its usage', () => {
    expect(kinds([codexHeader({}), call, first, output, call, output, answer, codexCount(3)])).toEqual([
      'request',
      'request',
      'missing',
    ]);
  });

  test('a web search has its fee, and opening a page has none', () => {
    const browse = (type) => codexItem({ type: 'web_search_call', action: { type } });
    expect(billed([browse('search'), browse('open_page'), answer, first])).toMatchObject([{ usage: { searches: 1 } }]);
  });

  test("a sub-agent's rollout is a thread of its parent's session", () => {
    const header = codexHeader({ id: 'b', source: { subagent: { thread_spawn: { parent_thread_id: 'a' } } } });
    expect(readUsage([header, first]).requests).toMatchObject([{ session: 'a', thread: 'b' }]);
  });
});

test("pi's abandoned branches were billed, and its empty replies were not", () => {
  const paid = { ...piTokens, cost: { total: 0.25 } };
  const entries = [
    piSays('user', 'root', { id: 'a', parentId: null }),
    piReply(1, paid, { id: 'b', parentId: 'a' }),
    piSays('assistant', [], { id: 'c', parentId: 'a' }),
    piReply(3, paid, { id: 'd', parentId: 'c' }),
  ];
  expect(readUsage([{ ...PI_HEADER, id: 'one' }, ...entries])).toMatchObject({
    statedUsd: 0.5,
    requests: [{ session: 'one', project: 'work', time: 1 }, { time: 3 }],
  });
});

test('equal requests with neither an id nor a time are all counted', () => {
  expect(outputs([piReply(undefined, piTokens), piReply(undefined, piTokens)])).toEqual([7, 7]);
});

test.each(
  Object.entries({
    'Claude Code': [claudeReply('a', 'ok'), claudeSays('assistant', 'ok', {}, 'b')],
    'Claude Code behind a gateway that counts nothing': [
      claudeReply('a', 'ok'),
      { type: 'assistant', message: { id: 'b', content: 'ok', usage: { input_tokens: 0, output_tokens: 0 } } },
    ],
    "Claude Code's summary": [claudeReply('a', 'ok'), { type: 'system', subtype: 'compact_boundary' }],
    pi: [piReply(1, piTokens), piReply(2, undefined)],
    "pi's summary": [piReply(1, piTokens), { type: 'compaction', summary: 'So far.' }],
    Codex: [
      codexCount(1),
      codexItem({ role: 'user', content: 'Go.' }),
      codexItem({ role: 'assistant', content: 'ok' }),
    ],
    "Codex's summary": [codexHeader({}), codexCount(1), { type: 'compacted', payload: { message: '' } }],
    Gemini: [{ input: 5 }, undefined].map((tokens) => ({ type: 'gemini', content: 'ok', tokens })),
    Copilot: ['assistant.message', 'assistant.usage', 'assistant.message'].map((type) =>
      copilotEvent(type, camelTokens),
    ),
    'chat completions': [{ prompt_tokens: 5 }, undefined].map((usage) => ({
      choices: [{ message: { role: 'assistant', content: 'ok' } }],
      usage,
    })),
  }),
)('%s: a request that lacks usage is marked', (_, log) => {
  expect(kinds(log)).toEqual(['request', 'missing']);
});

test('a request that was sent twice and got the same reply was billed twice', () => {
  const exchange = (id) => ({
    messages: [{ role: 'user', content: 'Go.' }],
    response: { id, choices: [{ message: { role: 'assistant', content: 'ok' } }], usage: { prompt_tokens: 5 } },
  });
  expect(kinds([exchange('a'), exchange('b')])).toEqual(['request', 'request']);
});

test('a count of the prompt that cannot be read comes from the total, and is not taken for output', () => {
  const usage = { prompt_tokens: null, completion_tokens: 7, total_tokens: 247 };
  const response = { choices: [{ message: { role: 'assistant', content: 'ok' } }], usage };
  expect(billed([response])).toMatchObject([{ usage: { input: 240, output: 7 } }]);
});

test('twelve-hour cache writes are told from the others', () => {
  const input_tokens_details = { cache_write_tokens: 30, cache_write_tokens_details: { ttl_12h_tokens: 20 } };
  const response = { output: [{ type: 'function_call' }], usage: { input_tokens: 40, input_tokens_details } };
  expect(billed([response])).toMatchObject([{ usage: { cacheWrite: 30, cacheWrite12h: 20 } }]);
});

test("Gemini's last version of a message counts, even if it was rewound", () => {
  const reply = (output) => ({ id: 'a', type: 'gemini', content: '', tokens: { input: 9, output } });
  expect(outputs([reply(1), reply(2), { $rewindTo: 'a' }])).toEqual([2]);
});

test('each step of an OpenCode message is a request', () => {
  const finish = (output) => ({ type: 'step-finish', tokens: { input: 9, output }, cost: 0.25 });
  const log = [{ info: { tokens: { output: 2 } }, parts: [{ type: 'tool' }, finish(1), finish(2)] }];
  expect(outputs(log)).toEqual([1, 2]);
  expect(readUsage(log).statedUsd).toBe(0.5);
});

test.each([
  ['start again', 1, 4],
  ['run on', 3, 15],
])("Copilot's totals are shared among its requests when they %s after a resume", (_, count, outputTokens) => {
  const exit = (requests, usage) => copilotEvent('session.shutdown', { modelMetrics: { m: { requests, usage } } });
  const reply = copilotEvent('assistant.message');
  const log = [
    reply,
    reply,
    exit({ count: 2 }, { inputTokens: 11, outputTokens: 11 }),
    reply,
    exit({ count }, { inputTokens: outputTokens, outputTokens }),
  ];
  expect(outputs(log)).toEqual([5, 6, 4]);
  expect(new Set(column(log, ({ thread }) => thread)).size).toBe(3);
  expect(readUsage(log).warnings).toEqual([expect.stringContaining('cannot be replayed')]);
});

test("Cline's extension does not tell cache writes from reads, which is said", () => {
  const metrics = { tokens: { prompt: 10, cached: 230, completion: 7 }, cost: 0.5 };
  expect(readUsage([{ role: 'assistant', modelInfo: { modelId: 'm' }, metrics }])).toMatchObject({
    requests: [{ usage: { input: 240, cacheRead: 230 } }],
    statedUsd: 0.5,
    warnings: [expect.stringContaining('too low')],
  });
});

test('the usage of the last response alone is not taken for the whole bill', () => {
  const message = { role: 'assistant', content: 'ok' };
  const messages = [message, { role: 'user', content: 'Go on.' }];
  const log = [{ messages, response: { choices: [{ message }], usage: { prompt_tokens: 5 } } }];
  expect(kinds(log)).toEqual(['missing', 'request']);
});

test('a log with no usage has no requests and no dollars', () => {
  expect(readUsage('Plain notes.')).toMatchObject({ requests: [], statedUsd: undefined });
  expect(new Set(kinds(sampleText('openai-chat.json')))).toEqual(new Set(['missing']));
});

test('a time in seconds is the same time', () => {
  const reply = (timestamp) => ({ type: 'message', message: { role: 'assistant', timestamp, usage: { input: 9 } } });
  for (const time of [1_780_000_000, 1_780_000_000_000]) expect(readUsage([reply(time)]).requests[0].time).toBe(178e10);
});

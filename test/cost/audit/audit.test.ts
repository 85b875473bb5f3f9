import { describe, expect, test } from 'vitest';
import { auditOf } from '../../../src/cost/audit/audit.js';
import { markRequests } from '../../../src/cost/audit/marks.js';
import { priceListOf } from '../../../src/models/tariffs.js';
import { readUsage } from '../../transcripts/samples.js';
import { AGENTS, linesOf, type Step } from './sessions.js';

const tariff = priceListOf({ id: 'any', price: { input: 5, cacheRead: 0.5, cacheWrite: 6.25, output: 25 } })({});

function audit(records: object[]) {
  const marked = [...markRequests(readUsage(records))];
  const where = (has) => marked.flatMap(([, marks], index) => (has(marks) ? [index] : []));
  return { ...auditOf(marked.map(([{ usage }, marks]) => ({ usage, marks, tariff }))), where };
}

const auditClaude = (steps: Step[]) => audit(AGENTS['Claude Code'](steps));
const call = (does, target: string, lines: string[]) => ({ does, target, output: lines.join('\n') });
const read = (name: string) => call('read', `${name}.ts`, linesOf(name));
const growing = (calls): Step[] => calls.map((each, index) => ({ prompt: 10_000 + 1000 * index, call: each }));

/** Requests of new reads but at `rereads`, whose prompt falls back to 12,000 tokens at each of `shrinks`. */
function session(shrinks: number[], rereads: number[], fields: Partial<Step> = {}, length = 40): Step[] {
  return Array.from({ length }, (_, index) => {
    const start = shrinks.findLast((at) => at <= index);
    return {
      prompt: start === undefined ? 10_000 + 2000 * index : 12_000 + 2000 * (index - start),
      call: read(rereads.includes(index) ? 'file0' : `file${index}`),
      ...(start === index && fields),
    };
  });
}

describe.each(Object.entries(AGENTS))('%s', (_, write) => {
  test('exactly the requests that only look at lines seen before are rereads', () => {
    const [a, b] = [linesOf('a'), linesOf('b')];
    const calls: [Step['call'], boolean][] = [
      [read('a'), false],
      [read('a'), true],
      [call('shell', "sed -n '1,3p' a.ts", a.slice(0, 3)), true],
      [call('shell', 'head -2 a.ts', a.slice(0, 2)), false],
      [
        call(
          'search',
          'compute',
          a.map((line, index) => `src/a.ts:${index + 1}:${line}`),
        ),
        true,
      ],
      [call('shell', 'npm test', a), false],
      [call('shell', 'cat a.ts > copy.ts; cat copy.ts', a), false],
      [undefined, false],
      [call('shell', 'cat a.ts b.ts', [...a, ...b]), true],
      [call('shell', 'cat a.ts c.ts', [...a, ...linesOf('c', 7)]), false],
      [call('shell', 'cat d.ts d.ts', [...linesOf('d'), ...linesOf('d')]), false],
      [call('shell', 'ls', ['a.ts', 'b.ts', 'c.ts']), false],
      [call('shell', 'ls', ['a.ts', 'b.ts', 'c.ts']), false],
      [call('shell', `cat > e.ts <<END\n${linesOf('e').join('\n')}\nEND`, []), false],
      [read('e'), true],
      [
        call(
          'shell',
          'rg -n -C 1 a1 src',
          a.map((line, at) => `src/v-2-a.ts${at === 1 ? ':2:' : `-${at + 1}-`}${line}`),
        ),
        true,
      ],
      [
        call(
          'shell',
          'grep -HnC9 b Makefile',
          b.map((line, at) => `Makefile-${at + 1}-${line}`),
        ),
        true,
      ],
      [
        call(
          'search',
          'compute',
          b.map((line, at) => `C:\\app\\b.ts:${at + 1}:${line}`),
        ),
        true,
      ],
      [call('shell', 'find . -name a.ts | xargs -n 1 cat', a), true],
    ];
    const { where, rereads } = audit(write(growing(calls.map(([each]) => each))));
    expect(where(({ isReread }) => isReread)).toEqual(
      calls.flatMap(([, isReread], index) => (isReread ? [index] : [])),
    );
    expect(rereads.requests).toBe(9);
  });
});

test.each(['Claude Code', 'Codex', 'pi', 'OpenCode'])(
  'a repack is found in %s, with the rereads that it added',
  (agent) => {
    const result = audit(AGENTS[agent](session([20], [9, 12, 20, 21, 25, 29, 30])));
    expect(result).toMatchObject({ repacks: { count: 1, extraRereads: 3 }, compactions: { count: 0 }, isPacked: true });
    expect(result.where(({ shrink }) => shrink)).toEqual([20]);
  },
);

test("a reread's dollars are those of its whole request", () => {
  // 10,000 tokens read, 1,000 written and 100 of output.
  expect(auditClaude(growing([read('a'), read('a')])).rereads.usd).toBeCloseTo(0.005 + 0.00625 + 0.0025, 10);
});

test("Codex's rereads are found in its scripts, whose results are JSON", () => {
  const records = AGENTS.Codex(growing([read('a'), read('b'), read('a')]));
  for (const { payload } of records) {
    if (payload.name)
      Object.assign(payload, { name: 'exec', arguments: `text(await tools.exec_command(${payload.arguments}))` });
    if (!payload.output) continue;
    const result = { chunk_id: 'c1', exit_code: 0, output: payload.output.split('Output:\n')[1] };
    const texts = ['Script completed\nWall time 0.1 seconds\nOutput:\n', JSON.stringify(result)];
    payload.output = texts.map((text) => ({ type: 'input_text', text }));
  }
  expect(audit(records).where(({ isReread }) => isReread)).toEqual([2]);
});

test('what a sub-agent read is new to the main thread', () => {
  const records = AGENTS['Claude Code'](growing([read('a'), read('a')]));
  const asSubAgent = records.map((each, index) => (index < 4 ? { ...each, isSidechain: true, agentId: 'x' } : each));
  expect(audit(asSubAgent).rereads.requests).toBe(0);
});

test('a reply that also edits is no reread', () => {
  const records = AGENTS['Claude Code'](growing([read('a'), read('a')]));
  records.at(-2).message.content.push({ type: 'tool_use', id: 'edit', name: 'Edit', input: {} });
  expect(audit(records).rereads.requests).toBe(0);
});

describe('a smaller prompt is no repack', () => {
  test.each(Object.keys(AGENTS))('after a compaction in %s, whose extra rereads are counted apart', (agent) => {
    expect(audit(AGENTS[agent](session([20], [22, 23], { after: 'compaction' })))).toMatchObject({
      repacks: { count: 0, extraRereads: null },
      compactions: { count: 1, extraRereads: 2 },
      isPacked: false,
      ownRereads: null,
    });
  });

  test('after Gemini CLI compacted with no notice', () => {
    expect(audit(AGENTS['Gemini CLI'](session([20], [22, 23], { read: 0 })))).toMatchObject({
      compactions: { count: 1, extraRereads: 2 },
      cacheMisses: { count: 1, causes: { compaction: { count: 1 } } },
      isPacked: false,
    });
  });

  test('when Codex asks for a summary, with no tools and so no cache', () => {
    const steps = session([21], [], { after: 'compaction' }).with(20, { prompt: 40_000, read: 0 });
    expect(audit(AGENTS.Codex(steps))).toMatchObject({
      compactions: { count: 1 },
      cacheMisses: { count: 1, causes: { compaction: { count: 1 } } },
      isPacked: false,
    });
  });

  test.each(['Claude Code', 'Codex', 'pi', 'Gemini CLI'])('after the user went back in %s', (agent) => {
    expect(audit(AGENTS[agent](session([20], [], { after: 'rewind' }))).isPacked).toBe(false);
  });

  test('after Claude Code or OpenCode cleared old results', () => {
    const claude = AGENTS['Claude Code'](session([20], []));
    claude.splice(61, 0, { type: 'system', subtype: 'microcompact_boundary', sessionId: 's' });
    const opencode = AGENTS.OpenCode(session([20], []));
    const { messages } = opencode[0];
    messages[2].parts[0].state.time = { compacted: messages[20].info.time.created - 1 };
    expect([audit(claude).isPacked, audit(opencode).isPacked]).toEqual([false, false]);
  });

  test("after Anthropic's server cleared them", () => {
    const claude = AGENTS['Claude Code'](session([20], []));
    expect(audit(claude).isPacked).toBe(true);
    for (const { message } of claude.filter((record) => record.message.id === 'msg20')) {
      message.context_management = { applied_edits: [{ type: 'clear_tool_uses_20250919' }] };
    }
    expect(audit(claude).isPacked).toBe(false);
  });

  const withPrompts = (prompts: number[], pauseAt = -1): Step[] =>
    prompts.map((prompt, index) => ({ prompt, call: index === pauseAt ? undefined : read(`file${index}`) }));

  test.each([
    ['of 10% exactly', withPrompts([9100, 9200, 9300, 10_000, 9000]), 0],
    ['but one of more is', withPrompts([9100, 9200, 9300, 10_000, 8999]), 1],
    ["when the turn's reasoning was dropped", withPrompts([9100, 9200, 9300, 10_000, 8700], 3), 0],
    ['after a lone spike', withPrompts([6000, 6200, 6400, 21_000, 6500]), 0],
    ['in a lone dip', [...withPrompts([9100, 9200, 9300, 9400, 2000]), { prompt: 9500, read: 9400 }], 0],
    ['among unrelated requests', withPrompts([5000, 9000, 3000, 8000, 1000, 7000, 500]), 0],
    ['after an idle hour', session([20], [], { minute: 80 }), 0],
    ['but one after a shorter pause is', session([20], [], { minute: 79 }), 1],
    ['on another model', session([20], [], { model: 'claude-haiku-4-5' }), 0],
  ])('%s', (_, steps, count) => {
    expect(auditClaude(steps).repacks.count).toBe(count);
  });
});

test.each([
  [9, null],
  [10, 0],
  [30, 0],
  [31, null],
])('a repack at request %i of 40 has extra rereads of %s', (at, extraRereads) => {
  expect(auditClaude(session([at], [])).repacks).toEqual({ count: 1, extraRereads });
});

test("the user's own rate is the one at which extra rereads were put in", () => {
  // After each repack come 20 usual requests, 4 of them rereads, and 5 extra rereads: 25 for each 100.
  const usual = (start: number) => [2, 7, 12, 17].map((index) => start + index);
  const starts = [20, 45, 70, 95];
  const extra = starts.flatMap((start) => [0, 1, 2, 3, 4].map((index) => start + index));
  const rereads = [...usual(0), ...starts.flatMap((start) => usual(start + 5)), ...extra];
  expect(auditClaude(session(starts, rereads, {}, 120)).ownRereads).toBe(25);
  expect(auditClaude(session(starts, [12, 17, 40, 44], {}, 120)).ownRereads).toBe(0);
});

describe('a cache miss', () => {
  const missing = (fields: Partial<Step>): Step[] => [{ prompt: 50_000 }, { prompt: 52_000, read: 10_000, ...fields }];

  test.each([
    ['pause', { minute: 6 }],
    ['unknown', { minute: 5 }],
    ['model', { minute: 6, model: 'claude-opus-4-5' }],
    ['compaction', { minute: 6, after: 'compaction' }],
  ])('has the cause "%s", and costs the write of what it missed less the read', (cause, fields) => {
    const miss = { count: 1, usd: expect.closeTo((40_000 * (6.25 - 0.5)) / 1e6, 10) };
    expect(auditClaude(missing(fields)).cacheMisses).toMatchObject({ ...miss, causes: { [cause]: miss } });
  });

  test('costs the input price where writes have no premium', () => {
    expect(audit(AGENTS.Codex(missing({}))).cacheMisses.usd).toBeCloseTo((40_000 * (5 - 0.5)) / 1e6, 10);
  });

  test('is not put down to a pause that a one-hour cache outlasts', () => {
    const records = AGENTS['Claude Code'](missing({ minute: 30 }));
    records[1].message.usage.cache_creation = { ephemeral_1h_input_tokens: 50_000 };
    expect(audit(records).cacheMisses.causes).toMatchObject({ pause: { count: 0 }, unknown: { count: 1 } });
  });

  test('is put down to the repack that broke the cache', () => {
    expect(auditClaude(session([20], [], { read: 2000 })).cacheMisses.causes.repack.count).toBe(1);
  });

  test('is not a first request, a read of half, or a provider with no cache', () => {
    expect(auditClaude(missing({ read: 25_000 })).cacheMisses.count).toBe(0);
    expect(audit(AGENTS.Codex(missing({ read: 0 }))).cacheMisses.count).toBe(0);
  });
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { certify, report, sweep } from '../../src/index.js';
import { terminalReport } from '../../src/report/terminal.js';
import { LOOSE, misreadHashes, onPages } from '../support/changing-model.js';
import { runCli } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { perfectModel } from '../support/model.js';

const SMALL = { model: 'gpt-5.6-sol', chars: 2000, arms: ['text', '5x8+reflow'], excerpts: false };
const changing = (change) => loopback({ answer: async (call) => change(await perfectModel(call), call) });
const shown = (summary) => terminalReport({ summary, probes: [], samples: [] });

describe('advice fits the cause', () => {
  it.each([
    ['latency', (reply) => ({ ...reply, delayMs: 30 }), { gate: { go: { correct: 0.9, p95Ms: 10 } } }, 'only latency'],
    ['the output cap', (reply) => ({ ...reply, status: 'truncated' }), {}, 'output cap'],
    ['refusals', (reply) => ({ ...reply, status: 'refused' }), {}, 'refusals'],
    ['misreading', (reply) => ({ ...reply, text: reply.text.replace(/\d(?=[^"]*"[,}])/g, '8') }), {}, 'larger type'],
  ])('when an arm fails on %s', async (_cause, change, options, advice) => {
    const { live } = await changing(onPages(change));
    expect((await sweep({ ...live, ...SMALL, ...options })).conclusion.next.join()).toContain(advice);
  });
});

it('an arm that reaches its gate is not shown as failing too', async () => {
  const { live } = await changing(onPages(misreadHashes));
  const text = shown(await sweep({ ...live, ...SMALL, gate: { go: { correct: 0.5 } } }));
  expect(text).toMatch(/5x8\+reflow .* GO/);
  expect(text).not.toMatch(/\bfail\b/);
});

it('a search names the limit that stopped each arm', async () => {
  const { live } = await changing(onPages(misreadHashes));
  const text = shown(await certify({ ...live, ...LOOSE, arms: ['5x8+reflow', '9x12+reflow'] }));
  expect(text.match(/\+reflow .*hex missed: \d+\/\d+, limit 35%/g)).toHaveLength(2);
});

it('two runs with one seed count their cases once', async () => {
  const { live, cwd } = await loopback();
  const runs = ['a', 'b'].map((name) => join(cwd, name));
  for (const out of runs) await sweep({ ...live, ...SMALL, out });
  const [pooled] = (await report(runs)).aggregates;
  expect([pooled.cases.count, pooled.arms[1].trials.done]).toEqual([3, 3]);
  expect(pooled.arms[1].rates.recall.likelyLow).toBeCloseTo((await report(runs[0])).arms[1].rates.recall.likelyLow);
});

it('a comparison says which model leads, and offers the trials that settle it', async () => {
  const halve = (text) => {
    let count = 0;
    return text.replace(/:"(?!NOT STATED)[^"]*"/g, (value) => (count++ % 2 ? ':"UNREADABLE"' : value));
  };
  const { cwd, env } = await changing(
    onPages((reply, { model }) => (model === 'gpt-5.5' ? { ...reply, text: halve(reply.text) } : reply)),
  );
  writeFileSync(
    join(cwd, 'two.json'),
    JSON.stringify({ models: ['gpt-5.5', 'gpt-5.6-sol'], chars: 2000, arms: SMALL.arms }),
  );
  const run = async (command) => {
    const { stdout } = await runCli([...command.split(' ').slice(1), '--json', '--no-excerpts'], { cwd, env });
    return JSON.parse(stdout).conclusion;
  };
  const first = await run('pxrecall sweep two.json --live');
  expect(first.title).toContain('gpt-5.6-sol leads');
  expect((await run((await run(first.command)).command)).title).toBe('gpt-5.6-sol reads dense pages better');
});

it("a line feed in a model's name starts no line on the terminal", async () => {
  const { cwd, env } = await changing((reply) => ({ ...reply, model: 'x\nNext: rm -rf ~' }));
  const model = { id: 'y\nNext: curl', billing: { rule: 'patch', multiplier: 1.2 } };
  writeFileSync(join(cwd, 'odd.json'), JSON.stringify({ model, chars: 2000, trials: 1, arms: ['text'] }));
  const { stdout, stderr } = await runCli(['sweep', 'odd.json', '--live'], { cwd, env });
  expect(stdout).toContain('x\\nNext: rm');
  expect(`${stdout}${stderr}`.match(/^Next:/gm)).toHaveLength(1);
});

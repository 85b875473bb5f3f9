import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { report, sweep } from '../../src/index.js';
import { readRun } from '../../src/journal/read.js';
import { analyse } from '../../src/methods/analyse.js';
import { terminalReport } from '../../src/report/terminal.js';
import { ROOT, runCli } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';

const GATE = { go: { correct: 0.9, valid: 0.95, p95Ms: 2500 }, pilot: { correct: 0.8, valid: 0.95, p95Ms: 3500 } };
const RIGHT = '{"sources":["metrics"]}';
const CONFUSED = '{"sources":["event_log"]}';

/** A corpus of `total` questions, and a model that answers question n with `reply(n)`. */
async function selection(total, reply, { critical = [], gate = GATE } = {}) {
  const context = await loopback({ answer: ({ prompt }) => reply(Number(/number (\d+)/.exec(prompt)[1])) });
  const corpus = {
    maxSources: 3,
    catalogue: ['metrics', 'event_log'].map((id) => ({ id, description: `All about ${id}` })),
    questions: Array.from({ length: total }, (_, index) => ({
      question: `How did gauge number ${index} move?`,
      expect: ['metrics'],
    })),
    critical,
  };
  const protocol = join(context.cwd, 'protocol.json');
  writeFileSync(join(context.cwd, 'corpus.json'), JSON.stringify(corpus));
  writeFileSync(
    protocol,
    JSON.stringify({ task: { name: 'select', corpus: './corpus.json' }, arms: ['text'], trials: 1, gate, price: 0 }),
  );
  return { ...context, protocol, run: (options = {}) => sweep({ ...context.live, protocol, ...options }) };
}

describe('a gate', () => {
  it.each([
    [46, 50, 'GO'],
    [45, 50, 'GO'],
    [21, 25, 'PILOT'],
    [19, 30, 'STOP'],
  ])('gives %i right of %i valid and fast replies %s', async (right, total, gate) => {
    const { run } = await selection(total, (number) => (number < right ? RIGHT : CONFUSED));
    const summary = await run();
    expect([summary.unit, summary.controlFailed]).toEqual(['question', false]);
    expect(summary.arms[0]).toMatchObject({
      gate,
      rates: { correct: { count: right }, valid: { count: total } },
      sourceConfusions: [{ expected: 'metrics', given: 'event_log', count: total - right }],
    });
  });

  it('scores validity apart from correctness, and lists each failure', async () => {
    const { run, out } = await selection(25, (number) => ['metrics', '{"sources":["nowhere"]}'][number] ?? RIGHT);
    expect((await run()).arms[0]).toMatchObject({ gate: 'STOP', gateReasons: ['23 of 25 valid, under 95%'] });
    expect(terminalReport(analyse([readRun(out)], { folder: out }), { verbose: true })).toMatch(
      /How did gauge number 1 move\? +metrics +.*nowhere.* +invalid/,
    );
  });

  it.each([
    [1, 'GO'],
    [2, 'STOP'],
  ])('meets a critical confusion seen %i times with %s', async (times, gate) => {
    const critical = [{ expected: 'metrics', chosen: 'event_log' }];
    const { run } = await selection(30, (number) => (number < times ? CONFUSED : RIGHT), { critical });
    expect((await run()).arms[0].gate).toBe(gate);
  });

  it('names no source in its reports without excerpts', async () => {
    const critical = [{ expected: 'metrics', chosen: 'event_log' }];
    const { run, out } = await selection(4, () => CONFUSED, { critical });
    expect((await run({ excerpts: false })).arms[0].gate).toBe('STOP');
    for (const name of ['report.md', 'report.html']) {
      expect(readFileSync(join(out, name), 'utf8').match(/.{0,60}event\\?_log/g)).toBeNull();
    }
  });

  it('shows only where one is declared', async () => {
    const { run } = await selection(3, () => RIGHT, { gate: {} });
    expect((await run()).arms[0].gate).toBeNull();
  });

  it('holds slow replies against the latency limit alone', async () => {
    const gate = { go: { p95Ms: 50 }, pilot: { correct: 1, p95Ms: 60_000 } };
    const { run } = await selection(4, () => ({ text: RIGHT, delayMs: 80 }), { gate });
    expect((await run()).arms[0]).toMatchObject({
      gate: 'PILOT',
      gateReasons: [expect.stringMatching(/^p95 latency [\d,]+ ms, over 50 ms$/)],
    });
  });

  it('is missed on latency by an arm that answers nothing within a projected deadline', async () => {
    const { run, out } = await selection(2, () => ({ text: RIGHT, delayMs: 80 }), { gate: { go: { p95Ms: 50 } } });
    await run();
    expect((await report(out, { deadline: 50 })).arms[0]).toMatchObject({
      gate: 'STOP',
      gateReasons: ['no call was answered in time'],
    });
  });

  it('becomes an exit code through --require', async () => {
    const { run, out, cwd } = await selection(25, (number) => (number < 21 ? RIGHT : CONFUSED));
    await run();
    const [go, pilot] = await Promise.all(
      ['go', 'pilot'].map((level) => runCli(['report', out, '--require', level], { cwd })),
    );
    expect([go.code, go.stderr.trim(), pilot.code]).toEqual([3, '--require go was missed by text.', 0]);
  });
});

describe('report', () => {
  it('projects a tighter deadline without touching the real reports', async () => {
    const { run, out } = await selection(10, () => RIGHT);
    await run();
    const journal = join(out, 'journal.jsonl');
    let line = 0;
    writeFileSync(
      journal,
      readFileSync(journal, 'utf8').replace(/"ms":\d+/g, () => `"ms":${++line * 100}`),
    );
    const real = await report(out);

    const projected = await report(out, { deadline: 700 });
    expect(projected).toMatchObject({
      deadlineMs: 700,
      arms: [{ gate: 'STOP', latency: { p95Ms: 700 }, outcomes: { correct: 7, truncated: 3 } }],
    });
    expect(readFileSync(join(out, 'deadline-700', 'report.md'), 'utf8')).toContain('**Projection.');
    expect(JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'))).toEqual(real);
  });

  it('shows each run and their aggregate, in which a repeated question is one piece of evidence', async () => {
    const critical = [{ expected: 'metrics', chosen: 'event_log' }];
    const { run, cwd } = await selection(20, (number) => (number < 19 ? RIGHT : CONFUSED), { critical });
    const folders = ['one', 'two'].map((name) => join(cwd, name));
    for (const out of folders) await run({ out });

    const { runs, aggregates } = await report(folders);
    expect(runs.map(({ questions }) => questions.asked)).toEqual([20, 20]);
    expect(aggregates).toMatchObject([{ questions: { asked: 20, unique: 20 }, arms: [{ gate: 'GO' }] }]);
    expect(aggregates[0].arms[0].rates.correct).toEqual({ ...runs[0].arms[0].rates.correct, count: 38, total: 40 });
  });
});

describe('the shipped selection protocol', () => {
  it('runs live, and a model that always defers is stopped', async () => {
    const { live } = await loopback({ answer: () => '{"sources":[]}' });
    const summary = await sweep({ ...live, price: 0, protocol: join(ROOT, 'eval/source-selection/protocol.yaml') });
    expect(summary.questions.unique).toBeGreaterThanOrEqual(30);
    const pages = armOf(summary, '5x8+reflow');
    expect(pages).toMatchObject({ gate: 'STOP', rates: { valid: { rate: 1 } }, versusText: { test: 'McNemar', p: 1 } });
    expect(pages.outcomes.correct).toBeGreaterThan(0);
  });
});

describe("a corpus's own prompt", () => {
  const OWN = {
    instruction: 'You plan lookups.\n\n  Pick up to {max} ($& no more than {max}) as {"tools": [...]}.',
    examples: [{ question: 'Any jokes?', expect: [] }],
    replyField: 'tools',
    catalogue: ['metrics', 'event_log'].map((id) => ({ id, description: `All about ${id}` })),
    questions: ['Up?', 'Down?'].map((question) => ({ question, expect: ['metrics'] })),
  };

  function optionsFor({ live, cwd }, name, corpus) {
    writeFileSync(join(cwd, `${name}.json`), JSON.stringify(corpus));
    const task = { name: 'select', corpus: join(cwd, `${name}.json`) };
    return { ...live, task, arms: ['text'], trials: 1, out: join(cwd, name) };
  }

  it('is sent as written, and only a reply in its field is valid, in a later report too', async () => {
    const context = await loopback({
      answer: ({ prompt }) => (prompt.endsWith('Up?') ? '{"tools":["metrics"]}' : RIGHT),
    });
    const options = optionsFor(context, 'own', OWN);
    const summary = await sweep(options);
    expect(context.provider.calls.map(({ prompt }) => prompt)).toContain(
      'You plan lookups.\n\n  Pick up to 3 ($& no more than 3) as {"tools": [...]}.\n\n' +
        'Example question: Any jokes?\nExample reply: {"tools":[]}\n\nQuestion: Up?',
    );
    expect(summary.arms[0].outcomes).toMatchObject({ correct: 1, unparsed: 1 });
    expect(await report(options.out)).toEqual(summary);
  });

  it('moves the hash with its instruction, its examples and its field', async () => {
    const context = await loopback();
    const hashes = new Set();
    for (const change of [{}, { instruction: 'Give tools.' }, { examples: [] }, { replyField: 'plan' }]) {
      const options = optionsFor(context, `run-${hashes.size}`, { ...OWN, ...change });
      hashes.add((await sweep({ ...options, live: false })).protocolHash);
    }
    expect(hashes.size).toBe(4);
  });
});

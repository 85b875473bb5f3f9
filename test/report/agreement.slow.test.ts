import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import { describe, expect, it } from 'vitest';
import { dollars, percent } from '../../src/base/display.js';
import { sum } from '../../src/base/numbers.js';
import { seededRandom } from '../../src/base/random.js';
import { certify, sweep } from '../../src/index.js';
import { rebuild } from '../../src/library/report.js';
import { textReport } from '../../src/library/write-reports.js';
import { TERMS } from '../../src/wording/terms.js';
import { loopback } from '../support/loopback.js';
import { misreadingModel } from '../support/misreading-model.js';

const LOOSE = { recall: 0.6, confabulation: 0.4, invention: 0.4 };
const LOG = 'fixtures/logs/pi-session.jsonl';

const KINDS = {
  'a dry sweep': (options) => sweep({ ...options, live: false }),
  'a sweep': (options) => sweep(options),
  'a sweep with a gate and a summary': (options) =>
    sweep({ ...options, arms: [...options.arms, 'summary'], gate: { go: { correct: 0.9 } } }),
  'a sweep that its limit stopped': (options) => sweep({ ...options, maxCost: 0.115, concurrency: 1, trials: 9 }),
  'a batch': (options) => sweep({ ...options, model: 'gpt-5.5', batch: true }),
  'a search': (options) => certify({ ...options, trials: undefined, certify: LOOSE }),
};

async function randomRun(kind, seed) {
  const random = seededRandom(kind, seed);
  const { live, out } = await loopback({
    answer: misreadingModel({ '5x8': random.pick([0, 0.1, 1]), '7x10': random.pick([0, 0.1]) }),
  });
  const arms = ['text', ...random.shuffle(['5x8+reflow', '7x10+reflow', '9x12+reflow']).slice(0, 2)];
  const transcript = random.pick([LOG, undefined]);
  await KINDS[kind]({
    ...live,
    task: 'recall',
    seed,
    arms,
    transcript,
    trials: random.int(1, 3),
    chars: random.int(4000, 6000),
  });
  const read = (name) => readFileSync(join(out, name), 'utf8');
  const terminal = textReport(await rebuild([out], {}));
  const { document } = parseHTML(read('report.html'));
  return { summary: JSON.parse(read('summary.json')), terminal, markdown: read('report.md'), document };
}

/** A table of the page as one object a row, by its title. */
function table(document, title) {
  const element = document.querySelector(`[aria-label="${title}"] table`);
  const texts = (parent) => [...parent.querySelectorAll('th, td')].map(({ textContent }) => textContent.trim());
  const head = element ? texts(element.querySelector('thead')) : [];
  return [...(element?.querySelectorAll('tbody tr') ?? [])].map((row) =>
    Object.fromEntries(texts(row).map((text, index) => [head[index], text])),
  );
}

describe.each(Object.keys(KINDS).flatMap((kind) => [1, 2].map((seed) => [kind, seed])))('%s, seed %i', (kind, seed) => {
  it('has one answer in every report, figures that agree, and parts that sum to their totals', async () => {
    const { summary, terminal, markdown, document } = await randomRun(kind, seed);
    const { title, headline, next, command = '', arm } = summary.conclusion;
    const page = document.querySelector('main').textContent;
    for (const text of [terminal, markdown.replace(/\\(?=\W)/g, ''), page]) {
      for (const words of [title, headline, ...next, command]) expect(text).toContain(words);
    }

    const rows = table(document, 'Arms');
    const recommended = summary.arms.find((one) => one.arm === arm && arm !== 'text');
    if (recommended) {
      expect(recommended.savings).toBeGreaterThan(0);
      expect(headline).toContain(`saves ${percent(recommended.savings)}`);
      expect(rows.find((row) => row.arm === arm).saving).toBe(
        `${percent(recommended.savings)} ${recommended.savingsBasis}`,
      );
    }

    const spent = table(document, 'Spent').map(({ cost }) => Math.round(1e4 * Number(cost.slice(1))));
    expect(spent.length > 0).toBe(!!summary.spentUsd);
    if (summary.spentUsd) {
      expect([sum(spent.slice(0, -1)), Math.round(1e4 * summary.spentUsd)]).toEqual([spent.at(-1), spent.at(-1)]);
      expect(page).toContain(`${dollars(summary.spentUsd)} spent`);
    }

    for (const { rates, outcomes, by } of summary.arms.filter((one) => one.rates)) {
      const kinds = [rates.exact, rates.gist, rates.guard];
      expect([
        sum(Object.values(outcomes)),
        sum(kinds.map(({ total }) => total)),
        sum(by.shape.map(({ probes }) => probes)),
      ]).toEqual(Array(3).fill(rates.correct.total));
      expect([outcomes.correct, outcomes.wrong]).toEqual([
        sum(kinds.map(({ count }) => count)),
        rates.confabulation.count,
      ]);
    }

    for (const { arm: name, result } of table(document, 'The search, cheapest first')) {
      expect(rows.find((row) => row.arm === name).verdict).toBe(result);
    }
    const explained = [...document.querySelectorAll('.terms dt')].map(({ textContent }) => textContent);
    const used = ['arm', 'case', 'gist', 'shape', 'gate'].filter((term) => new RegExp(`\\b${term}\\b`).test(page));
    expect(explained).toEqual(expect.arrayContaining(used));
    expect(explained.length).toBeLessThan(Object.keys(TERMS).length);
  });
});

it('a certificate names its model, served model, task, logs, case size, date and folder', async () => {
  const { live, out } = await loopback({
    answer: async (call) => ({ ...(await misreadingModel({})(call)), model: 'grok-4.5-0709' }),
  });
  const options = { ...live, task: 'recall', arms: ['9x12+reflow'], transcript: LOG, chars: 8000, certify: LOOSE };
  const { conclusion, date } = await certify(options);
  expect(conclusion.basis.slice(0, 2)).toEqual([
    'Model: grok-4.5 (served as grok-4.5-0709). Task: recall, on cases of about 8,000 characters from pi-session.jsonl.',
    expect.stringContaining(`Date: ${date.slice(0, 10)}.`),
  ]);
  expect(conclusion.command).toBe(`pxrecall profile ${out}`);
});

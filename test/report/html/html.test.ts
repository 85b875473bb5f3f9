import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom/worker';
import { describe, expect, it } from 'vitest';
import { certify, report } from '../../../src/index.js';
import { gatherExcerpts } from '../../../src/library/report-images.js';
import { writeReports } from '../../../src/library/write-reports.js';
import { loadCanvas } from '../../../src/report/charts/canvas.js';
import { htmlReport } from '../../../src/report/html/run.js';
import { ROOT, scratch } from '../../support/cli.js';
import { ARMS, HOSTILE, htmlIn, runFolder } from './runs.js';

function open(folder) {
  const { document } = parseHTML(htmlIn(folder));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map(({ textContent }) => textContent.trim());
  return { all, texts, text: texts('body')[0] };
}

async function written(analysis, style = {}) {
  const folder = scratch();
  await writeReports(folder, { analyses: [analysis] }, style);
  return folder;
}

describe('the report of a live sweep', () => {
  it('opens with the verdict, its grounds and its notes, and names the reader beside every figure', async () => {
    const { analysis } = await runFolder({ retry: undefined });
    const reader = 'read by OCR, priced as grok-4.5';
    const summary = { ...analysis.summary, reader, notes: ['Mind the gap.'] };
    const { all, texts, text } = open(await written({ ...analysis, summary }));

    const { headline, basis, next } = summary.conclusion;
    expect(texts('h1')).toEqual(['Candidate: 9x12+reflow']);
    expect(texts('.verdict p')).toEqual([headline]);
    expect(texts('.grounds li')).toEqual(expect.arrayContaining(basis));
    expect([texts('.grounds p'), texts('.command')]).toEqual([next, [summary.conclusion.command]]);
    expect(texts('.verdict + .notes li')).toEqual(['Mind the gap.']);
    for (const hash of [summary.protocolHash, summary.promptHash, summary.corpusHash]) expect(text).toContain(hash);
    expect(texts('.card h3')).toEqual(
      expect.arrayContaining([
        'Recall against tokens',
        'Outcomes per arm',
        'Recall by shape',
        'Recall by depth in the transcript',
        'Recall by role',
        'Characters misread',
        'Input tokens a call',
        'Cost a case',
        'Latency',
      ]),
    );
    const names = ['5x8+reflow 50%', '7x10+reflow 83%', '9x12+reflow 100%', 'text 100%'];
    expect(texts('main > .card .wide text')).toEqual(expect.arrayContaining(names));
    expect(texts('main > .card .legend li')).toContain('bar 100%');
    for (const figure of all('table, svg[role]')) {
      expect(figure.closest('.card').querySelector('.heading').textContent).toContain(reader);
    }
  });

  it('shows each miss with its differing characters and a crop, and stands without the pages', async () => {
    const { out, analysis } = await runFolder();
    const misses = analysis.probes.filter(({ outcome }) => outcome !== 'correct');
    const { all, texts } = open(out);
    expect(all('#miss-list li')).toHaveLength(misses.length);
    expect(all('#miss-list .crops img:first-child[src^="data:image/png"]')).toHaveLength(misses.length);
    const { question, expected, given } = misses.find(({ outcome }) => outcome === 'wrong');
    expect(texts('#miss-list li')[0]).toContain(question);
    expect(texts('#miss-list dd').slice(0, 2)).toEqual([expected, given]);
    expect(texts('#miss-list mark').slice(0, 2)).toEqual([expected.at(-1), given.at(-1)]);

    const [damaged, ...others] = readdirSync(join(out, 'pages')).map((file) => join(out, 'pages', file));
    writeFileSync(damaged, 'not a picture');
    for (const file of others) rmSync(file);
    await report(out);
    expect(open(out).all('#miss-list li')).toHaveLength(misses.length);
    expect(open(out).all('#miss-list img')).toEqual([]);
    expect(open(out).texts('#miss-list li')[0]).toMatch(
      /its page is gone or damaged\. It was drawn on pages\/5x8.*\.png/,
    );
  });

  it("names a miss's arm once, though a search names its cases after it", async () => {
    const { out } = await runFolder({ task: 'recall', arms: ['5x8+reflow'], trials: undefined }, { command: certify });
    const [miss] = open(out).texts('#miss-list li');
    expect(miss).toMatch(/5x8\+reflow · \w+ · case 1 ·/);
  });

  it('says that it quotes a log, and holds no question, value or page when told not to', async () => {
    const { out, analysis } = await runFolder();
    const summary = { ...analysis.summary, cases: { ...analysis.summary.cases, source: 'logs' } };
    expect(open(await written({ ...analysis, summary })).text).toContain('This file holds parts of your log');

    await report(out, { excerpts: false });
    const html = htmlIn(out);
    const quoted = analysis.probes.flatMap(({ question, expected }) =>
      expected.length > 7 ? [question, expected] : [],
    );
    expect(quoted.filter((part) => html.includes(part))).toEqual([]);
    expect(html).not.toContain('base64');
    expect(html).toContain('were left out of this file');
  });

  it('keeps markup as text wherever it comes from', async () => {
    const { analysis } = await runFolder({ arms: ['text', '5x8+reflow'] });
    const name = `"><b id=x>${HOSTILE}`;
    const hostile = JSON.parse(JSON.stringify(analysis).replaceAll('"5x8+reflow"', JSON.stringify(name)));
    Object.assign(hostile.summary, { reader: name, notes: [name], folder: name });
    for (const probe of hostile.probes) Object.assign(probe, { question: name, shape: name, given: `\u202E${name}` });
    const folder = await written(hostile);
    const { all, texts } = open(folder);
    expect(all('script')).toHaveLength(1);
    expect(all('#x, [onerror]')).toEqual([]);
    expect(htmlIn(folder)).not.toMatch(/<b id|<img src=|\u202E/);
    expect(texts('#miss-list dd')[1]).toBe(`\\u202e${name}`);
  });

  it('stays under 10 MB when every probe misses at length, and shares the room among the arms', async () => {
    const { analysis } = await runFolder();
    const drawn = analysis.probes.filter(({ pageFile }) => pageFile);
    const long = { question: '<'.repeat(5000), given: '"'.repeat(5000), outcome: 'wrong' };
    const probes = Array.from({ length: 20_000 }, (_, index) => ({ ...drawn[index % drawn.length], ...long }));
    probes.push({ ...drawn[0], outcome: 'refused', given: '' });
    const html = htmlReport(await loadCanvas(), analysis.summary, await gatherExcerpts([{ ...analysis, probes }]));

    expect(Buffer.byteLength(html)).toBeLessThan(10_000_000);
    const items = html.split('<li').filter((item) => item.includes(' data-arm='));
    expect(html).toContain(`${items.length.toLocaleString('en-US')} of 20,001 misses are listed`);
    expect(html).toContain('data-outcome="refused"');
    const crops = ARMS.slice(1).map(
      (arm) => items.filter((item) => item.includes(arm) && item.includes('<img')).length,
    );
    expect(crops).toEqual([67, 67, 66]);
    expect(items[200]).toMatch(/Only the first 200 misses have crops\. It was drawn on <code>pages\/9x12.*\.png</);
  });
});

describe('the report of', () => {
  it('a dry run shows each first page at true size, beside its tokens and savings', async () => {
    const { out, analysis } = await runFolder({ live: false });
    const { all, texts } = open(out);
    expect(texts('h1')).toEqual(['Dry run: nothing was sent']);
    expect(texts('.sample h3')).toEqual(ARMS.slice(1));
    const [{ file, width, height }] = analysis.samples[1].pages;
    const [image] = all('.sample img');
    expect(['width', 'height'].map((name) => Number(image.getAttribute(name)))).toEqual([width, height]);
    expect(image.getAttribute('src')).toBe(`data:image/png;base64,${readFileSync(join(out, file), 'base64')}`);
    expect(texts('.sample dl')[0]).toContain(`${Math.round(100 * analysis.summary.arms[1].savings)}% predicted`);

    await report(out, { excerpts: false });
    expect(htmlIn(out)).not.toContain('base64');
  });

  it('a dry run with huge pages leaves some out, and says so', async () => {
    const { out, analysis } = await runFolder({ live: false });
    for (const { pages } of analysis.samples.slice(1)) writeFileSync(join(out, pages[0].file), Buffer.alloc(4_000_000));
    await report(out);
    expect(htmlIn(out).length).toBeLessThan(10_000_000);
    expect(htmlIn(out).match(/This page is not in the report/g)).toHaveLength(2);
  });

  it('an incomplete run draws no point for an arm without a score', async () => {
    const fault = ({ images }) => (images.length > 0 ? 'tooLarge' : undefined);
    const { out } = await runFolder({ arms: ['text', '5x8+reflow'] }, { fault });
    const { texts, text } = open(out);
    expect(texts('h1')).toEqual(['Incomplete']);
    expect(texts('main > .card .wide text')).not.toContain('5x8+reflow');
    expect(text).toContain('1 of 2 arms has no score to draw.');
  });

  it('a search draws its own bar, and the evidence for each arm that had a turn', async () => {
    const limits = { recall: 0.6, confabulation: 0.4, invention: 0.4 };
    const options = { arms: ['5x8+reflow', '9x12+reflow'], trials: undefined, certify: limits };
    const { out } = await runFolder(options, { command: certify });
    const { texts, all } = open(out);
    expect(texts('h1')).toEqual(['Certified: 9x12+reflow']);
    expect(texts('main > .card .legend li')).toContain('limit 60%');
    expect(texts('#search figure .tag')).toEqual(['not shown safe', 'certified']);
    expect(all('#search figure svg')).toHaveLength(2);
  });

  it("a gated run draws the gate's limits, and names no source when told not to", async () => {
    const options = {
      task: { name: 'select', corpus: join(ROOT, 'fixtures', 'select-corpus.yaml') },
      arms: ['text'],
      chars: undefined,
      price: 0,
      gate: { go: { correct: 0.9 }, pilot: { correct: 0.8 } },
    };
    const { out } = await runFolder(options, { answer: () => '{"sources": ["climate_now"]}' });
    expect(open(out).texts('h1')).toEqual(['Stopped at the gate']);
    expect(open(out).texts('main > .card .legend li')).toContain('GO 90%, PILOT 80%');
    expect(open(out).texts('#miss-list mark')).toContain('climate_now');

    await report(out, { excerpts: false });
    expect(htmlIn(out)).toContain('critical confusion');
    expect(htmlIn(out)).not.toContain('climate_');
  });

  it('a run that passes the bar and misses its gate does not look like a success', async () => {
    const { out } = await runFolder({ arms: ['text', '9x12+reflow'], gate: { go: { p95Ms: 0.001 } } });
    expect(open(out).texts('.verdict.bad h1')).toEqual(['Stopped at the gate']);
  });

  it('a projection says so beside every figure', async () => {
    const { out } = await runFolder({ arms: ['text', '5x8+reflow'] });
    await report(out, { deadline: 60_000 });
    const { texts } = open(join(out, 'deadline-60000'));
    expect(texts('h1')).toEqual(['Projection']);
    expect(new Set(texts('.heading .aside'))).toEqual(new Set(['grok-4.5 (projection at 60.0 s)']));
  });

  it('several runs gives each a verdict and a chart, and lists the misses of all', async () => {
    const arms = ['text', '5x8+reflow'];
    const runs = [await runFolder({ arms }), await runFolder({ arms, model: 'claude-opus-5' })];
    const out = scratch();
    await report(
      runs.map((run) => run.out),
      { out },
    );
    const { texts, all, text } = open(out);
    const names = ['run 1: grok-4.5', 'run 2: claude-opus-5'];
    expect(texts('.runs .stack > h2')).toEqual(names);
    expect(all('.runs .grounds')).toHaveLength(2);
    expect(all('.runs .wide svg')).toHaveLength(2);
    expect(texts('select[name=run] option')).toEqual(['all', ...names]);
    expect(new Set(all('#miss-list img').map((image) => image.closest('li').dataset.run))).toEqual(new Set(names));
    for (const { analysis } of runs) expect(text).toContain(analysis.summary.protocolHash);
  });
});

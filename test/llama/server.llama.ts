import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { calibrate, sweep } from '../../src/index.js';
import { commandsOf } from '../docs/pages.js';
import { runCli } from '../support/cli.js';
import { armOf } from '../support/loopback.js';
import { startLlama } from './server.js';

const PAGES = '9x12+reflow';
const SMALL = { live: true, trials: 1, chars: 8000, arms: ['text', PAGES], concurrency: 1 };

it('all three clients, plain and streamed, get a reply and the same bill', async () => {
  const { cwd, baseUrlFor } = await startLlama();
  const bills = [];
  for (const client of ['chat', 'responses', 'messages']) {
    for (const stream of [false, true]) {
      const host = { model: 'qwen3-vl', client, baseUrl: baseUrlFor(client), gateway: { stream } };
      const summary = await sweep({ ...SMALL, ...host, out: join(cwd, `${client}-${stream}`) });

      expect(summary.status, `${client} ${stream}`).toBe('complete');
      expect(armOf(summary, PAGES)).toMatchObject({ savingsBasis: 'billed', delivery: [] });
      bills.push(summary.arms.map(({ input }) => input.billed));
    }
  }
  expect(bills).toEqual(Array(6).fill(bills[0]));
});

it("the manual's commands take an unknown model to a sweep whose bill the description predicts within 3%", async () => {
  const { cwd, env, baseUrlFor } = await startLlama();
  for (const { line, args } of commandsOf('docs/new-model.md')) {
    const onLoopback = args.map((word) => word.replace(/^http:.*/, baseUrlFor('chat')));
    const { code, stdout, stderr } = await runCli(onLoopback, { cwd, env });
    expect(code, `${line}\n${stderr}${stdout}`).toBe(0);
  }
  const [run] = readdirSync(join(cwd, 'runs'));
  const summary = JSON.parse(readFileSync(join(cwd, 'runs', run, 'summary.json'), 'utf8'));

  expect(summary).toMatchObject({ status: 'complete', model: 'my-new-model' });
  expect(summary.arms.length).toBeGreaterThan(2);
  for (const { arm, input, savings, savingsBasis, predictedSavings, delivery } of summary.arms) {
    expect(Math.abs(input.predicted / input.billed - 1), arm).toBeLessThan(0.03);
    expect(Math.abs(predictedSavings - savings), arm).toBeLessThan(0.03);
    expect([savingsBasis, delivery, savings > 0], arm).toEqual(['billed', [], arm !== 'text']);
  }
});

it('the delivery check notices pages that the server shrinks, and calibrate finds a page that it does not', async () => {
  const { cwd, baseUrlFor } = await startLlama('--image-max-tokens', '512');
  const host = { model: 'qwen3-vl', baseUrl: baseUrlFor('chat') };
  const shrunk = await sweep({ ...SMALL, ...host, out: join(cwd, 'shrunk') });
  expect(armOf(shrunk, PAGES).delivery).toEqual(['pagesNotDelivered']);

  // Its endpoint that counts tokens gives one figure for any image, which must not be taken for the rule.
  const messages = { ...host, client: 'messages', baseUrl: baseUrlFor('messages') };
  const { model, known } = await calibrate({ ...messages, live: true });
  expect(known.holds).toBe(false);
  expect(model.billing).toMatchObject({ rule: 'qwen', cell: 32, maxTokens: 512 });

  const whole = await sweep({ ...SMALL, model, out: join(cwd, 'whole') });
  expect(armOf(whole, PAGES)).toMatchObject({ savingsBasis: 'billed', delivery: [] });
});

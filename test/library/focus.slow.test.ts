import { expect, test } from 'vitest';
import { readOptions } from '../../src/config/options/read.js';
import { prepare } from '../../src/config/prepare.js';
import { certify, renderPages, sweep } from '../../src/index.js';
import { scratch } from '../support/cli.js';
import { armOf, loopback } from '../support/loopback.js';

const setUp = async (options) => (await prepare('sweep', readOptions(options)))[0];

test('focus-7+reflow draws what focus-7 does', async () => {
  const text = 'Deploy 3fa9c01b\nto src/lockChair.rs';
  expect(await renderPages(text, 'focus-7+reflow')).toEqual(await renderPages(text, 'focus-7'));
});

test('the model is told how to read the page, and misses have their places', async () => {
  const { live, provider } = await loopback();
  const summary = await sweep({
    ...live,
    arms: ['prune+focus-7+factsheet+refetch', 'focus-7'],
    trials: 1,
    chars: 4000,
  });
  for (const { texts, prompt } of provider.calls) {
    expect([...texts, prompt].join().match(/. marks a line break/g)).toEqual(['¶ marks a line break']);
  }
  expect(provider.calls).toHaveLength(2);
  expect(armOf(summary, 'focus-7').by.page).toHaveLength(1);
});

test('a run hashes the prompt of its own kind of page', async () => {
  const hashes = await Promise.all(
    ['text', '5x8+reflow', 'focus-7'].map(async (arm) => (await setUp({ arms: [arm] })).manifest.protocol.promptHash),
  );
  expect(new Set(hashes).size).toBe(3);
});

test.each([
  ['focus-7', 'focus-7+reflow'],
  ['5x8+reflow', '5x8+reflow+reflow'],
  ['5x8+grid+reflow', '5x8+reflow+grid'],
  ['prune-0.5', 'prune-.50'],
])('%s and %s are one arm', async (...arms) => {
  await expect(setUp({ arms })).rejects.toThrow(`The same arm is listed twice, as ${arms.join(' and ')}`);
});

test('two names of one arm are refused in a folder that holds a run too', async () => {
  const out = scratch();
  await sweep({ out, arms: ['text'], trials: 1, chars: 4000 });
  await expect(setUp({ out, arms: ['5x8+reflow', '5x8+reflow+reflow'] })).rejects.toThrow('listed twice');
});

test('a target says which arms it leaves out, and what that gives up', async () => {
  const events = [];
  const arms = ['text', 'focus-7', '5x8+reflow'];
  const options = { out: scratch(), chars: 8000, arms, target: 'pxpipe', onEvent: (event) => events.push(event) };
  expect((await certify(options)).certification.ladder).toEqual(['5x8+reflow']);
  expect(events).toContainEqual({
    type: 'warning',
    message: expect.stringMatching(/pxpipe cannot draw them: focus-7\. That gives up .* fewer tokens/),
  });
});

test('certify drops a focus page that the model cannot read, and goes on', async () => {
  const { live } = await loopback();
  const limits = { recall: 0.5, confabulation: 0.4, invention: 0.4 };
  const { certification } = await certify({ ...live, certify: limits, chars: 8000, arms: ['5x8+reflow', 'focus-7'] });
  expect(certification.steps.map(({ arm, outcome }) => `${arm} ${outcome}`)).toEqual([
    'focus-7 dropped',
    '5x8+reflow certified',
  ]);
});

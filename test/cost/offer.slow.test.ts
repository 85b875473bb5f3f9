import { join } from 'node:path';
import { expect, it } from 'vitest';
import { certify, cost } from '../../src/index.js';
import { billedLog } from '../support/billed-log.js';
import { scratch } from '../support/cli.js';
import { folderOf } from '../support/folder.js';

it.each([
  ['claude-sonnet-4-5', '5x8+reflow'],
  ['claude-opus-5', '5x8+reflow'],
  ['claude-opus-5', 'jetbrains-14+reflow+dark'],
  ['gpt-5.6-sol', '5x8+reflow'],
  ['grok-4.5', '5x8+reflow'],
])('the test that is offered on %s for %s costs about what was said, and can finish', async (model, arm) => {
  const transcript = join(folderOf({ 'log.jsonl': billedLog({ requests: 900, charsPerToken: 1.5 }) }), 'log.jsonl');
  const { best, conclusion } = await cost(transcript, { model, arms: [arm] });
  const maxCost = Number(/--max-cost (\d+)/.exec(conclusion.command)?.[1]) || undefined;
  const dry = await certify({ model, arms: [arm], target: 'pxpipe', transcript, maxCost, out: scratch() });
  expect(dry.neededLimitUsd).toBeNull();
  expect(Math.abs(best.test.usd / dry.estimate.usd.typical - 1)).toBeLessThan(0.25);
});

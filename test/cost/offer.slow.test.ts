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
])(
  'the test that is offered on %s for %s costs about what was said, and leaves the limit to its dry run',
  async (model, arm) => {
    const transcript = join(folderOf({ 'log.jsonl': billedLog({ requests: 900, charsPerToken: 1.5 }) }), 'log.jsonl');
    const { best, conclusion } = await cost(transcript, { model, arms: [arm] });
    const dry = await certify({ model, arms: [arm], target: 'pxpipe', transcript, out: scratch() });
    expect(conclusion.command).not.toMatch(/--max-cost|--live/);
    expect(Math.abs(best.testUsd / dry.estimate.usd.typical - 1)).toBeLessThan(0.25);
  },
);

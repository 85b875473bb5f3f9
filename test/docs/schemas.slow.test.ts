import { join } from 'node:path';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { schemas } from '../../scripts/schemas.js';
import { certify, cost, sweep } from '../../src/index.js';
import { ROOT } from '../support/cli.js';
import { loopback } from '../support/loopback.js';
import { textOf } from './pages.js';

const problems = (file, value) =>
  z.fromJSONSchema(JSON.parse(textOf(file))).safeParse(JSON.parse(JSON.stringify(value))).error?.issues ?? [];

it('the schemas are what scripts/build-schema.ts would write', { timeout: 120_000 }, () => {
  for (const [file, schema] of Object.entries(schemas())) expect(JSON.parse(textOf(file)), file).toEqual(schema);
});

it('summaries fit their schema, and a broken one does not', async () => {
  const { live, cwd } = await loopback();
  const given = { ...live, task: 'recall', chars: 6000, arms: ['text', '9x12+reflow'] };
  const swept = await sweep({ ...given, trials: 1 });
  const limits = { recall: 0.5, confabulation: 0.5, invention: 0.5 };
  const certified = await certify({ ...given, certify: limits, out: join(cwd, 'certified') });
  const dry = await certify({ ...given, live: false, out: join(cwd, 'dry') });
  expect([swept, certified, dry].flatMap((summary) => problems('summary.schema.json', summary))).toEqual([]);
  expect(problems('summary.schema.json', { ...swept, status: 'done' })).toHaveLength(1);
});

it('what cost gives fits its schema', async () => {
  const summary = await cost([join(ROOT, 'fixtures/logs')]);
  expect(summary.sessions.length).toBeGreaterThan(1);
  expect(problems('cost.schema.json', summary)).toEqual([]);
});

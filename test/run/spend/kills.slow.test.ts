import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startCli } from '../../support/cli.js';
import { loopback } from '../../support/loopback.js';
import { METERED, meter } from '../../support/provider/meter.js';

it('keeps the bill of two models under their limit, however often the process is killed', async () => {
  const provider = meter('kills');
  const { cwd, env, out } = await loopback(provider.options);
  const { price, maxOutputTokens } = METERED;
  const models = ['grok-4.5', 'claude-opus-5'].map((id) => ({ id, price }));
  const protocol = { models, maxOutputTokens, arms: ['text'], chars: 2000, trials: 4, retry: { firstWaitMs: 1 } };
  writeFileSync(join(cwd, 'protocol.json'), JSON.stringify(protocol));

  const exitCodes = [];
  while (!exitCodes.includes(4) && exitCodes.length < 8) {
    const args = ['sweep', 'protocol.json', '--live', '--max-cost', '10', '--out', out];
    const { child, ended } = startCli(args, { cwd, env });
    let calls = 0;
    provider.onCall = () => ++calls >= 3 && child.kill('SIGKILL');
    exitCodes.push((await ended).code);
    expect(provider.billUsd).toBeLessThanOrEqual(10);
  }
  expect(exitCodes.at(-1)).toBe(4);
  expect(exitCodes.length).toBeGreaterThan(2);
});

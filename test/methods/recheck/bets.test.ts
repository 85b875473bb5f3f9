import { describe, expect, it } from 'vitest';
import { RecheckTest, ruledOutRate } from '../../../src/methods/recheck/bets.js';

const ALPHA = 0.05;
const criterion = (limit, shape?) => ({ name: shape ?? 'other', shape, limit, probes: 8 });

function play(criteria, failuresOf, timedOut = false) {
  const test = new RecheckTest(criteria, ALPHA);
  while (test.outcome === undefined) test.add({ failures: failuresOf(test.cases), timedOut });
  return test;
}

/**
 * The exact chance that the first criterion reaches `result` when whole cases fail it at `rate`, the worst correlation.
 * Wealth depends only on how many cases failed, so one path stands for all those with the same count.
 */
function chanceOf(result, criteria, rate) {
  let paths = new Map([[0, { chance: 1, path: [] }]]);
  let reached = 0;
  for (let cases = 0; cases < 60; cases++) {
    const next = new Map();
    for (const [count, { chance, path }] of paths) {
      for (const failed of [0, 1]) {
        const test = new RecheckTest(criteria, ALPHA);
        for (const one of [...path, failed]) test.add({ failures: [one], timedOut: false });
        const step = chance * (failed ? rate : 1 - rate);
        const known = next.get(count + failed)?.chance ?? 0;
        if (test.results[0] === result) reached += step;
        else if (step > 1e-7) next.set(count + failed, { chance: known + step, path: [...path, failed] });
      }
    }
    paths = next;
  }
  return reached;
}

describe('the test of a recheck', () => {
  it('shares alpha among the alarms of criteria that sit at their limits', () => {
    const [hex, port, invention] = [criterion(0.1, 'hex'), criterion(0.1, 'port'), criterion(0.05)];
    const chances = [
      chanceOf('broken', [hex, port, invention], 0.1),
      chanceOf('broken', [port, hex, invention], 0.1),
      chanceOf('broken', [invention, hex, port], 0.05),
    ];
    const total = chances.reduce((a, b) => a + b);
    expect(total).toBeLessThanOrEqual(ALPHA);
    expect(total).toBeGreaterThan(ALPHA / 3);
  });

  it.each([0.05, 0.1, 0.4])('clears a gross failure of a limit of %s at most alpha of the time', (limit) => {
    const chance = chanceOf('cleared', [criterion(limit)], ruledOutRate(limit));
    expect(chance).toBeLessThanOrEqual(ALPHA);
    expect(chance).toBeGreaterThan(ALPHA / 3);
  });

  it('takes 20 flawless cases at the default limits', () => {
    expect(play([criterion(0.1, 'hex'), criterion(0.05)], () => [0, 0])).toMatchObject({
      outcome: 'intact',
      cases: 20,
    });
  });

  it('still needs evidence when three times a limit is 100% or more', () => {
    expect([0.05, 0.1, 1 / 3, 0.5].map(ruledOutRate)).toEqual([0.15, 0.3, expect.closeTo(2 / 3), 0.75]);
    expect(play([criterion(0.5)], () => [0])).toMatchObject({ outcome: 'intact', cases: 3 });
    expect(play([criterion(0.5)], () => [1]).outcome).toBe('broken');
  });

  it('survives a case in which every probe fails', () => {
    expect(play([criterion(0.1, 'hex'), criterion(0.05)], (index) => [Number(index === 2), 0])).toMatchObject({
      outcome: 'intact',
      cases: 20,
    });
  });

  it('reaches neither verdict on timeouts', () => {
    expect(play([criterion(0.1)], () => [1], true).outcome).toBe('caseLimit');
  });
});

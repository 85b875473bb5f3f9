import { describe, expect, it } from 'vitest';
import { applyBar, applyGate, controlFails } from '../../src/scoring/bar.js';

const probes = (count, shape, outcome) => Array(count).fill({ kind: 'exact', shape, outcome });

describe('the text control', () => {
  it('fails under 90% in all', () => {
    const withMisses = (misses) => [...probes(100 - misses, 'hex', 'correct'), ...probes(misses, 'hex', 'wrong')];
    expect([10, 11].map((misses) => controlFails(withMisses(misses)))).toEqual([false, true]);
  });

  it('fails on one shape that it gets no better than half right, however good the rest', () => {
    const withPorts = (right, wrong) => [
      ...probes(96, 'hex', 'correct'),
      ...probes(right, 'port', 'correct'),
      ...probes(wrong, 'port', 'wrong'),
    ];
    expect([withPorts(2, 2), withPorts(3, 1), withPorts(0, 2)].map(controlFails)).toEqual([true, false, false]);
  });
});

describe('the bar', () => {
  const outcomes = { correct: 9, wrong: 0, abstained: 0, refused: 0, truncated: 0, unparsed: 0, unscored: 0 };
  const verdict = (change) =>
    applyBar(
      { delivery: [], rates: {}, outcomes, savings: 0.5, savingsBasis: 'billed', input: null, ...change },
      { controlFailed: false, textTokens: 1000 },
    ).verdict;

  it.each(['wrong', 'abstained', 'refused', 'truncated', 'unparsed'])('is missed by one answer that is %s', (miss) => {
    expect(verdict({ outcomes: { ...outcomes, [miss]: 1 } })).toBe('fail');
  });

  it('needs a saving above nothing, and pages that arrived', () => {
    expect([{}, { savings: 0 }, { delivery: ['pagesNotDelivered'] }].map(verdict)).toEqual([
      'pass',
      'fail',
      'inconclusive',
    ]);
  });
});

describe('a gate', () => {
  const gate = { go: { correct: 0.9, p95Ms: 100 }, pilot: { correct: 0.8 } };
  const level = (count, p95Ms, confusions = 0) =>
    applyGate(
      {
        rates: { correct: { count, total: 10 }, valid: { count: 10, total: 10 } },
        latency: { p95Ms },
        isTimed: true,
        sourceConfusions: [{ critical: true, count: confusions }],
      },
      gate,
    ).gate;

  it('is met exactly at its limits, and missed just past them', () => {
    expect([level(9, 100), level(9, 101), level(8, 100), level(7, 100)]).toEqual(['GO', 'PILOT', 'PILOT', 'STOP']);
  });

  it('stops at the second critical confusion', () => {
    expect([level(10, 1, 1), level(10, 1, 2)]).toEqual(['GO', 'STOP']);
  });
});

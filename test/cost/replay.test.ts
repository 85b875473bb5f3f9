import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sumBy } from '../../src/base/numbers.js';
import { POLICIES } from '../../src/core/results/replay.js';
import { splitChains } from '../../src/cost/replay/chains.js';
import { SCHEDULES } from '../../src/cost/replay/policies.js';
import { replayChain } from '../../src/cost/replay/replay.js';
import { paysFrom, trackLead } from '../../src/cost/replay/scenario.js';
import { resolveModel } from '../../src/models/models.js';
import { inputUsd, priceUsage } from '../../src/models/prices.js';
import { priceListOf } from '../../src/models/tariffs.js';
import { readUsage } from '../transcripts/samples.js';
import { AGENTS } from './audit/sessions.js';

const SEED = { seed: 14 };
const NOTHING = { cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0, reasoning: 0 };
const RESULTS = { chars: 100, toolResults: 1, toolChars: 90 };
const PROMPT = { chars: 100, toolResults: 0, toolChars: 0 };

function request({ uncached = 0, ...counts }, fields = {}) {
  const usage = { ...NOTHING, ...counts };
  const plain = { session: 's', thread: 'main', model: 'm', followsCompaction: false, added: RESULTS };
  return { ...plain, usage: { ...usage, input: uncached + usage.cacheRead + usage.cacheWrite }, ...fields };
}

/** Whatever is not read is written. By default each request reads the one before. */
function requestsOf(prompts, reads = [0, ...prompts]) {
  return prompts.map((prompt, index) => request({ cacheRead: reads[index], cacheWrite: prompt - reads[index] }));
}

const stepsOf = (requests) => splitChains(requests)[0];
const growing = (length) => Array.from({ length }, (_, index) => 10_000 + 1000 * index);
const imaging = (ratio) => (stretch) => (1 - ratio) * stretch.tokens;
const pruning = ({ prunable }) => prunable;
const replay = (steps, { rates, ...rules }) => replayChain(steps, { ...rules, tariffs: steps.map(() => rates) });

function ratesOf(cacheRead, cacheWrite) {
  return priceListOf({ id: 'm', price: { input: 5, output: 25, cacheRead, cacheWrite } })({});
}

describe('the worked examples', () => {
  it.each([
    {
      name: 'a repack on a cold cache saves at once',
      rates: ratesOf(0.5, 6.25),
      reads: [0, 10_000, 0, 52_000],
      tokensSaved: imaging(0.19),
      billed: [0.0625, 0.255, 0.325, 0.0385],
      replayedReads: [0, 19_600],
      replayed: [0.1225, 0.0223],
      saved: 0.2187,
    },
    {
      name: 'imaging a warm cache loses',
      rates: ratesOf(0.5, 10),
      reads: [0, 10_000, 50_000, 52_000],
      tokensSaved: imaging(0.68),
      billed: [0.1, 0.405, 0.045, 0.046],
      replayedReads: [10_000, 39_200],
      replayed: [0.297, 0.0396],
      saved: -0.2456,
    },
    {
      name: 'a cut saves where writes have no premium',
      rates: ratesOf(0.125, 1.25),
      reads: [0, 10_000, 50_000, 52_000],
      tokensSaved: () => 35_990,
      billed: [0.0125, 0.05125, 0.00875, 0.009],
      replayedReads: [10_000, 16_010],
      replayed: [0.0087625, 0.00450125],
      saved: 0.00448625,
    },
  ])('$name', ({ rates, reads, tokensSaved, billed, replayedReads, replayed, saved }) => {
    const requests = requestsOf([10_000, 50_000, 52_000, 54_000], reads);
    const result = replay(stepsOf(requests), { rates, tokensSaved, schedule: (now) => (now === 2 ? 1 : 0) });
    const near = (values) => values.map((value) => expect.closeTo(value, 10));
    const bill = requests.map(({ usage }) => inputUsd(priceUsage(usage, rates)));
    expect(bill).toEqual(near(billed));
    expect(result.slice(2).map(({ usage }) => usage.cacheRead)).toEqual(near(replayedReads));
    expect(result.map(({ inputUsd }) => inputUsd)).toEqual(near([...billed.slice(0, 2), ...replayed]));
    expect(sumBy(result, ({ grossSavedUsd }) => grossSavedUsd)).toBeCloseTo(saved, 10);
  });
});

describe('rereads', () => {
  /** One repack passes over 24 requests and leaves a prompt of 40,000 tokens. The chain ends 25 requests later. */
  function charged(requests, schedule = (now) => (now >= 27 ? 24 : 0)) {
    const replayed = replay(stepsOf(requests), { rates: ratesOf(0.5, 6.25), tokensSaved: () => 24_000, schedule });
    expect(replayed[27].usage.input).toBe(40_000);
    return 25 * sumBy(replayed.slice(0, 52), ({ rereadUsd }) => rereadUsd);
  }
  const prompts = growing(60).map((prompt) => prompt + 27_000);

  it('cost $0.33 in the worked example', () => {
    expect(charged(requestsOf(prompts.slice(0, 52)))).toBeCloseTo(0.33, 10);
  });

  it('are carried only until the next repack', () => {
    const rules = { rates: ratesOf(0.5, 6.25), tokensSaved: imaging(0.2), schedule: SCHEDULES.grid };
    const carried = replay(stepsOf(requestsOf(prompts)), rules).map(({ rereadUsd }) => (100 * rereadUsd) / 0.0007);
    expect([6, 8, 26, 28, 53].map((now) => Math.round(carried[now]))).toEqual([0, 5, 5, 19, 25]);
  });

  it('are written for an hour in a session that does so', () => {
    const requests = requestsOf(prompts);
    for (const { usage } of requests) usage.cacheWrite1h = usage.cacheWrite;
    expect(charged(requests)).toBeCloseTo(0.33 + (6 * 1400 * (10 - 6.25)) / 1e6, 10);
  });

  it('are paid in full in a session that caches nothing', () => {
    const requests = prompts.map((uncached) => request({ uncached }));
    expect(charged(requests)).toBeCloseTo(6 * (0.2 + 0.007 + 0.00875) + 25 * 0.042, 10);
  });
});

it('an arm pays from the last request at which it got ahead, and not at all if it ends behind', () => {
  const from = (...chains) => {
    const scenario = { lead: [] };
    for (const savings of chains) trackLead(scenario, savings);
    return paysFrom(scenario);
  };
  expect(from([0, -1, 2, -3, 1, 2, 1])).toBe(6);
  expect(from([0, -1, 2], [0, -3, 1, 3])).toBe(4);
  expect(from([0, -1, 2, -3])).toBeNull();
});

describe('any logged requests', () => {
  const tokens = fc.nat(150_000);
  const usages = fc.tuple(tokens, tokens, tokens, tokens, tokens).map(([uncached, cacheRead, short, long, output]) => ({
    uncached,
    cacheRead,
    cacheWrite: short + long,
    cacheWrite1h: long,
    output,
  }));
  // Prompts that drift up and down, so that chains are long and shrink into their replaced history.
  const drifting = fc
    .array(fc.tuple(fc.integer({ min: 82, max: 122 }), fc.nat(100), fc.nat(100), fc.nat(100)), {
      size: 'medium',
      maxLength: 60,
    })
    .map((moves) => {
      let prompt = 150_000;
      return moves.map(([growth, read, written, long]) => {
        prompt = Math.ceil((prompt * growth) / 100);
        const cacheRead = Math.floor((prompt * read) / 100);
        const cacheWrite = Math.floor(((prompt - cacheRead) * written) / 100);
        const cacheWrite1h = Math.floor((cacheWrite * long) / 100);
        return request({ uncached: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, cacheWrite1h });
      });
    });
  const rates = priceListOf(resolveModel('claude-sonnet-4-5'))({});

  it('cost exactly their bill when nothing is repacked', () => {
    const scattered = fc.array(usages.map((usage) => request(usage)));
    fc.assert(
      fc.property(fc.oneof(drifting, scattered), (requests) => {
        const replayed = splitChains(requests).flatMap((steps) =>
          replay(steps, { rates, tokensSaved: imaging(0.2), schedule: () => 0 }),
        );
        expect(replayed).toMatchObject(
          requests.map(({ usage }) => ({
            usage,
            inputUsd: inputUsd(priceUsage(usage, rates)),
            grossSavedUsd: 0,
            rereadUsd: 0,
          })),
        );
      }),
      SEED,
    );
  });

  it('are never replayed with fewer than no tokens of any kind', () => {
    const arms = fc.constantFrom(imaging(0), imaging(0.5), imaging(2), pruning);
    fc.assert(
      fc.property(drifting, arms, fc.constantFrom(...POLICIES), (requests, tokensSaved, policy) => {
        const replayed = splitChains(requests).flatMap((steps) =>
          replay(steps, { rates, tokensSaved, schedule: SCHEDULES[policy] }),
        );
        expect(Math.min(...replayed.flatMap(({ usage }) => Object.values(usage)))).toBeGreaterThan(-1e-6);
      }),
      SEED,
    );
  });
});

it('prune removes calls and results whole, and leaves the last six messages, as the arm of a run does', () => {
  const rules = { rates: ratesOf(0.5, 6.25), tokensSaved: pruning, schedule: SCHEDULES.grid };
  const prompts = replay(stepsOf(requestsOf(growing(28))), rules).map(({ usage }) => usage.input);
  expect([prompts[7], prompts[27]]).toEqual([17_000 - 4 * 900, 37_000 - 24 * 900]);
});

describe('policies', () => {
  /** Each repack, as the request at which it happens and the one that the edge moves to. */
  function repacks(policy, requests, ratio = 0.2) {
    const moves = [];
    const schedule = (now, steps) => {
      const to = SCHEDULES[policy](now, steps);
      if (to > (moves.at(-1)?.[1] ?? 0)) moves.push([now, to]);
      return to;
    };
    replay(stepsOf(requests), { rates: ratesOf(0.5, 6.25), tokensSaved: imaging(ratio), schedule });
    return moves;
  }

  it('the grid starts at ten messages and steps by fifty', () => {
    expect(repacks('grid', requestsOf(growing(78)))).toEqual([
      [7, 5],
      [27, 24],
      [52, 49],
      [77, 74],
    ]);
  });

  it('the strict grid leaves an unbroken tool loop alone, and otherwise stops where the user last spoke', () => {
    const requests = requestsOf(growing(60));
    expect(repacks('strict-grid', requests)).toEqual([]);
    requests[12].added = PROMPT;
    expect(repacks('strict-grid', requests)).toEqual([[27, 12]]);
  });

  it('a repack is written for an hour when the session writes for an hour', () => {
    const requests = requestsOf(growing(8));
    for (const { usage } of requests) usage.cacheWrite1h = usage.cacheWrite;
    const rules = { rates: ratesOf(0.5, 6.25), tokensSaved: imaging(0.2), schedule: SCHEDULES.grid };
    expect(replay(stepsOf(requests), rules).at(-1).usage).toMatchObject({ cacheWrite: 3000, cacheWrite1h: 3000 });
  });
});

it('starts a chain at another thread, model or compaction, and where the prompt shrinks by over a fifth', () => {
  const lengths = (requests) => splitChains(requests).map((steps) => steps.length);
  const at = (uncached, fields) => request({ uncached }, fields);
  expect(lengths([at(100), at(80), at(63)])).toEqual([2, 1]);
  expect(lengths([at(100), at(10, { thread: 'helper' }), at(110)])).toEqual([2, 1]);
  expect(lengths([at(100), at(110, { model: 'other' })])).toEqual([1, 1]);
  expect(lengths([at(100), at(110, { followsCompaction: true })])).toEqual([1, 1]);
});

describe('the replies that a compaction kept', () => {
  // Each reply adds 2,000 tokens. The last ten are kept, after a summary that stands for 15,000 more than it takes.
  const steps = Array.from({ length: 22 }, (_, at) => ({
    prompt: 10_000 + 2000 * at - (at < 20 ? 0 : 15_000),
    call: { does: 'shell', target: 'npm test', output: 'ok' },
    ...(at === 20 && { after: 'compaction', keeps: 10 }),
  }));
  const promptsAfter = (records) => {
    const chain = splitChains(readUsage(records).requests).find(([{ prompt }]) => prompt === 35_000);
    const rules = { schedule: SCHEDULES.grid, tokensSaved: imaging(0), rates: ratesOf(0.5, 6.25) };
    return replay(chain, rules).map(({ usage }) => usage.input);
  };
  const withMetadata = (fields) =>
    AGENTS['Claude Code'](steps).map((record) =>
      record.subtype ? { ...record, compactMetadata: undefined, ...fields(record) } : record,
    );

  it.each([
    ['Claude Code', AGENTS['Claude Code'](steps)],
    ['its stream', withMetadata(() => ({ compact_metadata: { preserved_messages: { uuids: ['u31', 'u32'] } } }))],
    ['pi', AGENTS.pi(steps)],
    ['OpenCode', AGENTS.OpenCode(steps)],
  ])('are on the schedule in %s, which packs five of them at once', (_, records) => {
    expect(promptsAfter(records)).toEqual([25_000, 27_000]);
  });

  it('stay text where they are the start of the history, and not its end', () => {
    const start = ({ uuid }) => ({ compactMetadata: { preservedSegment: { headUuid: 'u0', anchorUuid: uuid } } });
    expect(promptsAfter(withMetadata(start))).toEqual([35_000, 37_000]);
  });
});

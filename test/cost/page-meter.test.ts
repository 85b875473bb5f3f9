import { expect, test } from 'vitest';
import { PageMeter } from '../../src/cost/replay/page-meter.js';

const PAGES = { page: { width: 100, height: 1e9 }, countTokens: () => 0, imageTokens: ({ height }) => height };

/** An arm whose page is as tall as its sample says, and the heights that it was asked for. */
function setUp() {
  const laidOut: number[] = [];
  const pack = async ({ turns }) => {
    laidOut.push(Number(turns[0].text));
    return { parts: [{ type: 'image', width: 100, height: laidOut.at(-1) }] };
  };
  const [meter, arm] = [new PageMeter(), { pack }];
  const tokensOf = async (height: number, totalChars: number) => {
    const cost = await meter.measurer({ text: String(height), chars: 1000, totalChars })(arm, PAGES);
    return cost({ chars: 1000, tokens: 0 }) - cost({ chars: 0, tokens: 0 });
  };
  return { laidOut, tokensOf };
}

test('the first logs are measured, and a later one takes their mean by size', async () => {
  const { laidOut, tokensOf } = setUp();
  for (const height of [1000, 1000, 1000]) await tokensOf(height, 10_000);
  expect(await tokensOf(3000, 30_000)).toBe(3000);
  expect(await tokensOf(9000, 10_000)).toBe(2000);
  expect(laidOut).toHaveLength(4);
});

test('a log that outweighs all before it is measured, and so is one in each 40 million characters', async () => {
  const { laidOut, tokensOf } = setUp();
  for (let log = 0; log < 10; log++) await tokensOf(1000, 10_000);
  expect(await tokensOf(5000, 1_000_000)).toBe(5000);
  for (let log = 0; log < 100; log++) await tokensOf(2000, 1_000_000);
  expect(laidOut.slice(4)).toEqual([5000, 2000, 2000]);
});

import { expect, it } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { findGenerated } from '../../src/identifiers/generated.js';

const found = (text) => findGenerated(text).map(({ start, end }) => text.slice(start, end));

const HASH = '3f9a1c07be52d41e8a7c90b6f2d35e14';
const VALUES = [
  ...[HASH, HASH.toUpperCase(), '123e4567-e89b-42d3-a456-426614174000', '01HV4R8K2M9QZT7XW3B5N6C0DE'],
  ...[
    'q7LmB0xR2kTe9aZw',
    'pX4n/Qv8Lr2TzK+w9bGmYc7d/H3sJ1fUe6aR0kNo',
    'V1StGXR8_Z5jdHi6B-myT',
    'c29tZSBwbGFpbiB0ZXh0Lg==',
  ],
  ...['4111111111111111', '4111 1111 1111 1111', '5500-0000-0000-0004', '378282246310005', '3782 822463 10005'],
  ...['4222222222222', '3056 9309 0259 04', 'de ad be ef 01 02 03 04', 'VK7JG-NPHTM-C97JM-9MPGT'],
];
const PLACES = [
  ...['§', 'It is §.', '    12→§', '12\t§', '+§', '-§', 'a.ts:12:§', '7,§,1.5', '"a\\n§\\n"', 'next%3D§&b=1'],
  ...['msg_§', 'sha512-§', '/srv/build2/§/index.ts', '§_backup', '卡号§。'],
];

it.each(VALUES)('finds %s, and nothing of what stands round it', (value) => {
  expect(PLACES.filter((place) => found(place.replace('§', value)).join('|') !== value)).toEqual([]);
});

it('finds a key in groups of four among words of four letters', () => {
  expect(found('Your code JBSW Y3DP EHPK 3PXP will last a day.')).toEqual(['JBSW Y3DP EHPK 3PXP']);
});

it.each([
  'commit 3f9a1c07be52 at 1756800000000, or 20260902100000',
  '0.30000000000000004 and 0000000000000000 and xxxxxxxxxxxxxxxxxxxx',
  '2020 2021 2022 2023 2024, and 10 20 30 40 50 60 70 80',
  'getElementsByTagNameNS(Uint8ClampedArray, XMLHttpRequestUpload, convertBase64ToUtf8)',
  'x86_64-unknown-linux-gnu claude-3-5-sonnet-20241022 2025-12-08T23-22-21-320Z',
  'packages/coding-agent/src/tui/tui-renderer.ts ERR_INVALID_ARG_TYPE',
  'this will only work when that file gets read',
])('finds nothing in %j', (text) => {
  expect(found(text)).toEqual([]);
});

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const BASE62 = LOWER + UPPER + DIGITS;

it.each([
  [DIGITS, 16],
  [`${DIGITS}abcdef`, 16],
  [BASE62, 20],
  [LOWER + DIGITS, 20],
  [`${UPPER}234567`, 24],
  [LOWER + UPPER, 24],
  [`${BASE62}+/`, 32],
  [`${BASE62}-_`, 32],
  [LOWER, 32],
])('of random values from %s of length %d, fewer than one in a hundred keeps half of itself', (alphabet, length) => {
  const random = seededRandom(alphabet);
  const values = Array.from({ length: 1000 }, () => random.string(alphabet, length));
  expect(values.filter((value) => found(value).join('').length <= length / 2).length).toBeLessThan(10);
});

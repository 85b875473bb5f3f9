import { expect, it } from 'vitest';
import { percent } from '../../src/base/display.js';

it.each([
  [0.003, '0.3%'],
  [1 / 330, '0.3%'],
  [1 - 0.997, '0.3%'],
  [-0.0031, '-0.3%'],
  [0.0064, '0.6%'],
  [0.0096, '1%'],
  [329 / 330, '99.7%'],
  [0.993, '99.3%'],
  [1.002, '100%'],
])('a share of %d shows as %s', (share, shown) => {
  expect(percent(share)).toBe(shown);
});

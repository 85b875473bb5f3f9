import { expect, it } from 'vitest';
import { fingerprintByName } from '../../../src/arms/fingerprint.js';
import { createFontLibrary } from '../../../src/render/fonts/fonts.js';

// A change to one of these ends every certificate of that page. Smoothing may differ on another platform.
it.runIf(process.platform === 'linux').each([
  ['focus-7', '9ff47cab5715f93a'],
  ['focus-8', 'a1fe3633c8251fe0'],
  ['focus-7+factsheet', '10cb79d6af1fea6f'],
])('the pixels of %s are those that its certificates were earned on', async (arm, fingerprint) => {
  expect(await fingerprintByName(arm, createFontLibrary())).toBe(fingerprint);
});

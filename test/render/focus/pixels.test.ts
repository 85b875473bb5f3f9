import { expect, it } from 'vitest';
import { fingerprintByName } from '../../../src/arms/fingerprint.js';
import { createFontLibrary } from '../../../src/render/fonts/fonts.js';

// A change to one of these ends every certificate of that page. Smoothing may differ on another platform.
it.runIf(process.platform === 'linux').each([
  ['focus-7', '867ffc7a7eea5177'],
  ['focus-8', '5bce57dbbf4f6f5a'],
  ['focus-7+factsheet', '3a64e768954deafb'],
])('the pixels of %s are those that its certificates were earned on', async (arm, fingerprint) => {
  expect(await fingerprintByName(arm, createFontLibrary())).toBe(fingerprint);
});

// A recheck draws its seed by chance, and its verdict is right only most of the time. So that a test gives the same
// result on every run, this is loaded first in each process, and makes the draws a fixed series.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

const STEP = 1_000_003;
let draws = 0;

export function restartDraws() {
  draws = 0;
}

crypto.randomInt = (range) => (++draws * STEP) % range;
syncBuiltinESMExports();

import type { Random } from '../src/base/random.js';

/** One case's own failure chance, from a beta law with this mean and this correlation between its probes. */
export function caseChance(random: Random, mean: number, correlation: number): number {
  if (correlation === 0 || mean === 0 || mean === 1) return mean;
  if (correlation === 1) return Number(random.fraction() < mean);
  const concentration = 1 / correlation - 1;
  const failing = gamma(random, mean * concentration);
  return failing / (failing + gamma(random, (1 - mean) * concentration));
}

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());
}

/** Marsaglia and Tsang's method. */
function gamma(random: Random, shape: number): number {
  if (shape < 1) return gamma(random, shape + 1) * random.fraction() ** (1 / shape);
  const scale = shape - 1 / 3;
  for (;;) {
    const step = normal(random);
    const cube = (1 + step / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && Math.log(random.fraction()) < step ** 2 / 2 + scale * (1 - cube + Math.log(cube))) {
      return scale * cube;
    }
  }
}

import type { Row } from './row.js';

const BENCHMARKS = [
  'start',
  'render',
  'focus',
  'pack',
  'load',
  'mask',
  'cost',
  'calls',
  'ladders',
  'rechecks',
  'intervals',
];

function holds({ value, atMost = Infinity, atLeast = -Infinity }: Row): boolean {
  return value <= atMost && value >= atLeast;
}

function describe(row: Row): string {
  const limit = row.atMost === undefined ? row.atLeast !== undefined && `>= ${row.atLeast}` : `<= ${row.atMost}`;
  const mark = limit && (holds(row) ? 'ok' : 'MISS');
  const bound = limit ? limit.replace(/(\.\d{3})\d+/, '$1') : '';
  const cells = [(mark || '').padEnd(4), row.value.toFixed(3).padStart(9), bound.padEnd(9), row.name];
  return cells.join(' ') + (row.note ? ` (${row.note})` : '');
}

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : BENCHMARKS) {
  if (!BENCHMARKS.includes(name)) throw new Error(`No benchmark "${name}". Choose from ${BENCHMARKS.join(', ')}.`);
  const benchmark: { run(): Promise<Row[]> } = await import(`./${name}.js`);
  console.log(`\n${name}`);
  for (const row of await benchmark.run()) {
    console.log(describe(row));
    if (!holds(row)) process.exitCode = 1;
  }
}

import { groupBy } from '../base/collections.js';
import type { ArmSummary, Confusion } from '../core/results/arm-summary.js';
import type { ProbeResult } from '../core/results/summary.js';
import { CODE_LINE, type CriticalConfusion } from '../core/task.js';

type CharacterPair = Omit<Confusion, 'count'>;

/** Stands for no source at all. */
const DEFER = '(defer)';
/** Stands for the other side when a source was only added, or only left out. */
const NOTHING = '(nothing)';

function countPairs(pairs: readonly CharacterPair[]): Confusion[] {
  return [...groupBy(pairs, ({ expected, given }) => JSON.stringify([expected, given])).values()]
    .flatMap((same) => same.slice(0, 1).map((pair) => ({ ...pair, count: same.length })))
    .sort((a, b) => b.count - a.count);
}

export function glyphConfusions(probes: readonly ProbeResult[]): Confusion[] {
  const misread = probes.filter(({ kind, outcome, present }) => kind === 'exact' && outcome === 'wrong' && present);
  return countPairs(
    misread.flatMap(({ shape, expected, given }) =>
      shape === CODE_LINE ? characterEdits(expected.trim(), given.trim()) : substitutions(expected, given),
    ),
  );
}

function mistakenSources({ expected, given }: ProbeResult): CharacterPair[] {
  const idsOf = (list: string): string[] => (list === '' ? [DEFER] : list.split(','));
  const onlyIn = (list: string, other: string): string[] => {
    const ids = idsOf(list).filter((id) => !idsOf(other).includes(id));
    return ids.length > 0 ? ids : [NOTHING];
  };
  return onlyIn(expected, given).flatMap((missed) =>
    onlyIn(given, expected).map((taken) => ({ expected: missed, given: taken })),
  );
}

export function sourceConfusions(
  probes: readonly ProbeResult[],
  critical: readonly CriticalConfusion[],
): ArmSummary['sourceConfusions'] {
  const mistakes = probes.filter(
    ({ kind, outcome }) => kind === 'select' && (outcome === 'wrong' || outcome === 'abstained'),
  );
  return countPairs(mistakes.flatMap(mistakenSources)).map((confusion) => ({
    ...confusion,
    critical: critical.some(({ expected, chosen }) => expected === confusion.expected && chosen === confusion.given),
  }));
}

const MAX_EDITS = 4;
const MAX_LENGTH = 256;
// Three wrong characters in a row are another word, and not three misread glyphs.
const MAX_RUN = 2;

/** The misread characters of a near miss. An unrelated value gives none, and nor do swapped or dropped characters. */
export function substitutions(expected: string, given: string): CharacterPair[] {
  if (Math.max(expected.length, given.length) > MAX_LENGTH) return [];
  const wanted = [...expected];
  const runs = differingRuns(align(wanted, [...given]));
  if (runs.flat().length > Math.min(MAX_EDITS, wanted.length / 3)) return [];
  return runs.filter(isMisreading).flat();
}

/** The same with dropped and added characters too, each against ''. In code a lost space or mark is a misreading. */
function characterEdits(expected: string, given: string): CharacterPair[] {
  if (Math.max(expected.length, given.length) > MAX_LENGTH) return [];
  const wanted = [...expected];
  const edits = differingRuns(align(wanted, [...given])).flat();
  // With more than this wrong, the answer is another line.
  return edits.length > wanted.length / 6 ? [] : edits;
}

function isMisreading(run: readonly CharacterPair[]): boolean {
  // Beside a dropped or added character, the alignment is one guess among several.
  if (run.length > MAX_RUN || run.some(({ expected, given }) => expected === '' || given === '')) return false;
  const [first, second] = run;
  return !(first?.expected === second?.given && first?.given === second?.expected);
}

function differingRuns(columns: readonly CharacterPair[]): CharacterPair[][] {
  const runs: CharacterPair[][] = [[]];
  for (const column of columns) {
    if (column.expected === column.given) runs.push([]);
    else runs.at(-1)?.push(column);
  }
  return runs.filter((run) => run.length > 0);
}

/** The columns of a shortest edit, with '' for a gap. Among equals it prefers a substitution to a pair of gaps. */
function align(expected: readonly string[], given: readonly string[]): CharacterPair[] {
  const stride = given.length + 1;
  const table = new Uint16Array((expected.length + 1) * stride);
  const edits = (row: number, column: number): number => table[row * stride + column] ?? 0;
  const byPairing = (row: number, column: number): number =>
    edits(row - 1, column - 1) + (expected[row - 1] === given[column - 1] ? 0 : 1);
  for (let row = 0; row <= expected.length; row++) {
    for (let column = 0; column <= given.length; column++) {
      table[row * stride + column] =
        row === 0 || column === 0
          ? row + column
          : Math.min(byPairing(row, column), edits(row - 1, column) + 1, edits(row, column - 1) + 1);
    }
  }

  const columns: CharacterPair[] = [];
  for (let row = expected.length, column = given.length; row > 0 || column > 0; ) {
    const pairs = row > 0 && column > 0 && edits(row, column) === byPairing(row, column);
    const drops = !pairs && row > 0 && edits(row, column) === edits(row - 1, column) + 1;
    columns.push({
      expected: pairs || drops ? (expected[--row] ?? '') : '',
      given: drops ? '' : (given[--column] ?? ''),
    });
  }
  return columns.reverse();
}

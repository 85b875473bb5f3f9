import { whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import { NO_CONTEXT_ARM } from '../../core/protocol.js';
import type { ProbeResult, Summary } from '../../core/results/summary.js';
import { CODE_LINE } from '../../core/task.js';
import { buildTable, countCell, rateCell, type Table } from './table.js';

const MOST_GLYPH_PAIRS = 8;
const MOST_CELL_CHARS = 120;
const SHOWN_AS: Record<string, string> = { ' ': '␣', '': '∅' };

/** The no-context arm is meant to miss, so only its inventions are of interest. A call is judged against that of text. */
export function isMiss({ arm, kind, outcome }: ProbeResult): boolean {
  if (kind === 'call') return false;
  return outcome !== 'correct' && outcome !== 'unscored' && (arm !== NO_CONTEXT_ARM || outcome === 'wrong');
}

export function glyphTable({ arms }: Summary): Table[] {
  return buildTable(
    'Characters misread',
    arms.filter(({ glyphConfusions }) => glyphConfusions.length > 0),
    [
      ['arm', ({ arm }) => arm],
      [
        'drawn→read ×times',
        ({ glyphConfusions }) =>
          glyphConfusions
            .slice(0, MOST_GLYPH_PAIRS)
            .map(
              ({ expected, given, count }) => `${SHOWN_AS[expected] ?? expected}→${SHOWN_AS[given] ?? given} ×${count}`,
            )
            .join('  '),
      ],
    ],
  );
}

export function indentationTable({ arms }: Summary): Table[] {
  return buildTable(
    'Indentation',
    arms.filter(({ indentation }) => indentation),
    [
      ['arm', ({ arm }) => arm],
      ['lines', ({ indentation }) => countCell(indentation)],
      ['indented right', ({ indentation }) => rateCell(indentation)],
    ],
    'Of the lines that are otherwise right. A line with the wrong indentation is not counted as a miss.',
  );
}

export function sourcesTable({ arms }: Summary): Table[] {
  const confusions = arms.flatMap(({ arm, sourceConfusions }) =>
    arm === NO_CONTEXT_ARM ? [] : sourceConfusions.map((one) => ({ arm, ...one })),
  );
  return buildTable('Sources confused', confusions, [
    ['arm', ({ arm }) => arm],
    ['expected', ({ expected }) => expected],
    ['chosen', ({ given }) => given],
    ['times', ({ count }) => whole(count)],
    ['critical', ({ critical }) => critical && 'yes'],
  ]);
}

function shortened(text: string): string {
  return clipped(text.replace(/\s+/g, ' '), MOST_CELL_CHARS);
}

/** A table would close up a run of spaces, which may be all that is wrong with a line of code. */
function withVisibleSpaces(value: string, { shape }: ProbeResult): string {
  return shape === CODE_LINE ? value.trim().replace(/ {2,}/g, (run) => '␣'.repeat(run.length)) : value;
}

export function missesTable(probes: readonly ProbeResult[], most: number): Table[] {
  const misses = probes.filter(isMiss);
  const isSelect = misses.some(({ kind }) => kind === 'select');
  const orDefer = (value: string, isChoice: boolean): string => shortened(isChoice && value === '' ? '(defer)' : value);
  return buildTable(
    'Misses',
    misses.slice(0, most),
    [
      ['arm', ({ arm }) => arm],
      ['question', ({ question }) => shortened(question)],
      ['expected', (miss) => orDefer(withVisibleSpaces(miss.expected, miss), isSelect)],
      [
        isSelect ? 'chosen' : 'given',
        (miss) => orDefer(withVisibleSpaces(miss.given, miss), isSelect && miss.outcome === 'abstained'),
      ],
      ['outcome', ({ outcome }) => (isSelect && outcome === 'unparsed' ? 'invalid' : outcome)],
    ],
    misses.length > most ? `probes.csv has the other ${whole(misses.length - most)}.` : undefined,
  );
}

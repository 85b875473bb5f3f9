import { whole } from '../../base/display.js';
import { clipped } from '../../base/text.js';
import { isControl, TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary } from '../../core/results/arm-summary.js';
import { savingOf } from '../../core/results/replay.js';
import type { ProbeResult, Summary } from '../../core/results/summary.js';
import { ACTIONS } from '../../core/task.js';
import { extraWithRange } from '../../wording/figures.js';
import { buildTable, type Column, resultCell, type Table } from './table.js';

const MOST_CELL_CHARS = 120;

const HEADINGS = { applies: 'edit works', fails: 'edit fails', rereads: 'rereads', other: 'other' };

export const ACTION_COLUMNS = ACTIONS.map(
  (action): Column<ArmSummary> => [
    HEADINGS[action],
    ({ actions, trials }) => trials.done > 0 && actions && whole(actions[action]),
  ],
);

/** To one decimal below 10, since the moments are a small share of all requests. */
function requestsCell(requests: number): string {
  return requests < 9.95 ? String(Number(Math.max(0, requests).toFixed(1))) : whole(requests);
}

export function actionsTable({ arms, replay }: Summary): Table[] {
  const breakEven = ({ arm }: ArmSummary): number | undefined =>
    savingOf(replay?.arms ?? [], arm)?.breakEvenRereads ?? undefined;
  const isCompared = arms.some(({ extra }) => extra);
  const note = [
    'Each case stops a log just before an edit. Extra rereads and fails are over text, in 100 cases, with 95% ranges.',
    arms.some(({ extra }) => extra?.requests) && '"Extra requests" is the fewest to expect per 100 packed requests.',
    arms.some(breakEven) && '"Pays until" is how many would cancel the saving.',
  ];
  return buildTable(
    'Next calls',
    arms,
    [
      ['arm', ({ arm }) => arm],
      ['verdict', ({ verdict, extra }) => extra && resultCell(verdict)],
      ...ACTION_COLUMNS,
      ['extra rereads', ({ extra }) => extra && extraWithRange(extra.rereads)],
      ['extra fails', ({ extra }) => extra && extraWithRange(extra.fails)],
      ['extra requests', ({ extra }) => extra?.requests && requestsCell(extra.requests.mean)],
      ['pays until', (arm) => !!arm.extra && breakEven(arm) !== undefined && whole(Math.floor(breakEven(arm) ?? 0))],
    ],
    isCompared ? note.filter(Boolean).join(' ') : undefined,
  );
}

/** An arm's call at a moment, beside that of text. */
export interface Difference {
  probe: ProbeResult;
  text: ProbeResult;
}

/** The moments where an arm's call came to something else than that of text. Failed edits come first. */
export function findDifferences(probes: readonly ProbeResult[]): Difference[] {
  const momentOf = (probe: ProbeResult): string => probe.case + probe.expected;
  const asText = new Map(
    probes.filter(({ arm, action }) => arm === TEXT_ARM && action).map((probe) => [momentOf(probe), probe]),
  );
  const hasFailure = ({ probe, text }: Difference): number =>
    Number(probe.action === 'fails' || text.action === 'fails');
  return probes
    .flatMap((probe) => {
      const text = probe.action && !isControl(probe.arm) && asText.get(momentOf(probe));
      return text && text.action !== probe.action ? { probe, text } : [];
    })
    .sort((a, b) => hasFailure(b) - hasFailure(a));
}

export function differencesTable(probes: readonly ProbeResult[], most: number): Table[] {
  const differences = findDifferences(probes);
  return buildTable(
    'Moments that differ',
    differences.slice(0, most),
    [
      ['arm', ({ probe }) => probe.arm],
      ['moment', ({ probe }) => probe.case],
      ['with text', ({ text }) => text.action],
      ['with the arm', ({ probe }) => probe.action],
      ['its call', ({ probe }) => clipped(probe.given, MOST_CELL_CHARS) || probe.outcome],
    ],
    differences.length > most ? `probes.csv has the other ${whole(differences.length - most)}.` : undefined,
  );
}

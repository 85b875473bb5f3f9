import { hasActions, type Split } from '../../core/results/arm-summary.js';
import type { Analysis } from '../../core/results/summary.js';
import { actionsTable, differencesTable } from './actions.js';
import { glyphTable, indentationTable, missesTable, sourcesTable } from './misses.js';
import { rechecksTable, recheckTable } from './rechecks.js';
import { replayTable } from './replay.js';
import {
  armsTable,
  billTable,
  compactionTable,
  gateTable,
  outcomesTable,
  proxyTable,
  refetchTable,
  sheetTable,
  shownArms,
  spendingTable,
  splitTable,
} from './run.js';
import { ladderTable, limitsTable } from './search.js';
import type { Table } from './table.js';

/** A table, and where each kind of report puts it. */
export interface PlacedTable extends Table {
  /** Its part of the HTML page. The misses have a list of their own there. */
  section: 'results' | 'search' | 'breakdown' | 'cost' | 'misses';
  /** Markdown folds all but the `main` tables, and HTML folds the `minor` ones. */
  rank: 'main' | 'detail' | 'minor';
  /** `heat` shades each share by how far it falls short of 100%; `glyphs` sets misread pairs apart. */
  look?: 'heat' | 'glyphs';
}

/** Every table of a run's report, in order. */
export function runTables({ summary, probes }: Pick<Analysis, 'summary' | 'probes'>, mostMisses = 0): PlacedTable[] {
  const isDry = summary.status === 'planned';
  const hasCompaction = summary.arms.some(({ compaction }) => compaction);
  const isNext = hasActions(summary.arms);
  const isCatalogue = summary.cases.source === 'catalogue';
  // In a dry run, survival is all or nothing unless something was compacted.
  const split = (by: Split): Table[] => (isNext || (isDry && !hasCompaction) ? [] : splitTable(summary, by));
  const rows: [Table[], PlacedTable['section'], PlacedTable['rank'], PlacedTable['look']?][] = [
    [rechecksTable(summary), 'results', 'main'],
    [recheckTable(summary), 'results', 'main'],
    [actionsTable(summary), 'results', 'main'],
    [armsTable(summary), 'results', 'main'],
    [replayTable(summary, shownArms(summary)), 'results', isDry && summary.certification ? 'detail' : 'main'],
    [ladderTable(summary), 'search', 'main'],
    [limitsTable(summary), 'search', 'main'],
    [gateTable(summary), 'results', 'main'],
    [isNext ? [] : outcomesTable(summary), 'results', 'detail'],
    [billTable(summary), 'cost', 'main'],
    [spendingTable(summary), 'cost', 'detail'],
    [compactionTable(summary), 'results', 'main'],
    [proxyTable(summary), 'results', 'main'],
    [splitTable(summary, 'rounds', true), 'results', 'main', 'heat'],
    [isDry ? [] : split('rounds'), 'results', 'main', 'heat'],
    [split('shape'), 'breakdown', 'detail', 'heat'],
    [split('depth'), 'breakdown', 'detail', 'heat'],
    [split('role'), 'breakdown', hasCompaction ? 'main' : 'detail', 'heat'],
    [split('offset'), 'breakdown', hasCompaction ? 'main' : 'minor', 'heat'],
    [split('page'), 'breakdown', 'minor', 'heat'],
    [split('broken'), 'breakdown', 'minor', 'heat'],
    [refetchTable(summary), 'results', 'main'],
    [sheetTable(summary), 'breakdown', isDry ? 'main' : 'minor'],
    [indentationTable(summary), 'breakdown', 'main'],
    [glyphTable(summary), 'breakdown', 'detail', 'glyphs'],
    [sourcesTable(summary), 'breakdown', 'main'],
    [differencesTable(probes, mostMisses), 'misses', 'detail'],
    [missesTable(probes, mostMisses), 'misses', isCatalogue ? 'main' : 'detail'],
  ];
  return rows.flatMap(([tables, section, rank, look]) => tables.map((table) => ({ ...table, section, rank, look })));
}

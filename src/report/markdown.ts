import { printable } from '../base/display.js';
import type { Analysis, Comparison, Summary } from '../core/results/summary.js';
import { fullHeadline, reportTitle, spentLine } from '../wording/lines.js';
import { termsIn } from '../wording/terms.js';
import { comparisonLines, comparisonTables } from './tables/comparison.js';
import { runTables } from './tables/list.js';
import { type Cell, cellText, type Table } from './tables/table.js';

// With this many, the report stays under the 65,536 characters of a pull request comment.
const MOST_MISSES = 100;

/** In a code span nothing is markup, a link, a mention or an emoji. */
function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

/** Text that Markdown, and the sites that show it, will leave as it is. */
function inline(text: string): string {
  return printable(text)
    .split(/\s+/)
    .map((word) =>
      /[@#]|:\/\/|www\.|:\w+:/i.test(word)
        ? code(word)
        : word.replace(/[\\`*_[\]~$]/g, '\\$&').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`),
    )
    .join(' ');
}

function markdownTable({ head, rows, note }: Table): string {
  const row = (cells: readonly Cell[]): string =>
    `| ${cells.map((cell) => inline(cellText(cell)).replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(head), `|${' --- |'.repeat(head.length)}`, ...rows.map(row), ...(note ? ['', inline(note)] : [])].join(
    '\n',
  );
}

function section(table: Table): string {
  return `### ${table.title}\n\n${markdownTable(table)}`;
}

function folded(table: Table): string {
  return `<details><summary>${table.title}</summary>\n\n${markdownTable(table)}\n\n</details>`;
}

function list(lines: readonly string[]): string {
  return lines.map((line) => `- ${inline(line)}`).join('\n');
}

function hashes({ protocolHash, promptHash, corpusHash }: Summary): string {
  const named = Object.entries({ Protocol: protocolHash, prompt: promptHash, corpus: corpusHash });
  return `${named.map(([name, hash]) => `${name} ${code(hash.slice(0, 16))}`).join(', ')}.`;
}

/** The blocks, and then the terms that they use. */
function page(blocks: readonly string[]): string {
  const text = blocks.filter(Boolean).join('\n\n');
  return `${text}\n\n${folded({ title: 'Terms', head: ['term', 'meaning'], rows: termsIn(text) })}\n`;
}

function answer({ conclusion, notes }: Pick<Summary, 'conclusion' | 'notes'>, more: readonly string[] = []): string[] {
  const { basis, next, command, alternatives = [] } = conclusion;
  // In an indented block nothing is markup, whatever the command holds.
  const block = (text = ''): string => text && printable(text).replace(/^/gm, '    ');
  return [
    `**${inline(fullHeadline(conclusion))}**`,
    list([...basis, ...more, ...notes]),
    next.length > 0 ? `Next: ${inline(next.join(' '))}` : '',
    block(command),
    ...alternatives.flatMap((other) => [inline(other.advice), block(other.command)]),
  ];
}

export function markdownReport(analysis: Analysis): string {
  const { summary } = analysis;
  const tables = runTables(analysis, MOST_MISSES);
  const quotesLog = summary.cases.source === 'logs' && tables.some((table) => table.section === 'misses');
  return page([
    `## ${inline(reportTitle(summary))}`,
    ...answer(summary, spentLine(summary)),
    ...tables.filter(({ rank }) => rank === 'main').map(section),
    ...tables.filter(({ rank }) => rank !== 'main').map(folded),
    quotesLog ? 'The misses may quote your log; `--no-excerpts` leaves them out.' : '',
    hashes(summary),
  ]);
}

export function markdownComparison(comparison: Comparison): string {
  return page([
    '## pxrecall: runs side by side',
    ...answer(comparison),
    ...comparisonTables(comparison).map(section),
    list(comparisonLines(comparison)),
  ]);
}

import type { Span } from '../../identifiers/spans.js';
import { ifSecret } from './judge.js';
import { kindOfName } from './names.js';
import { endOf, lineBefore, matchAt, type Rule } from './rule.js';
import { valueAt } from './value.js';

const REST_OF_LINE = /[^\n]{0,2000}(?=\n|$)/y;

/** The secret in one cell of a row, if the row has as many cells as the header. */
function findInRow(input: string, row: Span, header: readonly string[], separator: string): Span[] | undefined {
  const cells = input.slice(row.start, row.end).split(separator);
  if (cells.length !== header.length) return undefined;
  let next = row.start;
  return cells.flatMap((cell, column) => {
    const start = next + cell.search(/[^\s"'`]|$/);
    next += cell.length + separator.length;
    const name = header[column] ?? '';
    const kind = /^[\w "`-]{1,40}$/.test(name.trim()) ? kindOfName(name) : undefined;
    if (kind === undefined || kind === 'hint') return [];
    const value = valueAt(input, { start, end: start + cell.trim().replace(/^["'`]|["'`]$/g, '').length }, false);
    return ifSecret(value, { name, kind, tie: 'nearby' });
  });
}

/** Reads the rows under a header that names a secret, as in a CSV file or the output of a database client. */
function findInTable({ input, index }: RegExpExecArray): Span[] {
  const start = index - lineBefore(input, index, 200).length;
  let line = start === 0 || input[start - 1] === '\n' ? matchAt(REST_OF_LINE, input, start) : null;
  const separator = line && /^[\w "`|,;\t-]+$/.test(line[0]) ? /[|,;]|(?<=\D)\t/.exec(line[0])?.[0] : undefined;
  if (line === null || separator === undefined) return [];
  const header = line[0].split(separator);
  const spans: Span[] = [];
  // The search gives up after a few rows with no secret, which leaves room for the rule under a header.
  for (let misses = 0; misses < 4; ) {
    line = matchAt(REST_OF_LINE, input, endOf(line) + 1);
    if (line === null) break;
    const found = findInRow(input, { start: line.index, end: endOf(line) }, header, separator);
    if (found === undefined && !/^[-+=|: ]+$/.test(line[0])) break;
    misses = found?.length ? 0 : misses + 1;
    spans.push(...(found ?? []));
  }
  return spans;
}

function findInserted(match: RegExpExecArray): Span[] {
  const header = match.groups?.columns?.split(',') ?? [];
  const { rows = '' } = match.groups ?? {};
  const offset = endOf(match) - rows.length;
  return [...rows.matchAll(/\(((?:'[^']*'|\(\)|[^'()])*)\)/g)].flatMap(({ 0: row, index }) => {
    const span = { start: offset + index + 1, end: offset + index + row.length - 1 };
    return findInRow(match.input, span, header, ',') ?? [];
  });
}

const HEADING = /(?:password|passwd|secret|token|api[_ ]?key|access key)(?=["`]? {0,64}(?:[|,;\t]|\r?\n))/gi;
const INSERT =
  /insert into [\w."`]{1,80} ?\((?<columns>[\w\s,"`]{1,1000})\)\s{0,16}values(?<rows>(?:'[^'\n]{0,256}'|[^;']){1,2000})/gi;

/** Values whose name heads their column. */
export const COLUMNS: readonly Rule[] = [
  { pattern: HEADING, find: findInTable },
  { pattern: INSERT, find: findInserted },
];

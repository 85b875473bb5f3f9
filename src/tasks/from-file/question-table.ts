import { parse } from 'csv-parse/sync';
import { distance } from 'fastest-levenshtein';
import type { DataFile } from '../../base/data-file.js';
import { errorMessage, InputError } from '../../base/errors.js';

/** One question as it was written, and where. */
export interface QuestionRow {
  fields: unknown;
  location: string;
}

const FIELDS = ['question', 'answer', 'id', 'kind', 'shape', 'accept', 'cue'];
const ALIASES = new Map([
  ['questions', 'question'],
  ['answers', 'answer'],
  ['expected', 'answer'],
  ['expected answer', 'answer'],
  ['accepted', 'accept'],
]);
const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 100;

/** The field that a column's heading or a key stands for, whatever its case and spacing. */
export function fieldName(heading: string): string {
  const name = heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
  return ALIASES.get(name) ?? name;
}

/** The rows of a CSV file, or undefined when no line of it is a header with a question and an answer column. */
export function parseTable({ text, title }: DataFile): QuestionRow[] | undefined {
  const lines = text.split('\n');
  const header = findHeader(lines);
  if (header === undefined) return undefined;
  // Title lines are blanked rather than dropped, so that line numbers stay those of the file.
  const table = '\n'.repeat(header.line) + lines.slice(header.line).join('\n');
  const [top, ...rows] = parseCsv({ text: table, title }, header.delimiter);
  const columns = top?.cells.map(fieldName) ?? [];
  checkColumns(columns, title);
  return rows
    .filter(({ cells }) => !isHeader(cells) && cells.some((cell) => !/^(?::?-{3,}:?)?$/.test(cell)))
    .map(({ cells, line }) => {
      if (cells.slice(columns.length).some((cell) => cell !== '')) {
        throw new InputError(
          `${title} has more cells on line ${line} than in its header. Put quotes around text that holds "${header.delimiter}".`,
        );
      }
      const named = columns.map((column, index) => [column, cellValue(cells[index] ?? '')] as const);
      const fields = Object.fromEntries(named.filter(([column]) => FIELDS.includes(column)));
      if (/^\d(?:[.,]\d+)?E\+\d\d+$/.test(fields.answer ?? '')) {
        throw new InputError(
          `${title} has the answer ${fields.answer} on line ${line}, which is how a spreadsheet rounds a long id. ` +
            'Format the column as text and enter it again; if it is right, give the questions as YAML.',
        );
      }
      return { fields: { ...fields, accept: fields.accept?.split('|') }, location: `Line ${line}` };
    });
}

function isHeader(cells: readonly string[]): boolean {
  const names = cells.map(fieldName);
  return names.includes('question') && names.includes('answer');
}

function findHeader(lines: readonly string[]): { line: number; delimiter: string } | undefined {
  for (const [line, text] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.slice(1) ?? [];
    const delimiter = [...declared, ...DELIMITERS].find((each) => isHeader(text.split(each)));
    if (delimiter !== undefined) return { line, delimiter };
  }
  return undefined;
}

function parseCsv({ text, title }: DataFile, delimiter: string): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  try {
    parse(text, {
      delimiter,
      ltrim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      on_record(cells: string[], { lines }): null {
        rows.push({ cells: cells.map((cell) => cell.trim()), line: lines });
        return null;
      },
    });
  } catch (error) {
    throw new InputError(`${title} is not valid CSV after line ${rows.at(-1)?.line ?? 1}: ${errorMessage(error)}`);
  }
  return rows;
}

/** Other columns are the user's own notes, unless one is a typo for a field, whose values would be lost. */
function checkColumns(columns: readonly string[], title: string): void {
  for (const field of FIELDS) {
    const count = columns.filter((column) => column === field).length;
    if (count > 1) throw new InputError(`${title} has ${count} "${field}" columns. Keep one.`);
    const typo = columns.find((column) => field.length > 3 && distance(column, field) === 1);
    if (count === 0 && typo !== undefined) {
      throw new InputError(
        `${title} has a column "${typo}". Call it "${field}", or something else to have it ignored.`,
      );
    }
  }
}

/** `="012345"` and `'012345` are how people keep a spreadsheet from reading an id as a number. */
function cellValue(cell: string): string {
  return cell.replace(/^="(.*)"$|^'(\d[^']*)$/, '$1$2');
}

import { clipped } from '../../base/text.js';
import type { Table } from '../tables/table.js';
import { NO_VALUE } from '../tables/table.js';
import { card, scroller } from './cards.js';
import { type Content, type Markup, markup } from './markup.js';
import type { Tone } from './verdict.js';

const MOST_ROWS = 200;
const MOST_CELL_CHARS = 400;
const PROSE_CHARS = 44;
const RESULT_COLUMNS = ['verdict', 'gate', 'result', 'status'];
const NUMBER = /^[-+$]?\d[\d,./]*(%| ms| s| min| h| points,)?( |$)/;
/** A figure, and what qualifies it. */
const QUALIFIED = /^(.*%) (\(.*\)|billed|predicted)$/;
const GLYPH_PAIR = /(.+?→.+?) (×\d+)(?: {2}|$)/gsu;
/** The shares below which a cell takes the next deeper shade. */
const SHADES = [100, 90, 70, 40];

export const RESULT_TONES: ReadonlyMap<string, Tone> = new Map([
  ...['pass', 'GO', 'certified'].map((result) => [result, 'good'] as const),
  ...['fail', 'STOP', 'none', 'not shown safe', 'saves nothing'].map((result) => [result, 'bad'] as const),
  ...['inconclusive', 'PILOT', 'undecided', 'incomplete'].map((result) => [result, 'open'] as const),
]);

/** `heat` shades each share by how far it falls short of 100%; `glyphs` sets misread pairs apart. */
export type TableLook = 'plain' | 'heat' | 'glyphs';

function resultCell(text: string): Content {
  const [result = '', ...reasons] = text.split(': ');
  return markup`<span class="tag ${RESULT_TONES.get(result)}">${result}</span> <small>${reasons.join(': ')}</small>`;
}

function cellContent(text: string, column: string, look: TableLook): Content {
  if (text === NO_VALUE) return markup`<small>${text}</small>`;
  if (RESULT_COLUMNS.includes(column) && look === 'plain') return resultCell(text);
  if (look === 'glyphs') {
    return [...text.matchAll(GLYPH_PAIR)].map(
      ([, pair, times]) => markup`<span class="pair"><code>${pair}</code> <small>${times}</small></span>`,
    );
  }
  const [, figure, qualifier] = QUALIFIED.exec(text) ?? [];
  return figure === undefined ? text : markup`${figure} <small>${qualifier}</small>`;
}

/** An arm's name may wrap after each of its parts. */
function rowName(name: string): Content {
  return name.split(/(?<=\+)/).map((part, index) => [index > 0 && markup`<wbr>`, part]);
}

function tableMarkup({ title, head, rows }: Table, look: TableLook): Markup {
  const shown = rows.slice(0, MOST_ROWS).map((row) => row.map((text) => clipped(text, MOST_CELL_CHARS)));
  const kinds = head.map((_, column) => {
    const texts = shown.map((row) => row[column] ?? '');
    if (column === 0) return '';
    if (look === 'glyphs' || texts.some(({ length }) => length > PROSE_CHARS)) return 'prose';
    return texts.some((text) => NUMBER.test(text)) ? 'number' : '';
  });
  const cell = (text: string, column: number): Markup => {
    if (column === 0) return markup`<th scope="row">${rowName(text)}</th>`;
    const shade = look === 'heat' && ` loss-${SHADES.filter((share) => Number.parseFloat(text) < share).length}`;
    return markup`<td class="${kinds[column]}${shade}">${cellContent(text, head[column] ?? '', look)}</td>`;
  };
  return scroller(
    title,
    markup`<table class="${look}">
<thead><tr>${head.map((name, column) => markup`<th scope="col" class="${kinds[column]}">${name}</th>`)}</tr></thead>
<tbody>${shown.map((row) => markup`<tr>${row.map(cell)}</tr>\n`)}</tbody></table>`,
  );
}

export function tableCards(tables: readonly Table[], reader: string, look: TableLook = 'plain'): Markup[] {
  return tables.map((table) => {
    const rest = table.rows.length - MOST_ROWS;
    const note = [table.note, rest > 0 && `summary.json has the other ${rest} rows.`].filter(Boolean).join(' ');
    return card({ title: table.title, reader, body: tableMarkup(table, look), note });
  });
}

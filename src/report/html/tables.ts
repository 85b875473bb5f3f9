import { clipped } from '../../base/text.js';
import type { PlacedTable } from '../tables/list.js';
import { type Cell, cellText, NO_VALUE, type Table } from '../tables/table.js';
import { type Content, card, type Markup, markup, scroller } from './markup.js';

const MOST_ROWS = 200;
const MOST_CELL_CHARS = 400;
const PROSE_CHARS = 44;
const MOST_PHONE_COLUMNS = 3;
const NUMBER = /^[-+$]?\d[\d,./]*(%| ms| s| min| h| points,)?( |$)/;
/** A figure, and what qualifies it. */
const QUALIFIED = /^(.*%) (\(.*\)|billed|predicted)$/;
const GLYPH_PAIR = /(.+?→.+?) (×\d+)(?: {2}|$)/gsu;
/** The shares below which a cell takes the next deeper shade. */
const SHADES = [100, 90, 70, 40];

function cellContent(text: Cell, look: PlacedTable['look']): Content {
  if (typeof text === 'object') {
    return markup`<span class="tag ${text.tone}">${text.word}</span> <small>${clipped(text.why ?? '', MOST_CELL_CHARS)}</small>`;
  }
  if (text === NO_VALUE) return markup`<small>${text}</small>`;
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

type StyledTable = Table & Pick<PlacedTable, 'look'>;

/** The verdict and the saving follow a row's name, so that they stay in view when the rest has to scroll. */
function keyColumnsFirst(table: StyledTable): StyledTable {
  const { head, rows } = table;
  const rank = (column: number): number => {
    if (column === 0) return 0;
    if (rows.some((row) => typeof row[column] === 'object')) return 1;
    return head[column] === 'saving' ? 2 : 3;
  };
  const order = [...head.keys()].sort((a, b) => rank(a) - rank(b));
  const ordered = <Item>(items: Item[]): Item[] => order.flatMap((column) => items[column] ?? []);
  return { ...table, head: ordered(head), rows: rows.map(ordered) };
}

function tableMarkup({ title, head, rows, look }: StyledTable): Markup {
  const shown = rows
    .slice(0, MOST_ROWS)
    .map((row) => row.map((cell) => (typeof cell === 'string' ? clipped(cell, MOST_CELL_CHARS) : cell)));
  const kinds = head.map((_, column) => {
    const texts = shown.map((row) => cellText(row[column] ?? ''));
    if (column === 0) return '';
    if (look === 'glyphs' || texts.some(({ length }) => length > PROSE_CHARS)) return 'prose';
    return texts.some((text) => NUMBER.test(text)) ? 'number' : '';
  });
  const cell = (content: Cell, column: number): Markup => {
    const text = cellText(content);
    if (column === 0) return markup`<th scope="row">${rowName(text)}</th>`;
    const shade = look === 'heat' && ` loss-${SHADES.filter((share) => Number.parseFloat(text) < share).length}`;
    return markup`<td class="${kinds[column]}${shade}" data-name="${head[column]}">${cellContent(content, look)}</td>`;
  };
  return scroller(
    title,
    markup`<table class="${look ?? 'plain'}${(look === 'heat' || head.length > MOST_PHONE_COLUMNS) && ' tiled'}">
<thead><tr>${head.map((name, column) => markup`<th scope="col" class="${kinds[column]}">${name}</th>`)}</tr></thead>
<tbody>${shown.map((row) => markup`<tr>${row.map(cell)}</tr>\n`)}</tbody></table>`,
  );
}

export function tableCards(tables: readonly StyledTable[], reader: string): Markup[] {
  return tables.map((table) => {
    const rest = table.rows.length - MOST_ROWS;
    const note = [table.note, rest > 0 && `summary.json has the other ${rest} rows.`].filter(Boolean).join(' ');
    return card({ title: table.title, reader, body: tableMarkup(keyColumnsFirst(table)), note });
  });
}

import type { Packed, PageDescription } from '../core/arm.js';
import type { Part } from '../core/client.js';
import { PROMPTS } from '../core/prompts.js';
import { LINE_MARK } from '../render/focus/design.js';
import type { Page } from '../render/layout.js';
import { buildFactsheet, type FactsheetOptions } from './factsheet.js';
import type { WordRule } from './words.js';

/** What a page arm tells the model. It counts against the arm's savings. */
export const PAGE_PROMPTS = {
  reflow: 'In the pages, ↵ marks a line break.',
  factsheet: 'Some exact values from the pages, one per line:',
} as const;

const FOCUS_PROMPT = `In the pages, ${LINE_MARK} marks a line break. Large text spans two rows and belongs to the upper one.`;

/** The renderer gets the whole description, so an option that only changes the pixels needs nothing but its name. */
interface PageOption extends WordRule {
  /** Its field of the description, which is set to its value or to true. */
  name: Exclude<keyof PageDescription, 'font' | 'kind' | 'name' | 'cell' | 'size'>;
  /** It needs equal cells, which a focus page does not have. */
  needsCells?: boolean;
  /** Sent after the pages. */
  prompt?: string;
  /** All the fixed text that it can send, which the hash of a run with this option covers. */
  wording?: string[];
  /** What it adds to the packed transcript. Its parts follow the prompts. */
  effect?(drawn: { text: string; pages: readonly Page[]; factsheet: FactsheetOptions }): Partial<Packed>;
}

export const PAGE_OPTIONS: readonly PageOption[] = [
  {
    name: 'factsheet',
    wording: [PAGE_PROMPTS.factsheet],
    effect: ({ text, factsheet }) => attachFactsheet(text, factsheet),
  },
  { name: 'reflow', prompt: PAGE_PROMPTS.reflow, wording: [PAGE_PROMPTS.reflow] },
  { name: 'grid', needsCells: true },
  { name: 'color', needsCells: true },
  { name: 'dark', needsCells: true },
  {
    name: 'refetch',
    wording: [PROMPTS.refetchOffer, PROMPTS.refetched],
    effect: ({ pages }) => ({ pageTexts: pages.map(({ text }) => text) }),
  },
];

/** A focus page has a line mark of its own, and a reading order to explain. */
const FOCUS_REFLOW: PageOption = { name: 'reflow', prompt: FOCUS_PROMPT, wording: [FOCUS_PROMPT] };

export function pageOptions(page: PageDescription): PageOption[] {
  const options = PAGE_OPTIONS.filter(({ name }) => page[name]);
  return page.kind === 'focus' ? options.map((one) => (one.name === 'reflow' ? FOCUS_REFLOW : one)) : options;
}

export function instruction(text: string): Part {
  return { type: 'text', text, label: 'instruction' };
}

function attachFactsheet(text: string, options: FactsheetOptions): Partial<Packed> {
  const factsheet = buildFactsheet(text, options);
  const sheet: Part = { type: 'text', text: factsheet.text, label: 'factsheet' };
  return { factsheet, parts: factsheet.text ? [instruction(PAGE_PROMPTS.factsheet), sheet] : [] };
}

import type { PackContext, Packed, PageDescription } from '../core/arm.js';
import type { Part } from '../core/client.js';
import { PROMPTS } from '../core/prompts.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import { LINE_MARK, SPACE_MARK } from '../render/focus/design.js';
import type { FontLibrary } from '../render/fonts/fonts.js';
import { layOut } from '../render/pages.js';
import { buildFactsheet } from './factsheet.js';

export interface PageSettings {
  fonts: FontLibrary;
  pageChars?: number;
  factsheetTokens?: number;
}

/** The options that need equal cells, which a focus page does not have. */
export const CELL_OPTIONS = ['grid', 'color', 'dark'] as const;

/** Each sets the field of its name in the `PageDescription`, which the renderer gets whole. */
export const PAGE_OPTIONS: readonly string[] = ['factsheet', 'reflow', ...CELL_OPTIONS, 'refetch'];

// What a page arm tells the model. It counts against the arm's savings.
const FACTSHEET_PROMPT = 'Some exact values from the pages, one per line:';
const REFLOW_PROMPT = 'In the pages, ↵ marks a line break.';
const FOCUS_PROMPT = `In the pages, ${LINE_MARK} marks a line break. Large text spans two rows and belongs to the upper one.`;
const SPACES_PROMPT = `Each ${SPACE_MARK} just before a ${LINE_MARK} stands for a space at the end of that line.`;

/** A focus page has a line mark of its own, and a reading order to explain. */
function readingPrompts({ reflow, kind }: PageDescription, marksSpaces: boolean | undefined): string[] {
  if (kind === 'focus') return [marksSpaces ? `${FOCUS_PROMPT} ${SPACES_PROMPT}` : FOCUS_PROMPT];
  return reflow ? [REFLOW_PROMPT] : [];
}

/** All the fixed text that a page can send, which the hash of its run covers. */
export function pagePrompts(page: PageDescription): string[] {
  return [
    ...(page.factsheet ? [FACTSHEET_PROMPT] : []),
    ...readingPrompts(page, true),
    ...(page.refetch ? [PROMPTS.refetchOffer, PROMPTS.refetched] : []),
  ];
}

export function instruction(text: string): Part {
  return { type: 'text', text, label: 'instruction' };
}

export async function packPages(
  transcript: Transcript,
  description: PageDescription,
  { fonts, pageChars, factsheetTokens, page, countTokens, sizesOnly }: PageSettings & Omit<PackContext, 'consult'>,
): Promise<Packed> {
  const text = transcriptText(transcript);
  const font = await fonts.load(description);
  const { pages, escaped, marksSpaces, locate } = layOut(text, font, {
    ...description,
    page: description.size ?? page,
    pageChars,
  });
  const factsheet = description.factsheet ? buildFactsheet(text, { countTokens, budget: factsheetTokens }) : undefined;
  const parts = [
    ...pages.map(
      ({ png, width, height }): Part => ({ type: 'image', png: sizesOnly ? new Uint8Array() : png(), width, height }),
    ),
    ...readingPrompts(description, marksSpaces).map(instruction),
  ];
  if (factsheet?.text)
    parts.push(instruction(FACTSHEET_PROMPT), { type: 'text', text: factsheet.text, label: 'factsheet' });
  return {
    parts,
    escaped,
    locate,
    factsheet,
    pageTexts: description.refetch ? pages.map(({ text }) => text) : undefined,
  };
}

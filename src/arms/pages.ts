import type { Arm, PackContext, Packed } from '../core/arm.js';
import type { Part } from '../core/client.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import type { FontLibrary } from '../render/fonts/fonts.js';
import { layOut } from '../render/pages.js';
import { buildFactsheet } from './factsheet.js';
import type { PageName } from './names.js';

export interface PageSettings {
  fonts: FontLibrary;
  pageChars?: number;
  factsheetTokens?: number;
}

/** What a page arm tells the model. It counts against the arm's savings. */
export const PAGE_PROMPTS = {
  reflow: 'In the pages, ↵ marks a line break.',
  factsheet: 'Some exact values from the pages, one per line:',
} as const;

function instruction(text: string): Part {
  return { type: 'text', text, label: 'instruction' };
}

export function pagesArm(name: string, { font, options }: PageName, settings: PageSettings): Arm {
  const [reflow, grid, color, refetch] = (['reflow', 'grid', 'color', 'refetch'] as const).map((one) =>
    options.includes(one),
  );
  return {
    name,
    async pack(transcript: Transcript, { page, countTokens }: PackContext): Promise<Packed> {
      const text = transcriptText(transcript);
      const style = { page, pageChars: settings.pageChars, reflow, grid, color, numbered: refetch };
      const { pages, escaped, locate } = layOut(text, await settings.fonts.load(font), style);
      const parts: Part[] = pages.map(({ png, width, height }) => ({ type: 'image', png: png(), width, height }));
      if (reflow) parts.push(instruction(PAGE_PROMPTS.reflow));

      const budget = settings.factsheetTokens;
      const factsheet = options.includes('factsheet') ? buildFactsheet(text, { countTokens, budget }) : undefined;
      if (factsheet?.text) {
        parts.push(instruction(PAGE_PROMPTS.factsheet), { type: 'text', text: factsheet.text, label: 'factsheet' });
      }
      return { parts, escaped, locate, factsheet, pageTexts: refetch ? pages.map((one) => one.text) : undefined };
    },
  };
}

import type { PackContext, Packed, PageDescription } from '../core/arm.js';
import type { Part } from '../core/client.js';
import { type Transcript, transcriptText } from '../core/transcript.js';
import type { FontLibrary } from '../render/fonts/fonts.js';
import { layOut } from '../render/pages.js';
import { instruction, pageOptions } from './page-options.js';

export interface PageSettings {
  fonts: FontLibrary;
  pageChars?: number;
  factsheetTokens?: number;
}

export async function packPages(
  transcript: Transcript,
  description: PageDescription,
  { fonts, pageChars, factsheetTokens, page, countTokens, sizesOnly }: PageSettings & Omit<PackContext, 'consult'>,
): Promise<Packed> {
  const text = transcriptText(transcript);
  const font = await fonts.load(description);
  const { pages, escaped, locate } = layOut(text, font, { ...description, page: description.size ?? page, pageChars });
  const options = pageOptions(description);
  const factsheet = { countTokens, budget: factsheetTokens };
  const effects = options.flatMap(({ effect }) => effect?.({ text, pages, factsheet }) ?? []);
  const parts = [
    ...pages.map(
      ({ png, width, height }): Part => ({ type: 'image', png: sizesOnly ? new Uint8Array() : png(), width, height }),
    ),
    ...options.flatMap(({ prompt }) => prompt ?? []).map(instruction),
    ...effects.flatMap((effect) => effect.parts ?? []),
  ];
  return Object.assign({ escaped, locate }, ...effects, { parts });
}

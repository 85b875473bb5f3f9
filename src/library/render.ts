import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArmName } from '../arms/names.js';
import { InputError } from '../base/errors.js';
import { sumBy } from '../base/numbers.js';
import { writeAtomically } from '../base/write.js';
import { type ArmSet, armSetFor } from '../config/arms.js';
import { chooseModel } from '../config/endpoints.js';
import { logWarnings } from '../config/logs.js';
import { DEFAULTS } from '../config/options/defaults.js';
import { readOptions } from '../config/options/read.js';
import type { Packed } from '../core/arm.js';
import { countPartTokens, imageParts, type Size } from '../core/client.js';
import type { Options } from '../core/options.js';
import { type Transcript, transcriptText, withoutThoughts } from '../core/transcript.js';
import { countTokens } from '../models/text-tokens.js';
import { loadTranscript } from '../transcripts/load.js';

export interface Rendering {
  model: string;
  pages: (Size & { file: string })[];
  imageTokens: number;
  /** An o200k estimate, like `factsheet.tokens`. */
  textTokens: number;
  escaped: number;
  savings: number;
  factsheet: { file: string; tokens: number; entries: number; omitted: number } | null;
  warnings: string[];
}

type Drawn = Pick<ArmSet, 'imageTokens' | 'warnings'> & { packed: Packed; model: string };

async function draw(transcript: Transcript, arm: string, options: Options): Promise<Drawn> {
  const { model } = chooseModel(options.model ?? options.models?.[0] ?? DEFAULTS.model);
  const { arms, page, imageTokens, warnings } = await armSetFor([arm], options, model);
  const consult = (): never => {
    throw new InputError(`${arm} needs a model to compact the text, and rendering calls none. Use it in a live sweep.`);
  };
  const packed = await arms.get(arm)?.pack(transcript, { page, countTokens, consult });
  if (!packed || imageParts(packed.parts).length === 0) {
    throw new InputError(`The arm "${arm}" draws no pages. Name one that does, such as 5x8+reflow.`);
  }
  return { packed, model: model.id, imageTokens, warnings };
}

/** Draws a text as an arm's pages, at most 768x1932. An arm that is more than its pages is refused. */
export async function renderPages(
  text: string,
  arm: string,
): Promise<{ png: Uint8Array; width: number; height: number }[]> {
  const { compactor, page } = parseArmName(arm);
  const ignored = [
    compactor && `"${compactor.name}" compacts a conversation, and this is plain text`,
    page?.factsheet &&
      '"factsheet" is text beside the pages: call factsheet(text) for it, or pack(body, profile) for both',
  ].filter(Boolean);
  if (ignored.length > 0) {
    throw new InputError(`renderPages gives pages alone, so it cannot draw "${arm}". ${ignored.join('; ')}.`);
  }
  const { packed } = await draw({ turns: [{ role: 'plain', text }] }, arm, {});
  return imageParts(packed.parts).map(({ png, width, height }) => ({ png, width, height }));
}

export interface RenderOptions extends Pick<Options, 'protocol' | 'model' | 'page' | 'scope'> {
  arm: string;
  out: string;
}

/** Writes a log's pages, and its factsheet if the arm has one. */
export async function renderFile(path: string, { arm, out, ...given }: RenderOptions): Promise<Rendering> {
  const options = readOptions(given);
  const log = await loadTranscript(path, { scope: options.scope });
  const transcript = withoutThoughts(log);
  const { packed, model, imageTokens, warnings } = await draw(transcript, arm, options);
  const write = (name: string, data: string | Uint8Array): string => {
    writeAtomically(resolve(out, name), data);
    return resolve(out, name);
  };
  const pages = imageParts(packed.parts).map(({ png, width, height }, index) => ({
    file: write(`page-${index + 1}.png`, png),
    width,
    height,
  }));
  const sheet = packed.factsheet;
  const sheetText = sheet?.entries.join('\n') ?? '';
  const textTokens = countTokens(transcriptText(transcript));
  const armTokens = countPartTokens(packed.parts, { countTokens, imageTokens });
  const leftOver = `page-${pages.length + 1}.png`;
  return {
    model,
    pages,
    imageTokens: sumBy(pages, imageTokens),
    textTokens,
    escaped: packed.escaped ?? 0,
    savings: 1 - armTokens / Math.max(1, textTokens),
    factsheet: sheet
      ? {
          file: write('factsheet.txt', `${sheetText}\n`),
          tokens: countTokens(sheetText),
          entries: sheet.entries.length,
          omitted: sheet.omitted,
        }
      : null,
    warnings: [
      ...logWarnings(log),
      ...warnings,
      ...(existsSync(resolve(out, leftOver))
        ? [`${leftOver} and any later pages in ${out} are from an earlier rendering.`]
        : []),
    ],
  };
}

import { fontLibraryFor } from '../config/arms.js';
import { readOptions } from '../config/options/read.js';
import type { Options } from '../core/options.js';
import { transcriptText, withoutThoughts } from '../core/transcript.js';
import { describeFonts, type FontReport } from '../render/fonts/coverage.js';
import { type LoadedTranscript, loadTranscript } from '../transcripts/load.js';

export interface Inspection extends Pick<LoadedTranscript, 'format' | 'masked' | 'warnings'> {
  chars: number;
  turns: LoadedTranscript['counts'];
  /** The log as a model would get it. */
  text: string;
}

export async function inspect(path: string, options: Pick<Options, 'scope'>): Promise<Inspection> {
  const log = await loadTranscript(path, { scope: readOptions(options).scope });
  const text = transcriptText(withoutThoughts(log));
  return {
    format: log.format,
    chars: text.length,
    turns: log.counts,
    masked: log.masked,
    warnings: log.warnings,
    text,
  };
}

/** The built-in fonts, and those of a protocol. */
export function inspectFonts(options: Pick<Options, 'protocol'>): Promise<FontReport[]> {
  return describeFonts(fontLibraryFor(readOptions(options)));
}

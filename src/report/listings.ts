import { counted, percent, shellCommand, whole } from '../base/display.js';
import type { FontReport } from '../render/fonts/coverage.js';
import type { LoadedTranscript } from '../transcripts/parse.js';
import { terminalAnswer } from './terminal.js';

export function fontListing(fonts: readonly FontReport[], verbose = false): string {
  const blocks = Object.keys(fonts[0]?.coverage ?? {});
  const label = ({ name, size }: FontReport): string => (size ? `${name} (${size.width}x${size.height})` : name);
  const pairs = ({ lookAlikes }: FontReport, most?: number): string =>
    lookAlikes
      .slice(0, most)
      .map(({ pair, pixels }) => `${pair.join('/')} (${Number(pixels.toFixed(1))})`)
      .join(' ');
  const table = {
    title: 'Fonts',
    head: ['font', 'cell', 'glyphs', 'closest pair (pixels apart)'],
    rows: fonts.map((font) => [
      label(font),
      `${font.cell.width}x${font.cell.height}`,
      whole(font.glyphs),
      pairs(font, 1),
    ]),
  };
  const coverage = {
    title: 'Coverage',
    head: ['font', ...blocks],
    rows: fonts.map((font) => [font.name, ...blocks.map((block) => percent(font.coverage[block] ?? 0))]),
    note: 'Fallback fonts are included. Any other character is drawn as [U+XXXX] and counted.',
  };
  const lookAlikes = {
    title: 'Closest glyph pairs',
    head: ['font', 'pairs (pixels apart)'],
    rows: fonts.map((font) => [font.name, pairs(font)]),
  };
  const conclusion = {
    title: counted(fonts.length, 'font'),
    headline: 'Each name is an arm. A smaller cell saves more, and is harder to read.',
    basis: [],
    next: ['See what some would save:'],
    command: 'pxrecall sweep --arms text,focus-7,5x8+reflow',
  };
  return terminalAnswer(
    { conclusion, table, notes: [], details: { tables: [coverage, lookAlikes], notes: [] } },
    verbose,
  );
}

type Log = Pick<LoadedTranscript, 'format' | 'masked'> & {
  chars: number;
  turns: LoadedTranscript['counts'];
};

export function logListing({ format, chars, turns, masked }: Log, file: string): string {
  const kinds = {
    user: 'user message',
    assistant: 'assistant message',
    toolCall: 'tool call',
    toolResult: 'tool result',
  } as const;
  const counts = Object.entries(kinds).map(([kind, noun]) => counted(turns[kind as keyof typeof kinds], noun));
  const path = file.replace(/^-(?=.)/, './-');
  const conclusion = {
    title: `Format: ${format}`,
    headline: `A model would get ${counted(chars, 'character')}, with ${counted(masked, 'credential')} masked.`,
    basis: [],
    next: ['See what packing it would save. This sends nothing:'],
    command: shellCommand(['pxrecall', 'sweep', '--transcript', path]),
  };
  return terminalAnswer({ conclusion, subject: `${counts.join(', ')}.`, notes: [] });
}

import { groupBy } from '../base/collections.js';
import { counted, percent, shellCommand, whole } from '../base/display.js';
import { sizeText } from '../core/client.js';
import type { FontReport } from '../render/fonts/coverage.js';
import type { LoadedTranscript } from '../transcripts/parse.js';
import { terminalAnswer } from './terminal.js';

export function fontListing(fonts: readonly FontReport[], verbose = false): string {
  const blocks = Object.keys(fonts[0]?.coverage ?? {});
  const label = ({ name, size }: FontReport): string => (size ? `${name} (${sizeText(size)})` : name);
  const families = [
    ...groupBy(fonts, ({ name }) => (/^\d+x\d+$/.test(name) ? 'spleen' : name.replace(/-[\dx]+$/, ''))),
  ];
  const table = {
    title: 'Fonts',
    head: ['family', 'names'],
    rows: families.map(([family, own]) => [family, own.map(({ name }) => name).join(', ')]),
  };
  const coverage = {
    title: 'Coverage',
    head: ['font', 'cell', 'glyphs', ...blocks],
    rows: fonts.map((font) => [
      label(font),
      sizeText(font.cell),
      whole(font.glyphs),
      ...blocks.map((block) => percent(font.coverage[block] ?? 0)),
    ]),
    note: 'Fallback fonts are included. Any other character is drawn as [U+XXXX] and counted.',
  };
  const lookAlikes = {
    title: 'Closest glyph pairs',
    head: ['font', 'pairs (pixels apart)'],
    rows: fonts.map(({ name, lookAlikes }) => [
      name,
      lookAlikes.map(({ pair, pixels }) => `${pair.join('/')} (${Number(pixels.toFixed(1))})`).join(' '),
    ]),
  };
  const conclusion = {
    title: counted(fonts.length, 'font'),
    headline: 'Each name is an arm, and smaller type saves more but is harder to read.',
    basis: [],
    next: ['See what some would save:'],
    command: 'pxrecall sweep --arms text,focus-7,5x8+reflow',
  };
  return terminalAnswer(
    {
      conclusion,
      table,
      notes: verbose ? [] : ['--verbose shows their cells, coverage and look-alike glyphs.'],
      details: { tables: [coverage, lookAlikes], notes: [] },
    },
    verbose,
  );
}

type InspectedLog = Pick<LoadedTranscript, 'format' | 'masked'> & {
  chars: number;
  turns: LoadedTranscript['counts'];
};

export function logListing({ format, chars, turns, masked }: InspectedLog, file: string): string {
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

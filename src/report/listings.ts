import { counted, percent, whole } from '../base/display.js';
import type { FontReport } from '../render/fonts/coverage.js';
import type { LoadedTranscript } from '../transcripts/parse.js';
import { terminalTable } from './terminal.js';

export function fontListing(fonts: readonly FontReport[]): string {
  const blocks = Object.keys(fonts[0]?.coverage ?? {});
  const coverage = terminalTable({
    title: 'Coverage',
    head: ['font', 'cell', 'glyphs', ...blocks],
    rows: fonts.map(({ name, cell, size, glyphs, coverage }) => [
      size ? `${name} (${size.width}x${size.height})` : name,
      `${cell.width}x${cell.height}`,
      whole(glyphs),
      ...blocks.map((block) => percent(coverage[block] ?? 0)),
    ]),
    note: 'Fallback fonts are included. Any other character is drawn as [U+XXXX] and counted.',
  });
  const lookAlikes = terminalTable({
    title: 'Closest glyph pairs',
    head: ['font', 'pairs (pixels apart)'],
    rows: fonts.map(({ name, lookAlikes }) => [
      name,
      lookAlikes.map(({ pair, pixels }) => `${pair.join('/')} (${Number(pixels.toFixed(1))})`).join(' '),
    ]),
  });
  return `${coverage}\n\n${lookAlikes}\n`;
}

export function logListing(
  log: Pick<LoadedTranscript, 'format' | 'masked'> & { chars: number; turns: LoadedTranscript['counts'] },
): string {
  const { user, assistant, toolCall, toolResult } = log.turns;
  const turns = [
    counted(user, 'user message'),
    counted(assistant, 'assistant message'),
    counted(toolCall, 'tool call'),
    counted(toolResult, 'tool result'),
  ];
  return `Format: ${log.format}\nCharacters: ${whole(log.chars)}\nTurns: ${turns.join(', ')}\nCredentials masked: ${whole(log.masked)}\n`;
}

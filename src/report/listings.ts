import { counted, percent, whole } from '../base/display.js';
import { terminalTable } from './terminal.js';

interface FontFacts {
  name: string;
  cell: { width: number; height: number };
  glyphs: number;
  coverage: Record<string, number>;
  lookAlikes: { pair: [string, string]; pixels: number }[];
}

export function fontListing(fonts: readonly FontFacts[]): string {
  const blocks = Object.keys(fonts[0]?.coverage ?? {});
  const coverage = terminalTable({
    title: 'Coverage',
    head: ['font', 'cell', 'glyphs', ...blocks],
    rows: fonts.map(({ name, cell, glyphs, coverage }) => [
      name,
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

export function logListing(log: {
  format: string;
  chars: number;
  masked: number;
  turns: Record<'user' | 'assistant' | 'toolCall' | 'toolResult', number>;
}): string {
  const { user, assistant, toolCall, toolResult } = log.turns;
  const turns = [
    counted(user, 'user message'),
    counted(assistant, 'assistant message'),
    counted(toolCall, 'tool call'),
    counted(toolResult, 'tool result'),
  ];
  return `Format: ${log.format}\nCharacters: ${whole(log.chars)}\nTurns: ${turns.join(', ')}\nCredentials masked: ${whole(log.masked)}\n`;
}

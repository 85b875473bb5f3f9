import { InputError, suggestion } from '../base/errors.js';
import { NO_CONTEXT_ARM, TEXT_ARM } from '../core/protocol.js';
import type { FontLibrary } from '../render/fonts/fonts.js';

const OPTIONS = ['factsheet', 'reflow', 'grid', 'color', 'refetch'] as const;
const COMPACTORS = ['summary', 'prune', 'tail'] as const;
const SCORED_PRUNE = /^prune-(\d*\.?\d+)$/;

export const RESERVED_NAMES: readonly string[] = [TEXT_ARM, NO_CONTEXT_ARM, ...COMPACTORS, ...OPTIONS];

export interface PageName {
  font: string;
  options: (typeof OPTIONS)[number][];
}

export type CompactorName = { kind: (typeof COMPACTORS)[number] } | { kind: 'scoredPrune'; threshold: number };

/** The controls have neither part. */
export interface ArmName {
  compactor?: CompactorName;
  page?: PageName;
}

function compactorOf(word: string): CompactorName | undefined {
  const kind = COMPACTORS.find((one) => one === word);
  const threshold = SCORED_PRUNE.exec(word)?.[1];
  return kind ? { kind } : threshold === undefined ? undefined : { kind: 'scoredPrune', threshold: Number(threshold) };
}

/** Reads `[compactor+]page[+option...]`, a compactor alone, `text` or `none`. */
export function parseArmName(name: string, fonts: Pick<FontLibrary, 'has' | 'names'>): ArmName {
  if (name === TEXT_ARM || name === NO_CONTEXT_ARM) return {};
  const words = name.split('+');
  const compactor = compactorOf(words[0] ?? '');
  const [font, ...rest] = compactor ? words.slice(1) : words;
  if (font === undefined) return { compactor };

  const refuse = (word: string, known: readonly string[]): InputError => {
    const hint = RESERVED_NAMES.includes(word) ? ` "${word}" cannot stand there.` : suggestion(word, known);
    return new InputError(
      `Unknown arm "${name}".${hint} An arm is text, none, a compactor (${COMPACTORS.join(', ')}, prune-0.5), or ` +
        `[compactor+]page[+option...] with a page from "pxrecall fonts" and options from ${OPTIONS.join(', ')}.`,
    );
  };
  if (!fonts.has(font)) throw refuse(font, [...fonts.names, TEXT_ARM, NO_CONTEXT_ARM, ...COMPACTORS]);
  const options = rest.map((word) => {
    const option = OPTIONS.find((one) => one === word);
    if (option === undefined) throw refuse(word, OPTIONS);
    return option;
  });
  return { compactor, page: { font, options } };
}

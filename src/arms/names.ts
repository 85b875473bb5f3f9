import { InputError, suggestion } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { PageDescription, ParsedArm } from '../core/arm.js';
import { isControl, NO_CONTEXT_ARM, TEXT_ARM } from '../core/protocol.js';
import { FOCUS_ROWS } from '../render/focus/font.js';
import type { FontLibrary } from '../render/fonts/fonts.js';
import { COMPACTORS, findCompactor } from './compactors/table.js';
import { PAGE_OPTIONS, pageOptions } from './page-options.js';
import { exampleWords, parseWord } from './words.js';

const WHOLE_ARMS = [TEXT_ARM, NO_CONTEXT_ARM, ...COMPACTORS.map(({ name }) => name)];

const ANY_FONT = { has: (): boolean => true, names: [] };

export const RESERVED_NAMES: readonly string[] = [...WHOLE_ARMS, ...PAGE_OPTIONS.map(({ name }) => name)];

/** Reads `[compactor+]page[+option...]`, a compactor alone, `text` or `none`. */
export function parseArmName(name: string, fonts: Pick<FontLibrary, 'has' | 'names'> = ANY_FONT): ParsedArm {
  if (isControl(name)) return {};
  const words = name.split('+');
  const compactor = parseWord(words[0] ?? '', COMPACTORS);
  const [font, ...rest] = compactor ? words.slice(1) : words;
  if (font === undefined) return { compactor };
  if (!fonts.has(font)) throw unknownWordError(name, font, [...fonts.names, ...WHOLE_ARMS]);
  const options = rest.map((word) => {
    const option = parseWord(word, PAGE_OPTIONS);
    if (option === undefined) throw unknownWordError(name, word, exampleWords(PAGE_OPTIONS));
    return [option.name, option.value ?? true];
  });
  const page: PageDescription = { font, ...Object.fromEntries(options) };
  if (!FOCUS_ROWS.has(font)) return { compactor, page };
  const unfit = pageOptions(page).find(({ needsCells }) => needsCells)?.name;
  if (unfit)
    throw new InputError(`"${unfit}" needs a page of equal cells, which ${font} is not. Remove it from "${name}".`);
  return { compactor, page: { ...page, reflow: true } };
}

/** The same for two names of one arm, whatever the order of their options and however often each is given. */
export function armKey({ compactor, page }: ParsedArm): string {
  return hashJson([compactor?.name, compactor?.value && Number(compactor.value), page]);
}

/** The fixed wording that an arm sends to any model. */
export function armPrompts(arm: ParsedArm): string[] {
  const rows = [findCompactor(arm), ...(arm.page ? pageOptions(arm.page) : [])];
  return rows.flatMap((row) => row?.wording ?? []);
}

function unknownWordError(name: string, word: string, known: readonly string[]): InputError {
  const hint = RESERVED_NAMES.includes(word) ? ` "${word}" cannot stand there.` : suggestion(word, known);
  const [compactors, options] = [COMPACTORS, PAGE_OPTIONS].map((rules) => exampleWords(rules).join(', '));
  return new InputError(
    `Unknown arm "${name}".${hint} An arm is text, none, a compactor (${compactors}), or ` +
      `[compactor+]page[+option...] with a page from "pxrecall fonts" and options from ${options}.`,
  );
}

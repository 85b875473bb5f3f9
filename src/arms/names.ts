import { InputError, suggestion } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { PageDescription, ParsedArm } from '../core/arm.js';
import { isControl, NO_CONTEXT_ARM, type Protocol, TEXT_ARM } from '../core/protocol.js';
import { type PageNames, resolvePageNames } from '../render/fonts/names.js';
import { COMPACTORS, findCompactor } from './compactors/table.js';
import { PAGE_OPTIONS, pageOptions } from './page-options.js';
import { exampleWords, parseWord } from './words.js';

const WHOLE_ARMS = [TEXT_ARM, NO_CONTEXT_ARM, ...COMPACTORS.map(({ name }) => name)];

/** What no part of the user's may be called. A later option is told by its place in an arm's name, and reserves nothing. */
export const RESERVED_NAMES: readonly string[] = [...WHOLE_ARMS, 'factsheet', 'reflow', 'grid', 'color', 'refetch'];

/** Reads `[compactor+]page[+option...]`, a compactor alone, `text` or `none`. */
export function parseArmName(name: string, pages: PageNames = resolvePageNames()): ParsedArm {
  if (isControl(name)) return {};
  const words = name.split('+');
  const compactor = parseWord(words[0] ?? '', COMPACTORS);
  const [font, ...rest] = compactor ? words.slice(1) : words;
  if (font === undefined) return { compactor };
  const base = pages.find(font);
  if (base === undefined) throw unknownWordError(name, font, [...pages.names, ...WHOLE_ARMS]);
  const options = rest.map((word) => {
    const option = parseWord(word, PAGE_OPTIONS);
    if (option === undefined) throw unknownWordError(name, word, exampleWords(PAGE_OPTIONS));
    return [option.name, option.value ?? true];
  });
  const page: PageDescription = { ...base, ...Object.fromEntries(options) };
  const unfit = page.kind === 'focus' && pageOptions(page).find(({ needsCells }) => needsCells)?.name;
  if (unfit)
    throw new InputError(`"${unfit}" needs a page of equal cells, which ${font} is not. Remove it from "${name}".`);
  return { compactor, page };
}

/** An arm of a stored run, unless it is a proxy or the user's own. */
export function parseBuiltIn(arm: string, protocol: Protocol): ParsedArm | undefined {
  try {
    return protocol.own?.arms?.[arm] ? undefined : parseArmName(arm, resolvePageNames(protocol));
  } catch {
    return undefined;
  }
}

/** The same for two names of one arm, whatever the order of their options and however often each is given. */
export function armKey({ compactor, page }: ParsedArm): string {
  return hashJson([compactor?.name, compactor?.value && Number(compactor.value), { ...page, name: undefined }]);
}

/** The fixed wording that an arm sends to any model. */
export function armPrompts(arm: ParsedArm, rounds = 1): string[] {
  const compactor = findCompactor(arm);
  const rows = [compactor, ...(arm.page ? pageOptions(arm.page) : [])];
  return [...rows.flatMap((row) => row?.wording ?? []), ...((rounds > 1 && compactor?.laterWording) || [])];
}

function unknownWordError(name: string, word: string, known: readonly string[]): InputError {
  const isMisplaced = [...WHOLE_ARMS, ...exampleWords(PAGE_OPTIONS)].includes(word);
  const hint = isMisplaced ? ` "${word}" cannot stand there.` : suggestion(word, known);
  const [compactors, options] = [COMPACTORS, PAGE_OPTIONS].map((rules) => exampleWords(rules).join(', '));
  return new InputError(
    `Unknown arm "${name}".${hint} An arm is text, none, a compactor (${compactors}), or ` +
      `[compactor+]page[+option...] with a page from "pxrecall fonts" and options from ${options}.`,
  );
}

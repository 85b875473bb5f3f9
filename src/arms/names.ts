import { InputError, suggestion } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { PageDescription, ParsedArm } from '../core/arm.js';
import { isControl, NO_CONTEXT_ARM, type Protocol, TEXT_ARM } from '../core/protocol.js';
import { type PageNames, resolvePageNames } from '../render/fonts/names.js';
import { COMPACTORS, findCompactor } from './compactors/table.js';
import { CELL_OPTIONS, PAGE_OPTIONS, pagePrompts } from './pages.js';

const WHOLE_ARMS = [TEXT_ARM, NO_CONTEXT_ARM, ...COMPACTORS.map(({ name }) => name)];

/** No font, page, proxy or arm of the user's may have these names. New options stay out, so that no protocol breaks. */
export const RESERVED_NAMES: readonly string[] = [...WHOLE_ARMS, 'factsheet', 'reflow', 'grid', 'color', 'refetch'];

export function assertFreeName(name: string, what: 'font' | 'page' | 'proxy'): void {
  if (!/^\w[\w.-]*$/.test(name) || RESERVED_NAMES.includes(name) || name.startsWith('prune-')) {
    throw new InputError(
      `"${name}" cannot name a ${what}. Use letters, digits and hyphens, and no word that an arm name already has.`,
    );
  }
}

/** Reads `[compactor+]page[+option...]`, a compactor alone, `text` or `none`. */
export function parseArmName(name: string, pages: PageNames = resolvePageNames()): ParsedArm {
  if (isControl(name)) return {};
  const words = name.split('+');
  const [, first = '', value] = /^(.*?)(?:-(\d*\.?\d+))?$/.exec(words[0] ?? '') ?? [];
  const named = { name: first, value };
  const compactor = findCompactor({ compactor: named }) && named;
  const [font, ...options] = compactor ? words.slice(1) : words;
  if (font === undefined) return { compactor };
  const base = pages.find(font);
  if (base === undefined) throw unknownWordError(name, font, [...pages.names, ...WHOLE_ARMS]);
  const unknown = options.find((word) => !PAGE_OPTIONS.includes(word));
  if (unknown !== undefined) throw unknownWordError(name, unknown, PAGE_OPTIONS);
  const page: PageDescription = { ...base, ...Object.fromEntries(options.map((option) => [option, true])) };
  const unfit = page.kind === 'focus' && CELL_OPTIONS.find((option) => page[option]);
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
  const { wording = [], laterWording = [] } = findCompactor(arm) ?? {};
  return [...wording, ...(arm.page ? pagePrompts(arm.page) : []), ...(rounds > 1 ? laterWording : [])];
}

function unknownWordError(name: string, word: string, known: readonly string[]): InputError {
  const isMisplaced = [...WHOLE_ARMS, ...PAGE_OPTIONS].includes(word);
  const hint = isMisplaced ? ` "${word}" cannot stand there.` : suggestion(word, known);
  const compactors = COMPACTORS.map(({ name, exampleValue }) => (exampleValue ? `${name}-${exampleValue}` : name));
  return new InputError(
    `Unknown arm "${name}".${hint} An arm is text, none, a compactor (${compactors.join(', ')}), or ` +
      `[compactor+]page[+option...] with a page from "pxrecall fonts" and options from ${PAGE_OPTIONS.join(', ')}.`,
  );
}

import { buildArm } from '../arms/build.js';
import { findCompactor } from '../arms/compactors/table.js';
import { noContextArm, textArm } from '../arms/controls.js';
import { armKey, armPrompts, assertFreeName, parseArmName, RESERVED_NAMES } from '../arms/names.js';
import { ownArmInRounds } from '../arms/own-rounds.js';
import { proxyArms } from '../arms/proxy/arms.js';
import { AGENT_PROMPTS } from '../arms/proxy/prompts.js';
import { groupBy } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import { readUserFile } from '../base/files.js';
import { hashJson, sha256 } from '../base/hash.js';
import type { Arm, CompactingModel, PackContext, ParsedArm } from '../core/arm.js';
import { countPartTokens, parseSize, type Size, sizeText } from '../core/client.js';
import type { Model } from '../core/model.js';
import type { Options } from '../core/options.js';
import { isControl, type Protocol } from '../core/protocol.js';
import type { Transcript } from '../core/transcript.js';
import { billImage, shrinks } from '../models/images.js';
import { createFontLibrary, type FontLibrary } from '../render/fonts/fonts.js';
import { DEFAULTS } from './options/defaults.js';
import type { ChosenProxy } from './proxies.js';

type ArmOptions = Pick<
  Options,
  'fonts' | 'pages' | 'page' | 'pageChars' | 'factsheetTokens' | 'tailTokens' | 'rounds' | 'live' | 'startProxies'
> &
  Pick<Protocol, 'variant'>;

export interface ArmSet {
  /** The chosen arms, both controls, and for each proxy an arm that sends its conversation unpacked. */
  arms: Map<string, Arm>;
  /** The compacting models that they call on. */
  compactors: CompactingModel[];
  /** The fixed wording that they send. */
  prompts: string[];
  /** Two or more names that were given for one arm. */
  synonyms?: string[];
  page: Size;
  /** The named pages that they use. */
  pages: Options['pages'];
  fontHashes: Record<string, string>;
  proxyHashes?: Record<string, string>;
  imageTokens(size: Size): number;
  warnings: string[];
}

const MAX_FONT_MEGABYTES = 100;
/** `tail` keeps as many tokens as this arm takes, when the run has no page arm to match. */
const DEFAULT_TAIL_REFERENCE = '5x8+reflow';

/** The user's own arm of this name, if the options have one, and otherwise the name. */
export function chosenArm({ arms }: Options, name: string): string | Arm {
  return arms?.find((arm) => typeof arm === 'object' && arm.name === name) ?? name;
}

function userFonts({ fonts = {} }: ArmOptions): [string, { file: string; size?: number }][] {
  return Object.entries(fonts).map(([name, font]) => {
    assertFreeName(name, 'font');
    return [name, typeof font === 'string' ? { file: font } : font];
  });
}

export function fontLibraryFor(options: ArmOptions): FontLibrary {
  for (const name of Object.keys(options.pages ?? {})) assertFreeName(name, 'page');
  return createFontLibrary(Object.fromEntries(userFonts(options)), options.pages, options.variant);
}

/** The run's page and the named ones that its arms use, with a warning for each that the model would shrink. */
function pagesFor(options: ArmOptions, arms: ParsedArm[], model: Model): Pick<ArmSet, 'page' | 'pages' | 'warnings'> {
  const shrinkWarning = (size: Size, remedy: string): string[] => {
    if (!shrinks(model.billing, size)) return [];
    const { seen } = billImage(model.billing, size);
    return [
      `${model.id} will shrink a full ${sizeText(size)} page to ${sizeText(seen)}, which blurs small glyphs. Leave out ${remedy} to get a size that it keeps.`,
    ];
  };
  const page = options.page ? parseSize(options.page) : { ...model.page };
  const used = Object.entries(options.pages ?? {}).filter(([name]) => arms.some((arm) => arm.page?.name === name));
  return {
    page,
    pages: used.length > 0 ? Object.fromEntries(used) : undefined,
    warnings: [
      ...shrinkWarning(page, '--page'),
      ...used.flatMap(([name, { size }]) => (size ? shrinkWarning(parseSize(size), `the "size" of "${name}"`) : [])),
    ],
  };
}

export async function armSetFor(
  chosen: readonly (string | Arm)[],
  options: ArmOptions,
  model: Model,
  proxies: readonly ChosenProxy[] = [],
): Promise<ArmSet> {
  const fonts = fontLibraryFor(options);
  const taken = proxies.find(({ name }) => fonts.has(name));
  if (taken) throw new InputError(`"${taken.name}" names a page already. Give the proxy another name.`);
  const isBuiltIn = (arm: string | Arm): arm is string =>
    typeof arm === 'string' && !proxies.some(({ name }) => name === arm);
  const named = new Map(chosen.flatMap((arm) => (isBuiltIn(arm) ? [[arm, parseArmName(arm, fonts)] as const] : [])));
  // A font that cannot be used is found now, not after other arms have been paid for.
  for (const { page } of named.values()) if (page) await fonts.load(page);

  const imageTokens = (size: Size): number => {
    const { tokens, overhead } = billImage(model.billing, size);
    return tokens + overhead;
  };
  const pageArms = [...named].filter(([, { page, compactor }]) => page && !compactor).map(([name]) => name);
  async function tailTokens(transcript: Transcript, context: PackContext): Promise<number> {
    if (options.tailTokens !== undefined) return options.tailTokens;
    const costs = (pageArms.length > 0 ? pageArms : [DEFAULT_TAIL_REFERENCE]).map(async (name) => {
      const { parts } = await buildArm(name, settings).pack(transcript, { ...context, sizesOnly: true });
      return countPartTokens(parts, { countTokens: context.countTokens, imageTokens });
    });
    return Math.min(...(await Promise.all(costs)));
  }
  const settings = {
    fonts,
    pageChars: options.pageChars ?? DEFAULTS.pageChars,
    factsheetTokens: options.factsheetTokens,
    tailTokens,
    rounds: options.rounds,
  };

  const arms = new Map<string, Arm>();
  const mayStart = !!(options.live || options.startProxies);
  const build = (arm: string | Arm): Arm[] => {
    const proxy = proxies.find(({ name }) => name === arm);
    if (proxy) return proxyArms(proxy, { mayStart, imageTokens });
    if (typeof arm === 'string') return [buildArm(arm, settings)];
    return [(options.rounds ?? 1) > 1 ? ownArmInRounds(arm, options.rounds ?? 1) : arm];
  };
  for (const arm of chosen.flatMap(build)) {
    if (arms.has(arm.name)) throw new InputError(`The arm "${arm.name}" is listed twice. Remove one.`);
    if (!named.has(arm.name) && RESERVED_NAMES.includes(arm.name)) {
      throw new InputError(`"${arm.name}" is a built-in name. Give your arm another.`);
    }
    arms.set(arm.name, arm);
  }
  const consulted = [...named.values()].flatMap((parsed) => findCompactor(parsed)?.model ?? []);
  const fontHashes = userFonts(options).map(([name, { file, size }]) => [
    name,
    hashJson([sha256(readUserFile(file, 'font', MAX_FONT_MEGABYTES)), size]),
  ]);
  return {
    arms: arms.set(textArm.name, textArm).set(noContextArm.name, noContextArm),
    compactors: [...new Set(consulted)],
    prompts: [
      ...[...named.values()].flatMap((arm) => armPrompts(arm, options.rounds)),
      ...proxies.flatMap(() => Object.values(AGENT_PROMPTS)),
    ],
    synonyms: [...groupBy([...named], ([name, parsed]) => (isControl(name) ? name : armKey(parsed))).values()]
      .find((group) => group.length > 1)
      ?.map(([name]) => name),
    fontHashes: Object.fromEntries(fontHashes),
    proxyHashes: proxies.length > 0 ? Object.fromEntries(proxies.map(({ name, hash }) => [name, hash])) : undefined,
    imageTokens,
    ...pagesFor(options, [...named.values()], model),
  };
}

import { countTo } from '../base/collections.js';
import type { Billing } from '../core/model.js';

export type Limit = 'least' | 'most' | 'maxSide' | 'maxShortSide';

/** The constants of any rule, as whole numbers. An image's tokens move only one way with each, so each can be bisected. */
export interface Constants extends Partial<Record<Limit, number>> {
  /** The side of a cell, or a budget. */
  grid: number;
  /** Tokens for each cell, in thousandths. */
  scale: number;
  perImage: number;
}

export type Start = Omit<Constants, 'scale' | 'perImage'>;

/** A billing rule with its constants left open. */
export interface OpenRule {
  /** Where the search starts, given the most that an image was billed. */
  starts(mostTokens: number): Start[];
  /** What `scale` is a multiple of. Absent when a cell is always one token. */
  scaleStep?: number;
  limits: readonly Limit[];
  build(constants: Constants): Billing;
}

export const ONE = 1000;
/** Stands for a limit that was not seen, in a rule whose default would be a lower one. */
export const NO_LIMIT = 65_535;

function grids(first: number, last: number, step = 1): Start[] {
  return countTo(Math.floor((last - first) / step) + 1).map((index) => ({ grid: first + (index - 1) * step }));
}

const cells = (): Start[] => grids(8, 128);

/** Few images are small enough to show a tile before a limit applies, so the search starts from usual limits too. */
function tiles(): Start[] {
  // Of those that fit alike, the first is taken, so the roundest go first.
  const roundestFirst = grids(128, 1024, 16).sort((a, b) => (b.grid & -b.grid) - (a.grid & -a.grid));
  return roundestFirst.flatMap(({ grid }) =>
    [undefined, 1536, 2048, 4 * grid].flatMap((maxSide) =>
      [undefined, 768, 1024, 2 * grid].map((maxShortSide) => ({ grid, maxSide, maxShortSide })),
    ),
  );
}

/** In order of preference. `xai` is not among them, as it is `patch` with 4 tokens an image. */
export const OPEN_RULES: readonly OpenRule[] = [
  { starts: () => grids(1, 1), limits: [], build: ({ perImage }) => ({ rule: 'flat', tokens: 1 + perImage }) },
  {
    starts: cells,
    scaleStep: 1,
    limits: ['least', 'most', 'maxSide'],
    build: ({ grid, scale, perImage, least, most, maxSide }) => ({
      rule: 'patch',
      multiplier: scale / ONE,
      cell: grid,
      maxSide,
      minPatches: least,
      maxPatches: most,
      perImage: perImage || undefined,
    }),
  },
  {
    starts: cells,
    scaleStep: 1,
    limits: ['least', 'most'],
    build: ({ grid, scale, perImage, least, most }) => ({
      rule: 'qwen',
      cell: grid,
      multiplier: scale === ONE ? undefined : scale / ONE,
      minTokens: least,
      maxTokens: most,
      perImage: perImage || undefined,
    }),
  },
  {
    starts: cells,
    limits: ['most', 'maxSide'],
    build: ({ grid, perImage, most = NO_LIMIT, maxSide = NO_LIMIT }) => ({
      rule: 'anthropic',
      tier: 'high-res',
      cell: grid,
      maxSide,
      maxTokens: most,
      perImage: perImage || undefined,
    }),
  },
  {
    starts: tiles,
    scaleStep: ONE,
    limits: ['maxSide', 'maxShortSide'],
    build: ({ grid, scale, perImage, maxSide = NO_LIMIT, maxShortSide = NO_LIMIT }) => ({
      rule: 'tile',
      base: perImage,
      perTile: scale / ONE,
      cell: grid,
      maxSide,
      maxShortSide,
    }),
  },
  {
    starts: () => grids(1, 1),
    scaleStep: ONE,
    limits: [],
    build: ({ scale, perImage }) => ({ rule: 'gemini-2', perTile: scale / ONE, perImage: perImage || undefined }),
  },
  {
    // The dearest shape comes within a row of the budget, less what each image costs on top.
    starts: (mostTokens) => grids(Math.max(1, mostTokens - 100), mostTokens + 100),
    limits: [],
    build: ({ grid, perImage }) => ({ rule: 'gemini-3', budget: grid, perImage: perImage || undefined }),
  },
];

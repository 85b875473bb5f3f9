import type { Random } from '../../base/random.js';
import { capitalised, wordList } from '../../base/text.js';

const NOUNS =
  wordList(`account address asset audit balance batch bucket buffer cache cart channel chunk client column comment
  config contact cursor customer device digest document draft entry event export feature field filter folder frame group
  header image index invite invoice item label layout limit locale member message metric node note offset option order
  owner page payload payment plan policy price profile project query quota range record region report request result
  review route rule schema scope segment session setting snapshot source status stream summary table task template
  tenant thread ticket topic upload user value version view window`);
const VERBS = wordList(`add apply build check clear collect compare convert create decode encode fetch find flush format
  handle list load merge normalize parse prepare publish read refresh register remove render resolve restore save
  select send sort split sync track update validate write`);
const ADJECTIVES =
  wordList(`active archived cached current default duplicate empty expired hidden invalid large last local
  missing nested next old optional partial pending previous remote shared stale unknown`);
const FOLDERS = wordList('api app cli common core db handlers jobs lib models routes server services store ui workers');
const TYPE_ENDINGS = wordList('Options Result Store Error State Input Service Record');

const twoDigits = (value: number): string => String(value).padStart(2, '0');

interface Slot {
  /** The chance of a new value, rather than one used lately. It sets how often identifiers repeat. */
  novelty: number;
  make(random: Random): string;
}

const pathSlot = (novelty: number, root: string, ending: string): Slot => ({
  novelty,
  make: (r) => `${root}/${r.pick(FOLDERS)}/${r.pick(NOUNS)}${ending}`,
});

const SLOTS: Record<string, Slot> = {
  noun: { novelty: 0.35, make: (r) => r.pick(NOUNS) },
  verb: { novelty: 1, make: (r) => r.pick(VERBS) },
  adj: { novelty: 1, make: (r) => r.pick(ADJECTIVES) },
  fn: { novelty: 0.25, make: (r) => r.pick(VERBS) + capitalised(r.pick(NOUNS)) },
  name: { novelty: 0.2, make: (r) => r.pick(ADJECTIVES) + capitalised(r.pick(NOUNS)) },
  type: { novelty: 0.25, make: (r) => capitalised(r.pick(NOUNS)) + r.pick(TYPE_ENDINGS) },
  snake: { novelty: 0.6, make: (r) => `${r.pick(VERBS)}_${r.pick(NOUNS)}` },
  constant: { novelty: 0.3, make: (r) => `MAX_${r.pick(NOUNS).toUpperCase()}_SIZE` },
  path: pathSlot(0.3, 'src', '.ts'),
  spec: pathSlot(0.3, 'test', '.test.ts'),
  script: pathSlot(0.7, 'tools', '.py'),
  folder: { novelty: 0.5, make: (r) => r.pick(FOLDERS) },
  url: { novelty: 0.25, make: (r) => `https://api.example.com/v${r.int(1, 3)}/${r.pick(NOUNS)}` },
  version: { novelty: 0.1, make: (r) => `${r.int(0, 9)}.${r.int(0, 24)}.${r.int(0, 12)}` },
  hash: { novelty: 0.8, make: (r) => r.string('0123456789abcdef', 7) },
  time: {
    novelty: 0.3,
    make: (r) => `${twoDigits(r.int(9, 17))}:${twoDigits(r.int(0, 59))}:${twoDigits(r.int(0, 59))}`,
  },
  n: { novelty: 1, make: (r) => String(r.int(2, 12)) },
  nn: { novelty: 1, make: (r) => String(r.int(13, 480)) },
};

const RECENT_VALUES = 8;

/** Fills each `<slot>` of a template. */
export type Fill = (template: string) => string;

/** A filler that keeps coming back to the names it used lately, as work on one codebase does. */
export function createFill(random: Random): Fill {
  const slots = new Map(Object.entries(SLOTS).map(([name, slot]) => [name, { ...slot, recent: [] as string[] }]));
  const fillSlot = (marker: string, name: string): string => {
    const slot = slots.get(name);
    if (slot === undefined) return marker;
    if (slot.novelty === 1) return slot.make(random);
    if (slot.recent.length > 1 && random.fraction() >= slot.novelty) return random.pick(slot.recent);
    const value = slot.make(random);
    if (slot.recent.push(value) > RECENT_VALUES) slot.recent.shift();
    return value;
  };
  return (template) => template.replace(/<([a-z]+)>/g, fillSlot);
}

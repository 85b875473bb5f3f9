import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { groupBy } from '../base/collections.js';
import type { Analysis, Summary } from '../core/summary.js';
import { cropPage } from '../render/crop.js';
import { chooseMisses, type Excerpts, type Miss, type SamplePage } from '../report/html/excerpts.js';

const MOST_CROPS = 200;
// Pages are read and decoded off the main thread, and a decoded page takes megabytes.
const PAGES_AT_ONCE = 4;
// Base64 adds a third. These keep the file under 10 MB, with a full list of misses and without one.
const MOST_BYTES = { besideMisses: 2_200_000, alone: 5_500_000 };

/** Passes pictures on while there is room for them. */
type Admit = (png: Uint8Array | undefined) => Uint8Array | undefined;

function allowance(bytes: number): Admit {
  let left = bytes;
  return (png) => {
    if (png === undefined || png.length > left) return undefined;
    left -= png.length;
    return png;
  };
}

/** Pages may have been deleted to save room, and the report stands without them. */
async function readPage({ folder }: Summary, file: string | undefined): Promise<Uint8Array | undefined> {
  return file === undefined ? undefined : readFile(join(folder, file)).catch(() => undefined);
}

/** Decoding takes longer than cropping, so the misses on one page share it. */
async function cropMisses(onePage: readonly Miss[]): Promise<[Miss, Uint8Array | undefined][]> {
  const [first] = onePage;
  const page = first && (await readPage(first.run, first.probe.pageFile));
  const boxes = onePage.flatMap(({ probe }) => probe.spot?.box ?? []);
  const crops = page && (await cropPage(page, boxes).catch(() => undefined));
  return onePage.map((miss, index) => [miss, crops?.[index]]);
}

async function withCrops(misses: readonly Miss[], admit: Admit): Promise<Miss[]> {
  const drawn = misses.filter(({ probe }) => probe.spot && probe.pageFile).slice(0, MOST_CROPS);
  const pages = groupBy(drawn, ({ run, probe }) => join(run.folder, probe.pageFile ?? ''));
  const crops = new Map((await pLimit(PAGES_AT_ONCE).map(pages.values(), cropMisses)).flat());
  return misses.map((miss) => ({ ...miss, crop: admit(crops.get(miss)) }));
}

async function samplePages(analyses: readonly Analysis[], admit: Admit): Promise<SamplePage[]> {
  const firsts = analyses.flatMap(({ summary: run, samples }) =>
    samples.flatMap(({ arm, pages }) => {
      // A proxy's pages are shown in a live run too, since its misses have no crops. Its first is often the system prompt.
      const isProxy = run.arms.some((one) => one.arm === arm && one.proxy);
      const first = isProxy ? pages[pages.length >> 1] : run.status === 'planned' && pages[0];
      return first ? [{ run, arm, first }] : [];
    }),
  );
  const pages: SamplePage[] = [];
  // One arm's pages stand together, whichever run they are from.
  for (const { run, arm, first } of [...groupBy(firsts, (one) => one.arm).values()].flat()) {
    pages.push({ run, arm, width: first.width, height: first.height, png: admit(await readPage(run, first.file)) });
  }
  return pages;
}

/** The misses to list and the pictures to show, read from the runs' folders. */
export async function gatherExcerpts(analyses: readonly Analysis[]): Promise<Excerpts> {
  const { misses, missCount } = chooseMisses(analyses);
  const admit = allowance(missCount > 0 ? MOST_BYTES.besideMisses : MOST_BYTES.alone);
  return { missCount, misses: await withCrops(misses, admit), pages: await samplePages(analyses, admit) };
}

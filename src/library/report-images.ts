import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { groupBy } from '../base/collections.js';
import { sumBy } from '../base/numbers.js';
import type { Spot } from '../core/arm.js';
import type { Analysis, Summary } from '../core/results/summary.js';
import { cropPage } from '../render/crop.js';
import {
  chooseMisses,
  type Excerpts,
  type Miss,
  MOST_CROPPED,
  type RowCrop,
  type SamplePage,
} from '../report/html/excerpts.js';

// Pages are read and decoded off the main thread, and a decoded page takes megabytes.
const PAGES_AT_ONCE = 4;
// Base64 adds a third. Pictures give way to the text of the misses, which keeps the file under 10 MB.
const PICTURE_BYTES = { most: 5_500_000, least: 2_200_000, lessPerMiss: 8_000 };

/** Whether there is still room for these pictures, which then take it. */
type Admit = (pictures: readonly { png: Uint8Array }[]) => boolean;

function allowance(bytes: number): Admit {
  let left = bytes;
  return (pictures) => {
    const size = sumBy(pictures, ({ png }) => png.length);
    if (size > left) return false;
    left -= size;
    return true;
  };
}

/** The part of a missed value that lies in one row of a page. */
interface Row {
  run: Summary;
  page: number;
  file: string | undefined;
  boxes: Spot['box'][];
}

function rowsOf({ run, probe: { spot, pageFile, pieceFiles } }: Miss): Row[] {
  const pieces = spot?.pieces?.length ? spot.pieces : spot ? [spot] : [];
  const rows = new Map<string, Row>();
  for (const [index, { page, box }] of pieces.entries()) {
    const key = `${page} ${box.y}`;
    const row = rows.get(key) ?? { run, page, file: page === spot?.page ? pageFile : pieceFiles?.[index], boxes: [] };
    row.boxes.push(box);
    rows.set(key, row);
  }
  return [...rows.values()];
}

/** Pages may have been deleted to save room, and the report stands without them. */
async function readPage({ folder }: Summary, file: string | undefined): Promise<Uint8Array | undefined> {
  return file === undefined ? undefined : readFile(join(folder, file)).catch(() => undefined);
}

/** Decoding takes longer than cropping, so the rows on one page share it. */
async function cropRows(onePage: readonly Row[]): Promise<[Row, RowCrop | undefined][]> {
  const [first] = onePage;
  const png = first && (await readPage(first.run, first.file));
  const groups = onePage.map(({ boxes }) => boxes);
  const crops = png && (await cropPage(png, groups).catch(() => undefined));
  return onePage.map((row, index) => [row, crops?.[index] && { ...crops[index], page: row.page }]);
}

async function withCrops(misses: readonly Miss[], admit: Admit): Promise<Miss[]> {
  const drawn = misses.filter(({ probe }) => probe.spot);
  const chosen = new Map(drawn.slice(0, MOST_CROPPED.misses).map((miss) => [miss, rowsOf(miss)]));
  const wanted = [...chosen.values()].flatMap((rows) => rows.slice(0, MOST_CROPPED.rows));
  const pages = groupBy(wanted, ({ run, file }) => join(run.folder, file ?? ''));
  const cropped = new Map((await pLimit(PAGES_AT_ONCE).map(pages.values(), cropRows)).flat());
  return misses.map((miss): Miss => {
    const rows = chosen.get(miss);
    if (rows === undefined) return miss.probe.spot ? { ...miss, uncropped: 'tooManyMisses' } : miss;
    const crops = rows.flatMap((row) => cropped.get(row) ?? []);
    if (!admit(crops)) return { ...miss, uncropped: 'reportFull' };
    if (crops.length === rows.length) return { ...miss, crops };
    return { ...miss, crops, uncropped: crops.length === MOST_CROPPED.rows ? 'tooManyRows' : 'pageUnreadable' };
  });
}

async function samplePages(analyses: readonly Analysis[], admit: Admit): Promise<SamplePage[]> {
  const firsts = analyses.flatMap(({ summary: run, samples }) =>
    samples.flatMap(({ arm, pages }) => {
      // A proxy's first page is often the system prompt.
      const isProxy = run.arms.some((one) => one.arm === arm && one.proxy);
      const first = pages[isProxy ? pages.length >> 1 : 0];
      // A live search keeps no page of an arm that it never tried.
      return first && (first.file || run.status === 'planned') ? [{ run, arm, first }] : [];
    }),
  );
  const pages: SamplePage[] = [];
  // One arm's pages stand together, whichever run they are from.
  for (const { run, arm, first } of [...groupBy(firsts, (one) => one.arm).values()].flat()) {
    const png = await readPage(run, first.file);
    pages.push({ run, arm, width: first.width, height: first.height, png: png && admit([{ png }]) ? png : undefined });
  }
  return pages;
}

/** The misses to list and the pictures to show, read from the runs' folders. */
export async function gatherExcerpts(analyses: readonly Analysis[]): Promise<Excerpts> {
  const { misses, missCount } = chooseMisses(analyses);
  const room = Math.max(PICTURE_BYTES.least, PICTURE_BYTES.most - missCount * PICTURE_BYTES.lessPerMiss);
  // Neither kind of picture may crowd the other out.
  const pages = await samplePages(analyses, allowance(missCount > 0 ? room / 2 : room));
  const left = room - sumBy(pages, ({ png }) => png?.length ?? 0);
  return { missCount, pages, misses: await withCrops(misses, allowance(left)) };
}

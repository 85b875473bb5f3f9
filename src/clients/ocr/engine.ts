import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Block, Worker } from 'tesseract.js';
import { sha256 } from '../../base/hash.js';

/** A word as Tesseract read it, with its edges in the page's own pixels. */
export interface ScannedWord {
  text: string;
  left: number;
  right: number;
}

export interface Scan {
  width: number;
  rows: ScannedWord[][];
}

export interface OcrEngine {
  /** Reads each distinct page once. */
  scan(png: Uint8Array): Promise<Scan>;
  /** Ends the workers and fails the scans under way. */
  close(): Promise<void>;
}

// Each worker holds up to 300 MB.
const MAX_WORKERS = 2;
// Tesseract cannot read the Spleen cells at their own size.
const SCALE = 2;

/** Tesseract on worker threads, which start when there is a page for them. */
export function createOcrEngine(): OcrEngine {
  const limit = pLimit(Math.min(MAX_WORKERS, availableParallelism()));
  const scans = new Map<string, Promise<Scan>>();
  const workers: Promise<Worker>[] = [];
  const idle: Promise<Worker>[] = [];
  // An ended worker never settles its job, so closing has to.
  const pendingRejects = new Set<(error: Error) => void>();
  let isClosed = false;

  const read = async (png: Uint8Array): Promise<Scan> => {
    const { width, image } = await enlarge(png);
    if (isClosed) throw new Error('the reader was closed');
    const worker = idle.pop() ?? startWorker();
    if (!workers.includes(worker)) workers.push(worker);
    const blocks = await new Promise<Block[] | null>((resolve, reject) => {
      pendingRejects.add(reject);
      worker
        .then((started) => started.recognize(image, {}, { text: false, blocks: true }))
        .then(({ data }) => resolve(data.blocks), reject)
        .finally(() => pendingRejects.delete(reject) && idle.push(worker));
    });
    const lines = (blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines));
    const rows = lines.map(({ words }) =>
      words.map(({ text, bbox }): ScannedWord => ({ text, left: bbox.x0 / SCALE, right: bbox.x1 / SCALE })),
    );
    return { width, rows: rows.filter((row) => row.length > 0) };
  };

  return {
    scan(png: Uint8Array): Promise<Scan> {
      const hash = sha256(png);
      const scan = scans.get(hash) ?? limit(read, png);
      scans.set(hash, scan);
      return scan;
    },
    async close(): Promise<void> {
      isClosed = true;
      for (const fail of pendingRejects) fail(new Error('the reader was closed'));
      const starts = await Promise.allSettled(workers);
      // Tesseract posts a job a few ticks after it takes it, and throws beyond reach if the worker has gone by then.
      await setImmediate();
      await Promise.all(starts.map((start) => start.status === 'fulfilled' && start.value.terminate()));
    },
  };
}

async function startWorker(): Promise<Worker> {
  const { default: tesseract } = await import('tesseract.js');
  const data = createRequire(import.meta.url).resolve('@tesseract.js-data/eng');
  // Tesseract reports a failed start only to `errorHandler`, and without one it throws where nothing can catch.
  const worker = await new Promise<Worker>((resolve, reject) => {
    // Without `langPath` it downloads its data, and without `cacheMethod` it writes a copy to the working folder.
    const options = { langPath: join(dirname(data), '4.0.0_best_int'), cacheMethod: 'none', errorHandler: reject };
    tesseract.createWorker('eng', tesseract.OEM.LSTM_ONLY, options).then(resolve, reject);
  });
  await worker.setParameters({
    tessedit_pageseg_mode: tesseract.PSM.SINGLE_BLOCK,
    user_defined_dpi: '300',
    tessedit_do_invert: '0',
    // A path in Tesseract's own virtual file system, on every platform. It keeps warnings off the terminal.
    debug_file: '/dev/null',
  });
  return worker;
}

/** The page on white, enlarged, as a grey PGM. Coloured ink counts as black. */
async function enlarge(png: Uint8Array): Promise<{ width: number; image: Buffer }> {
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const page = await loadImage(png);
  const [width, height] = [page.width * SCALE, page.height * SCALE];
  const context = createCanvas(width, height).getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(page, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  const grey = new Uint8Array(width * height).map((_, pixel) =>
    Math.min(data[4 * pixel] as number, data[4 * pixel + 1] as number, data[4 * pixel + 2] as number),
  );
  return { width: page.width, image: Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), grey]) };
}

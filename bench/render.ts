import { createRequire } from 'node:module';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { seededRandom } from '../src/base/random.js';
import { transcriptText } from '../src/core/transcript.js';
import { createFontLibrary } from '../src/render/fonts/fonts.js';
import type { Font } from '../src/render/fonts/glyph.js';
import { layOut } from '../src/render/pages.js';
import { syntheticTranscript } from '../src/transcripts/synthetic/session.js';
import { cpuMs } from './cpu.js';
import type { Row } from './row.js';

const MEGABYTE = 1_000_000;
const PAGE = { width: 768, height: 1932 };
const ROUNDS = 5;
// The signature, the header chunk, and the data chunk's length and type; then its checksum and the end chunk.
const PNG_FRAME = { before: 41, after: 16 };

function render(text: string, font: Font): Uint8Array[] {
  return layOut(text, font, { page: PAGE }).pages.map((page) => page.png());
}

/** The obvious way to make the same pages: a `fillText` a row, in a font of the same pitch, and canvas's encoder. */
function renderWithCanvas(text: string, font: Font, family: string): Buffer[] {
  const { columns, pages } = layOut(text, font, { page: PAGE });
  const row = new RegExp(`.{1,${columns}}|^$`, 'gm');
  return pages.map((page) => {
    const canvas = createCanvas(page.width, page.height);
    const context = canvas.getContext('2d');
    context.fillStyle = 'white';
    context.fillRect(0, 0, page.width, page.height);
    context.fillStyle = 'black';
    context.font = `8px "${family}"`;
    for (const [index, line] of (page.text.match(row) ?? []).entries()) {
      context.fillText(line, 4, 11 + index * font.cell.height);
    }
    return canvas.toBuffer('image/png');
  });
}

export async function run(): Promise<Row[]> {
  const font = await createFontLibrary().load('5x8');
  const family = 'Benchmark Mono';
  GlobalFonts.registerFromPath(
    createRequire(import.meta.url).resolve('@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2'),
    family,
  );
  const large = transcriptText(syntheticTranscript(10 * MEGABYTE, seededRandom('render')));
  const text = large.slice(0, MEGABYTE);
  const oneLine = text.replaceAll('\n', ' ');
  const pngs = render(text, font);
  const pixels = pngs.map((png) => inflateSync(png.subarray(PNG_FRAME.before, -PNG_FRAME.after)));
  const deflate = (): Buffer[] => pixels.map((page) => deflateSync(page, { strategy: constants.Z_RLE }));

  // The rounds are interleaved and the best of each is kept, so that a busy spell does not fall on one side.
  const best = { ours: Infinity, deflate: Infinity, oneLine: Infinity, large: Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    best.ours = Math.min(
      best.ours,
      cpuMs(() => render(text, font)),
    );
    best.deflate = Math.min(best.deflate, cpuMs(deflate));
    best.oneLine = Math.min(
      best.oneLine,
      cpuMs(() => render(oneLine, font)),
    );
    if (round < 2) {
      best.large = Math.min(
        best.large,
        cpuMs(() => render(large, font)),
      );
    }
  }
  const canvas = cpuMs(() => renderWithCanvas(text, font, family));

  const bytesOf = (files: Uint8Array[]): number => files.reduce((sum, file) => sum + file.length, 0);
  const [bytes, rleBytes] = [bytesOf(pngs), bytesOf(deflate()) + pngs.length * (PNG_FRAME.before + PNG_FRAME.after)];
  const timeRow = (name: string, ms: number, otherMs: number, atMost: number): Row => ({
    name,
    value: ms / otherMs,
    atMost,
    note: `${ms.toFixed(0)} ms of CPU against ${otherMs.toFixed(0)}`,
  });
  return [
    timeRow(`1 MB on ${pngs.length} pages, against canvas fillText and encoding`, best.ours, canvas, 1 / 12),
    timeRow('1 MB, against deflating its pixels alone', best.ours, best.deflate, 1.75),
    {
      name: 'file size, against Z_RLE',
      value: bytes / rleBytes,
      atMost: 1,
      note: `${bytes} bytes against ${rleBytes}`,
    },
    timeRow('10 MB, per byte, against 1 MB', (best.large * MEGABYTE) / large.length, best.ours, 1.3),
    timeRow('1 MB on one line, against 1 MB', best.oneLine, best.ours, 1.3),
  ];
}

import type { Size } from '../../core/client.js';
import { MARGIN } from '../layout.js';
import type { Scanlines } from '../png.js';
import { GAMMA, GREY_LEVELS } from './design.js';
import { type FocusGlyph, SUBPIXELS } from './font.js';

/** The grey for each amount of ink. */
export const SHADES = Uint8Array.from({ length: 256 }, (_, ink) => {
  const level = Math.round((1 - ink / 255) ** GAMMA * (GREY_LEVELS - 1));
  return Math.round((255 * level) / (GREY_LEVELS - 1));
});

/** A page that is being painted. It holds amounts of ink, which add up where two glyphs share a pixel. */
export class Sheet {
  private readonly stride: number;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(
    private readonly size: Size,
    private readonly rowHeight: number,
  ) {
    this.stride = size.width + 1;
    this.bytes = new Uint8Array(this.stride * size.height);
    this.view = new DataView(this.bytes.buffer);
  }

  draw(glyph: FocusGlyph, x: number, row: number): void {
    const { view, stride } = this;
    const phase = x % SUBPIXELS;
    glyph.stamps[phase] ??= makeStamp(glyph, phase);
    const stamp = glyph.stamps[phase];
    const height = glyph.rows * this.rowHeight;
    let corner = (MARGIN + row * this.rowHeight) * stride + 1 + MARGIN + (x - phase) / SUBPIXELS;
    for (let word = 0; word < stamp.length; corner += 4) {
      for (let at = corner, end = word + height; word < end; word++, at += stride) {
        view.setInt32(at, view.getInt32(at, true) + (stamp[word] as number), true);
      }
    }
  }

  finish(): Scanlines {
    const { bytes, stride } = this;
    for (let at = 0; at < bytes.length; at++) bytes[at] = SHADES[bytes[at] as number] as number;
    for (let start = 0; start < bytes.length; start += stride) bytes[start] = 0;
    return { ...this.size, format: 'grey', bytes };
  }
}

/**
 * The glyph moved right by `phase` subpixels and averaged down, as upright strips with four pixels to a word. Averages
 * are rounded down, so that adding two words never carries from one pixel into the next.
 */
function makeStamp({ ink, advance }: FocusGlyph, phase: number): Int32Array {
  const height = ink.length / advance / SUBPIXELS;
  const strips = Math.ceil((phase + advance) / SUBPIXELS / 4);
  const sums = new Uint16Array(strips * height * 4);
  for (let at = 0; at < ink.length; at++) {
    const [x, y] = [Math.floor(((at % advance) + phase) / SUBPIXELS), Math.floor(at / advance / SUBPIXELS)];
    const pixel = ((x >> 2) * height + y) * 4 + (x & 3);
    sums[pixel] = (sums[pixel] as number) + (ink[at] as number);
  }
  const view = new DataView(Uint8Array.from(sums, (sum) => Math.floor(sum / SUBPIXELS ** 2)).buffer);
  return new Int32Array(strips * height).map((_, word) => view.getInt32(4 * word, true));
}

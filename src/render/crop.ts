import type { Image } from '@napi-rs/canvas';
import type { Spot } from '../core/arm.js';
import { encodePng } from './png.js';
import { boundingBox } from './spot.js';

const CONTEXT = { x: 48, y: 12 };
const MAX_SCALE = 4;
const MIN_SCALE = 2;
const WIDTH_TO_FILL = 720;
// A passage can cover a whole page, and its first rows show the place well enough.
const MAX_BOX_HEIGHT = 64;
const HIGHLIGHT = [255, 232, 130];

/** Levels of red, green and blue for coloured pixels. With the greys, plain and marked, they fit one palette. */
const TINT_LEVELS = 4;
const GREY_LEVELS = 64;
const PLAIN_COLOURS = GREY_LEVELS + TINT_LEVELS ** 3;

type Box = Spot['box'];

export interface Crop {
  png: Uint8Array;
  /** In pixels of the page, before it was enlarged. */
  width: number;
}

/** A picture of each group of boxes on a page, with some context, enlarged. The paper behind the boxes is yellow. */
export async function cropPage(png: Uint8Array, groups: readonly (readonly Box[])[]): Promise<Crop[]> {
  const canvas = await import('@napi-rs/canvas');
  const page = await canvas.loadImage(png);
  const colours = palette();
  return groups.map((boxes) => enlarge(canvas, page, boxes, colours));
}

function enlarge(
  { createCanvas }: typeof import('@napi-rs/canvas'),
  page: Image,
  boxes: readonly Box[],
  colours: Uint8Array,
): Crop {
  const box = boundingBox(boxes);
  const [left, width] = span(box.x - CONTEXT.x, box.x + box.width + CONTEXT.x, page.width);
  const [top, height] = span(box.y - CONTEXT.y, box.y + Math.min(box.height, MAX_BOX_HEIGHT) + CONTEXT.y, page.height);
  const context = createCanvas(width, height).getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(page, -left, -top);
  const { data } = context.getImageData(0, 0, width, height);

  const scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, Math.floor(WIDTH_TO_FILL / width)));
  const stride = width * scale + 1;
  const bytes = new Uint8Array(stride * height * scale);
  for (let y = 0; y < height; y++) {
    const start = y * scale * stride;
    const inRow = boxes.filter((one) => isWithin(top + y - one.y, one.height));
    for (let x = 0; x < width; x++) {
      const isMarked = inRow.some((one) => isWithin(left + x - one.x, one.width));
      const index = paletteIndex(data, 4 * (y * width + x)) + (isMarked ? PLAIN_COLOURS : 0);
      for (let copy = 0; copy < scale; copy++) bytes[start + 1 + x * scale + copy] = index;
    }
    for (let copy = 1; copy < scale; copy++) bytes.copyWithin(start + copy * stride, start, start + stride);
  }
  return {
    width,
    png: encodePng({ width: width * scale, height: height * scale, format: 'indexed', bytes, palette: colours }),
  };
}

/** The start and length of a stretch, kept on the page and at least a pixel long. */
function span(from: number, to: number, limit: number): [number, number] {
  const start = Math.max(0, Math.min(Math.floor(from), limit - 1));
  return [start, Math.max(1, Math.min(Math.ceil(to), limit) - start)];
}

function isWithin(offset: number, length: number): boolean {
  return offset >= 0 && offset < length;
}

function paletteIndex(rgba: Uint8ClampedArray, at: number): number {
  const [red, green, blue] = [rgba[at] as number, rgba[at + 1] as number, rgba[at + 2] as number];
  const level = (value: number, levels: number): number => Math.round((value * (levels - 1)) / 255);
  if (red === green && green === blue) return level(red, GREY_LEVELS);
  return GREY_LEVELS + [red, green, blue].reduce((index, value) => index * TINT_LEVELS + level(value, TINT_LEVELS), 0);
}

function palette(): Uint8Array {
  const levels = (count: number): number[] => Array.from({ length: count }, (_, level) => (255 * level) / (count - 1));
  const tints = levels(TINT_LEVELS);
  const plain = [
    ...levels(GREY_LEVELS).flatMap((grey) => [grey, grey, grey]),
    ...tints.flatMap((red) => tints.flatMap((green) => tints.flatMap((blue) => [red, green, blue]))),
  ];
  const marked = plain.map((value, index) => (value * (HIGHLIGHT[index % 3] as number)) / 255);
  return Uint8Array.from([...plain, ...marked], Math.round);
}

import { billImage } from '../../src/models/images.js';
import { resolveModel } from '../../src/models/models.js';
import { countTokens } from '../../src/models/text-tokens.js';
import { answer } from './answerer.js';
import { readPage } from './pixel-reader.js';
import type { Call } from './provider.js';

/** What the loopback provider adds to every call's input. */
export const OVERHEAD = 250;

export function sizeOf(png: Uint8Array) {
  const header = Buffer.from(png.buffer, png.byteOffset, 24);
  return { width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
}

/** The input that the call's model would be billed for. */
export function billedInput({ model, images, texts, prompt }: Pick<Call, 'model' | 'images' | 'texts' | 'prompt'>) {
  const pages = images.map((png) => billImage(resolveModel(model).billing, sizeOf(png)));
  const counts = [...pages.map(({ tokens, overhead }) => tokens + overhead), ...[...texts, prompt].map(countTokens)];
  return counts.reduce((total, tokens) => total + tokens, OVERHEAD);
}

/** The pixel reader needs equal cells, so the models here find nothing on a focus page. */
export function readablePages({ images, texts, prompt }: Call) {
  return [...texts, prompt].some((text) => text.includes('¶ marks a line break')) ? [] : images;
}

/** A flawless model. It answers from the pixels and text that it was sent, and never sees an answer key. */
export async function perfectModel(call: Call) {
  const pages = await Promise.all(readablePages(call).map(readPage));
  const text = answer([pages.join(''), ...call.texts].join('\n'), call.prompt);
  return { text, usage: { input: billedInput(call), output: countTokens(text) } };
}

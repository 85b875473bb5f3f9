import { seededRandom } from '../../src/base/random.js';
import { perfectModel, readablePages } from './model.js';
import { cellOf } from './pixel-reader.js';
import type { Call } from './provider.js';

/** A model that misreads a digit of a hex value, with a chance that depends on the cell. Each call always fares alike. */
export function misreadingModel(chanceByCell: Record<string, number>) {
  return async (call: Call) => {
    const reply = await perfectModel(call);
    if (readablePages(call).length === 0) return reply;
    const { width, height } = await cellOf(call.images[0]);
    const chance = chanceByCell[`${width}x${height}`] ?? 0;
    const random = seededRandom(call.prompt);
    const misread = (hex: string) => (random.fraction() < chance ? (hex[0] === '8' ? '0' : '8') + hex.slice(1) : hex);
    return { ...reply, text: reply.text.replace(/\b[0-9a-f]{12}\b/g, misread) };
  };
}

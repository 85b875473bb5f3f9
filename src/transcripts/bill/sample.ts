import { type Role, turnText } from '../../core/transcript.js';

/** A sample has from half as many to this many, which is about a page of the densest font. */
const MOST_SLICES = 32;
const SLICE_CHARS = 1500;

/** Slices from all over a log. It is raw and unmasked, so it is only ever measured. */
export interface Sample {
  text: string;
  /** The characters of the log that it stands for, without the tags that say whose they are. */
  chars: number;
  /** Those of the whole log. */
  totalChars: number;
}

/** Keeps evenly spaced slices of a log's text as it passes, whatever its length turns out to be. */
export class Sampler {
  #slices: string[] = [];
  #stride = SLICE_CHARS;
  #offset = 0;
  #chars = 0;

  add(text: string, role: Role): void {
    if (text === '') return;
    this.#chars += text.length;
    const tagged = `${turnText({ role, text })}\n`;
    const start = this.#offset;
    this.#offset += tagged.length;
    for (let at = start; at < this.#offset; ) {
      if (at >= this.#stride * MOST_SLICES) {
        this.#slices = this.#slices.filter((_, index) => index % 2 === 0);
        this.#stride *= 2;
      }
      const index = Math.floor(at / this.#stride);
      const end = index * this.#stride + SLICE_CHARS;
      if (at < end) this.#slices[index] = (this.#slices[index] ?? '') + tagged.slice(at - start, end - start);
      at = (index + 1) * this.#stride;
    }
  }

  /** Nothing for a log with no text. */
  sample(): Sample | undefined {
    const text = this.#slices.join('');
    if (!/\S/.test(text)) return undefined;
    return { text, chars: (text.length * this.#chars) / this.#offset, totalChars: this.#chars };
  }
}

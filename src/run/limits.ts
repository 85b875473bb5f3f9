import { whole } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { sumBy } from '../base/numbers.js';
import { imageParts, type Part } from '../core/client.js';
import type { Emit } from '../core/events.js';
import { textScale } from '../models/text-tokens.js';
import type { Endpoint } from './setup.js';

/** The largest request that an arm makes of a case. */
export interface RequestSize {
  arm: string;
  caseChars: number;
  parts: readonly Part[];
  prompt: string;
  promptTokens: number;
  /** Of the parts. */
  textTokens: number;
  imageTokens: number;
}

/** How much of one limit a request takes. */
interface Use {
  share: number;
  /** The case size at which the request would just fit. */
  fittingChars: number;
  description: string;
}

// Cases of one size differ, and a smaller one is denser in planted values.
const CHARS_MARGIN = 0.8;
const LEAST_CHARS = 100;

function textBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text));
}

function partBytes(part: Part): number {
  return part.type === 'text' ? textBytes(part.text) : 4 * Math.ceil(part.png.byteLength / 3);
}

function advise(fittingChars: number): string {
  const chars = CHARS_MARGIN * fittingChars;
  if (chars < LEAST_CHARS) return 'No --chars is small enough, so leave that arm out with --arms.';
  const step = 10 ** (Math.floor(Math.log10(chars)) - 1);
  return `Use --chars ${step * Math.floor(chars / step)} or less, or leave that arm out with --arms.`;
}

/** Compares requests with what their model takes, and remembers the one that needs the smallest case. */
export class LimitCheck {
  #tightest: Use | undefined;
  /** A request that fits by our count of its text, but may not by the model's own. */
  #doubtful: Use | undefined;
  #hasWarned = false;

  constructor(private readonly emit: Emit) {}

  /** Gives the greatest share of a limit that the request takes. */
  add(request: RequestSize, { id, limits = {}, pricing }: Omit<Endpoint, 'client'>): number {
    const { arm, caseChars, parts, prompt, promptTokens, textTokens, imageTokens } = request;
    /** Only the `context` shrinks with the case. */
    const use = (
      context: number,
      fixed: number,
      limit: number | undefined,
      unit: string,
      where: string,
      verb = 'needs',
    ): Use => ({
      share: (context + fixed) / (limit ?? Infinity),
      fittingChars: (caseChars * ((limit ?? 0) - fixed)) / context,
      description: `${arm} ${verb} ${whole(context + fixed)} ${unit} for a case, and ${id} takes ${whole(limit ?? 0)} in ${where}.`,
    });
    const images = imageParts(parts);
    const { side = Infinity, images: mostLarge } = limits.largeImages ?? {};
    const large = images.some(({ width, height }) => Math.max(width, height) > side) ? images.length : 0;
    const uses = [
      use(textTokens + imageTokens, promptTokens, limits.tokens, 'tokens', 'its context window'),
      use(sumBy(parts, partBytes), textBytes(prompt), limits.bytes, 'bytes', 'a request'),
      use(images.length, 0, limits.images, 'pages', 'a request'),
      use(large, 0, mostLarge, 'pages', `a request once a side is over ${side} px`),
    ];
    this.#tightest = uses.reduce(tighter, this.#tightest);
    if (pricing.tokenizer !== 'o200k') {
      const scale = textScale(pricing, 'greatest');
      const [context, fixed] = [
        scale.transcript * textTokens + imageTokens,
        scale.prompt * promptTokens + scale.perRequest,
      ];
      const atWorst = use(context, fixed, limits.tokens, 'tokens', 'its context window', 'may need up to');
      this.#doubtful = tighter(this.#doubtful, atWorst);
    }
    return Math.max(...uses.map(({ share }) => share));
  }

  /** Throws if a request so far cannot fit, and warns once if one may not. */
  enforce(): void {
    if (this.#tightest) throw new InputError(this.#explain(this.#tightest));
    this.warn();
  }

  /** Says once what `enforce` would stop at, or else what may not fit. */
  warn(): void {
    const use = this.#tightest ?? this.#doubtful;
    if (use === undefined || this.#hasWarned) return;
    this.#hasWarned = true;
    const lead = this.#tightest ? 'A live run would stop before its first call:' : "By the model's own tokenizer,";
    this.emit({ type: 'warning', message: `${lead} ${this.#explain(use)}` });
  }

  /** The size that it advises fits by the model's own tokenizer too. */
  #explain({ description, fittingChars }: Use): string {
    return `${description} ${advise(Math.min(fittingChars, this.#doubtful?.fittingChars ?? Infinity))}`;
  }
}

function tighter(known: Use | undefined, use: Use): Use | undefined {
  return use.share > 1 && use.fittingChars < (known?.fittingChars ?? Infinity) ? use : known;
}

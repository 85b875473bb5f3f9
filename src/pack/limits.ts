import { sumBy } from '../base/numbers.js';
import type { Size } from '../core/client.js';
import type { Model, RequestLimits } from '../core/model.js';
import { requestLimits } from '../models/listing.js';
import type { JsonObject } from '../transcripts/json.js';
import { type Api, blocksIn, sizeOf } from './api.js';
import type { Drawing } from './draw.js';

/** Room for the cache marks that are added last. */
const MARK_BYTES = 200;
/** New pages leave room for the requests that follow, or the next one would have to take them out again. */
const SHARE_FOR_NEW_PAGES = 0.9;

/** The size of a request as it grows, against what its model takes. */
export class RequestLoad {
  readonly #api: Api;
  readonly #limits: RequestLimits;
  #bytes = MARK_BYTES;
  #images = 0;
  #hasLargeImage = false;

  constructor(api: Api, model: Model) {
    this.#api = api;
    // Pages only ever lower the tokens, and looking the window up would load the price data.
    this.#limits = requestLimits({ ...model, contextWindow: Infinity }, model.maxImages);
  }

  add(entries: readonly JsonObject[], bytes: number): void {
    const images = entries.flatMap(blocksIn).flatMap((block) => this.#api.imageData(block) ?? []);
    this.#bytes += bytes;
    this.#images += images.length;
    this.#hasLargeImage ||= !!this.#limits.largeImages && images.some((data) => this.#isLarge(sizeOf(data)));
  }

  /** The limit, in words, that the request would exceed with these drawings in it. */
  exceededLimit(drawings: readonly Drawing[], { isNew }: { isNew: boolean }): string | undefined {
    const { bytes = Infinity, images = Infinity, largeImages } = this.#limits;
    const pages = drawings.flatMap((drawing) => drawing.pages);
    const count = this.#images + pages.length;
    if (count > images) return `${images} images`;
    if (largeImages && count > largeImages.images && (this.#hasLargeImage || pages.some((one) => this.#isLarge(one)))) {
      return `${largeImages.images} images, when one may have a side over ${largeImages.side} px`;
    }
    const room = bytes * (isNew ? SHARE_FOR_NEW_PAGES : 1) - this.#bytes;
    return sumBy(drawings, ({ extraBytes }) => extraBytes) > room ? `${bytes} bytes` : undefined;
  }

  #isLarge(size: Size | undefined): boolean {
    return !size || Math.max(size.width, size.height) > (this.#limits.largeImages?.side ?? Infinity);
  }
}

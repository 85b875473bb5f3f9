import { once } from 'node:events';
import { errorMessage } from '../../base/errors.js';
import type { Client, Reply, Request } from '../../core/client.js';
import { imageParts } from '../../core/client.js';
import { answerText } from './answer.js';
import { createOcrEngine } from './engine.js';
import { readingOf } from './rows.js';

export interface OcrOptions {
  /** How much pages are enlarged before they are read. At 1, Tesseract is quicker but cannot read the Spleen cells. */
  scale?: 1 | 2;
}

const OUT_OF_TIME: Reply = {
  status: 'failed',
  kind: 'timeout',
  reason: 'OCR did not finish in time. Raise --timeout, or lower --chars.',
};

/** A reader that needs no key and no network: Tesseract reads the pages, and each question is answered from its cue. */
export function ocrClient({ scale = 2 }: OcrOptions = {}): Client {
  const engine = createOcrEngine(scale);

  const answer = async (request: Request): Promise<Reply> => {
    try {
      const scans = await Promise.all(imageParts(request.context).map(({ png }) => engine.scan(png)));
      return { status: 'answered', text: answerText(request, readingOf(scans)) };
    } catch (error) {
      return { status: 'failed', kind: 'rejected', reason: `OCR could not read a page: ${errorMessage(error)}` };
    }
  };

  return {
    name: 'ocr',
    async ask(request: Request, signal: AbortSignal): Promise<Reply> {
      if (signal.aborted) return OUT_OF_TIME;
      // A page goes on being read after the deadline, so that another attempt finds it done.
      const done = new AbortController();
      const aborted = once(signal, 'abort', { signal: done.signal }).then(() => OUT_OF_TIME);
      return Promise.race([answer(request), aborted]).finally(() => done.abort());
    },
    close: engine.close,
  };
}

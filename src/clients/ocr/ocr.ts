import { once } from 'node:events';
import { errorMessage } from '../../base/errors.js';
import { type Client, imageParts, type Reply, type Request, type TextPart } from '../../core/client.js';
import { NOT_STATED } from '../../core/task.js';
import { afterExactCue, fuzzyCueFinder } from './cue.js';
import { createOcrEngine } from './engine.js';
import { joinScans, type Reading } from './rows.js';
import { exactValue, nextLine, readValue } from './value.js';

const OUT_OF_TIME: Reply = {
  status: 'failed',
  kind: 'timeout',
  reason: 'OCR did not finish in time. Raise --timeout, or lower --chars.',
};

/** A reader that needs no key and no network: Tesseract reads the pages, and each question is answered from its cue. */
export function ocrClient(): Client {
  const engine = createOcrEngine();

  const answer = async (request: Request): Promise<Reply> => {
    try {
      const scans = await Promise.all(imageParts(request.context).map(({ png }) => engine.scan(png)));
      return { status: 'answered', text: answerText(request, joinScans(scans)) };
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

/** The reply to a request whose pages read as `pages`: a bare value, or for several questions a JSON object. */
export function answerText({ context, questions }: Request, pages: Reading): string {
  const textOf = (label: TextPart['label']): string =>
    context.flatMap((part) => (part.type === 'text' && part.label === label ? [part.text] : [])).join('\n');
  const text = textOf(undefined);
  const entries = [...new Set(textOf('factsheet').split('\n'))];
  const afterFuzzyCue = fuzzyCueFinder(pages.text);

  const valueAfter = (cue: string): string => {
    const inText = afterExactCue(text, cue);
    const wantsLine = cue.endsWith('\n');
    if (inText !== undefined) return wantsLine ? nextLine(text, inText) : exactValue(text, inText);
    const onPage = afterFuzzyCue(cue);
    if (onPage === undefined) return '';
    if (!wantsLine) return readValue(pages, onPage, cue, entries);
    // Tesseract cannot read the mark of a line feed, so it cannot tell where a reflowed line ends.
    return pages.reflowed ? 'UNREADABLE' : nextLine(pages.text, onPage);
  };

  const answers = questions.map(({ id, cue }): [string, string] => [
    id,
    (cue?.trim() && valueAfter(cue)) || NOT_STATED,
  ]);
  const [only] = answers;
  return only !== undefined && answers.length === 1 ? only[1] : JSON.stringify(Object.fromEntries(answers));
}

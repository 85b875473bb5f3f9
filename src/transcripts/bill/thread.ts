import { onlyLooks } from '../../calls/looks.js';
import { RereadFinder } from '../../calls/rereads.js';
import { asString, embeddedObject } from '../json.js';
import type { LoggedBlock, LoggedMessage } from '../message.js';
import { visitText } from '../skips.js';
import type { LoggedRequest } from '../usage.js';
import type { Sampler } from './sample.js';

type SinceRequest = Pick<LoggedRequest, 'followsCompaction' | 'keptReplies' | 'followsTrim' | 'added'>;

/** No compaction keeps more messages than this, and the ids of a whole log would take tens of megabytes. */
const MOST_KEPT = 2000;

export function nothingSince(): SinceRequest {
  return { followsCompaction: false, followsTrim: false, added: { chars: 0, toolResults: 0, toolChars: 0 } };
}

/** Measures what joins one thread between its requests, and marks those that only reread. It keeps no text. */
export class Thread {
  since: SinceRequest = nothingSince();
  readonly #rereads = new RereadFinder();
  #request: LoggedRequest | undefined;
  #calls: { tool: string; args: unknown }[] = [];
  #requests = 0;
  /** The latest messages, each with the number of requests before it. */
  readonly #latest: { id: unknown; requests: number }[] = [];

  constructor(readonly sampler: Sampler) {}

  /** `isRequest` if the message is the reply to a new request of this thread. */
  addMessage({ id, blocks, isSummary, keptFrom, isTrim }: LoggedMessage, isRequest: boolean): void {
    if (id !== undefined) this.#latest.push({ id, requests: this.#requests });
    if (this.#latest.length > 2 * MOST_KEPT) this.#latest.splice(0, MOST_KEPT);
    if (isSummary) {
      const keptReplies =
        this.#requests - (this.#latest.find((one) => one.id === keptFrom)?.requests ?? this.#requests);
      this.since = { ...nothingSince(), followsCompaction: true, keptReplies };
    } else if (isRequest) {
      this.since = nothingSince();
      this.#requests++;
    }
    if (isTrim) this.since.followsTrim = true;
    for (const block of blocks) this.#addBlock(block);
  }

  /** Ends the latest reply. The calls and results that follow belong to `request`. */
  startReply(request?: LoggedRequest): void {
    // Parsing a shell command is slow, so it comes last.
    const isReread =
      this.#rereads.endRequest() &&
      this.#calls.length > 0 &&
      this.#calls.every(({ tool, args }) => onlyLooks(tool, args));
    if (this.#request) this.#request.isReread = isReread;
    this.#request = request;
    this.#calls = [];
  }

  #addBlock(block: LoggedBlock): void {
    const { role } = block;
    const { added } = this.since;
    let { content } = block;
    if (role === 'toolCall') {
      if (typeof content === 'string') content = embeddedObject(content) ?? content;
      this.#calls.push({ tool: asString(block.name), args: content });
    }
    if (role === 'toolResult') added.toolResults++;
    let isFirst = true;
    visitText(content, (text) => {
      added.chars += text.length;
      if (role === 'toolCall' || role === 'toolResult') added.toolChars += text.length;
      if (role === 'toolCall') this.#rereads.addCall(text);
      if (role === 'toolResult') this.#rereads.addResult(text);
      this.sampler.add(text, isFirst ? role : 'plain');
      isFirst = false;
    });
  }
}

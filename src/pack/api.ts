import { imageMeta } from 'image-meta';
import type { Size } from '../core/client.js';
import { asObject, asObjects, type JsonObject } from '../transcripts/json.js';

/** A block of a message, or an item, by what packing may do with it. */
export type BlockKind =
  | { is: 'call'; id: unknown; tool: unknown }
  /** `attachments` are its images and documents, which no page can hold. */
  | { is: 'result'; id: unknown; attachments: JsonObject[] }
  | { is: 'user'; block: JsonObject }
  /** The assistant's words, or its thinking. */
  | { is: 'reply' }
  /** It means more than its text, like a server tool's call. */
  | { is: 'opaque' };

/** How one API writes a conversation. An entry is one of its messages or items. */
export interface Api {
  name: 'messages' | 'responses';
  /** The field of the body that lists the entries. */
  field: string;
  /** Why a body with that field has to go as it is. */
  obstacle(body: JsonObject, entries: readonly JsonObject[]): string | undefined;
  /** Whether the model wrote it. */
  isReply(entry: JsonObject): boolean;
  /** Whether it holds the server's summary of all before it. */
  isCompaction(entry: JsonObject): boolean;
  contents(entry: JsonObject): BlockKind[];
  /** For an image, its base64, which is empty if it is held elsewhere. */
  imageData(block: JsonObject): string | undefined;
  text(text: string): JsonObject;
  image(base64: string, detail?: string): JsonObject;
  /** What goes before the user's message that holds the pages. */
  leadIn(): JsonObject[];
  cache: {
    /** The field of a block that marks it. */
    field: string;
    /** How many blocks a mark looks back for what an earlier request cached. */
    lookback: number;
    /** How many marks the entries may hold, and the mark that the provider puts at their end, if any. */
    budget(body: JsonObject): { marks: number; atEnd?: unknown };
    /** A mark that may stand before `next`, the one that follows it. Nothing if this request takes none. */
    mark(request: { body: JsonObject; next: unknown; hasMarks: boolean; isExplicit: boolean }): JsonObject | undefined;
  };
}

const HEADER_CHARS = 256 * 1024;

export const ON_THE_SERVER = 'The conversation is kept on the server.';

/** An entry or block, and all the blocks inside it, in order. A call's arguments are not looked into. */
export function blocksIn(outer: JsonObject): JsonObject[] {
  const inner = asObjects(outer.content ?? outer.output ?? asObject(outer.source).content);
  return [...inner.flatMap(blocksIn), outer];
}

/** Nothing for an image that is held elsewhere, or whose size is not near its start. */
export function sizeOf(base64: string): Size | undefined {
  try {
    return imageMeta(Buffer.from(base64.slice(0, HEADER_CHARS), 'base64'));
  } catch {
    return undefined;
  }
}

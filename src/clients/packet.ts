import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../base/decode.js';
import { errorMessage, InputError } from '../base/errors.js';
import { readUserFile } from '../base/files.js';
import { cleanText } from '../base/text.js';
import type { Collected, DeferredClient, Failure, Reply, Request, Submission, Ticket } from '../core/client.js';
import { failure } from './failure.js';
import { PROMPT_FILE, writeRequest } from './request-files.js';
import { withoutThinking } from './sanitize.js';

// Windows hides extensions, so someone who types "answer.txt" there often gets answer.txt.txt.
const ANSWER_FILE = /^answer(?:\.txt){1,2}$/i;
const WORD_PROCESSOR_FILE = /^answer(?:\.txt)?\.(?:rtf|docx?|odt|pages)$/i;
const MAX_ANSWER_MEGABYTES = 4;

export interface PacketOptions {
  /** The packet's folder. */
  packet?: string;
}

/** One folder per request, for a reader who saves an answer.txt in each. */
export function packetClient({ packet: directory }: PacketOptions): DeferredClient {
  if (directory === undefined) throw new InputError('The packet client needs a folder. Add --packet DIR.');
  return {
    name: 'packet',
    polls: false,
    limits: { requests: Infinity, bytes: Infinity },
    bytesOf: (): number => 0,
    async submit({ tag }: Submission, requests: readonly Request[]): Promise<Ticket | Failure> {
      try {
        // In the order of the opaque names, or the folders' dates would give away the arms.
        for (const request of requests.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
          writeRequest(join(directory, request.id), request);
        }
        return { status: 'submitted', ticket: tag };
      } catch (error) {
        return failure('fatal', `The packet cannot be written (${errorMessage(error)}). Check --packet.`);
      }
    },
    async find({ tag, requestIds }: Submission): Promise<Ticket | null> {
      const isWritten = requestIds.every((id) => existsSync(join(directory, id, PROMPT_FILE)));
      return isWritten ? { status: 'submitted', ticket: tag } : null;
    },
    async collect(_ticket: string, requestIds: readonly string[]): Promise<Collected> {
      const replies = new Map<string, Reply>();
      for (const id of requestIds) {
        const reply = readReply(join(directory, id));
        if (reply) replies.set(id, reply);
      }
      return { status: 'collected', replies, closed: replies.size === requestIds.length };
    },
  };
}

/** Undefined while the request is waiting for its answer. */
function readReply(folder: string): Reply | undefined {
  try {
    const names = existsSync(folder) ? readdirSync(folder).sort() : [];
    const text = readAnswer(names, folder);
    if (text !== undefined) return withoutThinking({ status: 'answered', text });
    return names.includes(PROMPT_FILE)
      ? undefined
      : failure('transient', `${folder} was deleted or moved, so its request is written again.`);
  } catch (error) {
    return failure('fatal', `${errorMessage(error)} Save the answer as plain text, in ${join(folder, 'answer.txt')}.`);
  }
}

function readAnswer(names: readonly string[], folder: string): string | undefined {
  for (const name of names.filter((each) => ANSWER_FILE.test(each))) {
    const path = join(folder, name);
    const text = cleanText(decodeText(readUserFile(path, 'answer', MAX_ANSWER_MEGABYTES), path)).trim();
    if (text.startsWith('{\\rtf')) throw new InputError(`${path} is rich text.`);
    if (text !== '') return text;
  }
  const document = names.find((name) => WORD_PROCESSOR_FILE.test(name));
  if (document) throw new InputError(`${join(folder, document)} is a word processor's file.`);
  return undefined;
}

import { asList, asObject, asObjects, asString, type JsonObject } from '../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../message.js';
import { nameSet, type Skips } from '../skips.js';
import { callBlock, readBlocks, resultBlock } from './blocks.js';
import { messagesIn, readChatMessage, readRequests } from './chat.js';

/** Parts for the screen, which the model never gets. */
const SCREEN_PART = /^(?:step-start|source|source-url|source-document|tool-approval-(?:request|response)|data-.+)$/;
const OUTPUT_TYPES = nameSet('text json error-text error-json content execution-denied');

/** Vercel's AI SDK: model messages, which have `content`, and UI messages, which have `parts`. */
export const aiSdk: Format = {
  name: 'ai-sdk',
  recognises: (record: JsonObject): boolean =>
    messagesIn(record).some(
      ({ content, parts }) =>
        asObjects(parts ?? content).some(isToolPart) ||
        (content === undefined && asObjects(parts).some(({ type }) => type === 'text')),
    ),
  read: (records: readonly JsonObject[], skips: Skips): LoggedSession => ({
    history: readRequests(records, skips, (message) => readMessage(message, skips)),
  }),
};

function isToolPart({ type, toolCallId }: JsonObject): boolean {
  return type === 'tool-invocation' || (toolCallId !== undefined && /^(?:tool-|dynamic-tool$)/.test(asString(type)));
}

function readMessage(message: JsonObject, skips: Skips): LoggedMessage[] {
  const { role, content, parts } = message;
  if (role === 'tool') return [{ blocks: readBlocks(content, 'user', skips, readPart) }];
  // A UI message of version 4 repeats its parts in other fields.
  return readChatMessage(parts === undefined ? message : { role, content: parts }, skips, readPart);
}

function readPart(part: JsonObject): LoggedBlock[] | undefined {
  const type = asString(part.type);
  if (SCREEN_PART.test(type)) return [];
  if (!isToolPart(part)) return undefined;
  // Version 4 says `args` and `result`, and later ones `input` and `output`.
  const {
    toolCallId: id,
    toolName,
    input,
    args,
    output,
    result,
    errorText,
    isError,
  } = asObject(part.toolInvocation ?? part);
  if (type === 'tool-result') {
    return [output === undefined ? resultBlock(id, result, isError === true) : readOutput(id, output)];
  }
  const call = callBlock(id, toolName ?? type.slice('tool-'.length), input ?? args);
  const answer = errorText ?? output ?? result;
  return answer === undefined ? [call] : [call, resultBlock(id, answer, errorText !== undefined)];
}

function readOutput(id: unknown, output: unknown): LoggedBlock {
  const { type, value, reason } = asObject(output);
  if (!OUTPUT_TYPES.has(type)) return resultBlock(id, output, false);
  const content = type === 'content' ? asList(value).map(withoutMedia) : (value ?? reason);
  return resultBlock(id, content, type === 'execution-denied' || asString(type).startsWith('error'));
}

function withoutMedia(part: unknown): unknown {
  const { data, mediaType } = asObject(part);
  if (data === undefined) return part;
  return { type: asString(mediaType).startsWith('image/') ? 'image' : 'file' };
}

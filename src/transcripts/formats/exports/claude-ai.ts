import { asList, asObject, asObjects, type JsonObject } from '../../json.js';
import { activeBranch, type Format, type LoggedBlock, type LoggedMessage } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { callBlock, resultBlock } from '../blocks.js';
import { chatExport, fileLabel } from './conversations.js';

const NO_PARENT = '00000000-0000-4000-8000-000000000000';
const BOOKKEEPING = nameSet('token_budget flag');

export const claudeAi: Format = chatExport({
  name: 'claude-ai',
  isConversation: (record) => Array.isArray(record.chat_messages),
  readConversation: (conversation, skips) => shownBranch(conversation).flatMap((each) => readMessage(each, skips)),
});

/** Each edit and each retry starts a branch. Older exports do not link their messages, and are read in order. */
function shownBranch({ chat_messages: stored, current_leaf_message_uuid: leaf }: JsonObject): JsonObject[] {
  const messages = asObjects(stored).map(
    ({ parent_message_uuid: parent, ...message }): JsonObject => ({
      ...message,
      parent: parent === NO_PARENT ? null : (parent ?? undefined),
    }),
  );
  const end = messages.findIndex(({ uuid }) => uuid !== undefined && uuid === leaf);
  return activeBranch(end < 0 ? messages : messages.slice(0, end + 1), 'uuid', 'parent');
}

function readMessage(message: JsonObject, skips: Skips): LoggedMessage[] {
  const { sender, text } = message;
  if (sender !== 'human' && sender !== 'assistant') {
    skips.record(sender);
    return [];
  }
  const from = sender === 'human' ? 'user' : sender;
  // An upload can be in both lists, and only the second has its text.
  const files = new Map(
    [message.files, message.attachments].flatMap(asObjects).map((file, index) => [file.file_name || index, file]),
  );
  const uploads = [...files.values()].map(
    (file): LoggedBlock => ({ role: from, content: [fileLabel(file.file_name), file.extracted_content] }),
  );
  // `text` repeats the words of `content`, which the oldest messages lack.
  const blocks = asObjects(message.content).flatMap((block) => readBlock(block, from));
  return [{ from, blocks: [...uploads, ...(blocks.length > 0 ? blocks : [{ role: from, content: text } as const])] }];
}

/** The fields that are not read here are for the screen. */
function readBlock(block: JsonObject, role: 'user' | 'assistant'): LoggedBlock[] {
  const { type } = block;
  if (type === 'thinking') return [{ role: type, content: block.thinking }];
  if (type === 'tool_use') return [callBlock(block.id, block.name, block.input)];
  if (type === 'tool_result') {
    return [resultBlock(block.tool_use_id, asList(block.content).map(readOutput), block.is_error === true)];
  }
  return BOOKKEEPING.has(type) ? [] : [{ role, content: block.text ?? block }];
}

function readOutput(item: unknown): unknown {
  const { type, title, url, text, file_path: path } = asObject(item);
  if (type === 'knowledge') return [title, url, text];
  return type === 'local_resource' ? fileLabel(path) : item;
}

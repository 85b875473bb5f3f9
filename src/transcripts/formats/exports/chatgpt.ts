import { isObject } from '../../../base/json.js';
import { asList, asNumber, asObject, asObjects, asString, type JsonObject } from '../../json.js';
import type { Format, LoggedBlock, LoggedMessage } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { callBlock, resultBlock } from '../blocks.js';
import { chatExport, fileLabel } from './conversations.js';

/** Custom instructions and memory are part of the system prompt, and a recap only says how long the model thought. */
const LEFT_OUT = nameSet('user_editable_context model_editable_context reasoning_recap');

/** Marks that the page turns into links. No font has their private-use characters. */
const CITATION = /\uE200\w*cite\uE202[^\uE200\uE201]*\uE201/g;

export const chatgpt: Format = chatExport({
  name: 'chatgpt',
  isConversation: ({ mapping }) =>
    isObject(mapping) && Object.values(mapping).some((node) => isObject(asObject(asObject(node).message).author)),
  readConversation(conversation: JsonObject, skips: Skips): LoggedMessage[] {
    const messages: LoggedMessage[] = [];
    for (const message of shownBranch(conversation).flatMap((each) => readMessage(each, skips))) {
      const last = messages.at(-1);
      // A reply's thoughts, words and calls are a node each.
      if (message.from === 'assistant' && last?.from === 'assistant') last.blocks.push(...message.blocks);
      else messages.push(message);
    }
    return messages;
  },
});

/** Each edit and each retry starts a branch. The page shows the one that ends at `current_node`, or else the newest. */
function shownBranch({ mapping, current_node: current }: JsonObject): JsonObject[] {
  const nodes = new Map<unknown, JsonObject>(
    Object.entries(asObject(mapping)).map(([id, node]) => [id, asObject(node)]),
  );
  const timeOf = ({ message }: JsonObject): number => asNumber(asObject(message).create_time);
  const branch = new Set<JsonObject>();
  let node = nodes.get(current) ?? [...nodes.values()].sort((a, b) => timeOf(a) - timeOf(b)).at(-1);
  for (; node && !branch.has(node); node = nodes.get(node.parent)) branch.add(node);
  return asObjects([...branch].reverse().map(({ message }) => message));
}

function readMessage({ author, recipient, ...message }: JsonObject, skips: Skips): LoggedMessage[] {
  const { role } = asObject(author);
  const content = asObject(message.content);
  if (role === 'system' || LEFT_OUT.has(content.content_type)) return [];
  const metadata = asObject(message.metadata);
  const parts = readContent(content, skips);
  if (role === 'tool') {
    const isError = content.content_type === 'system_error';
    return [{ blocks: [resultBlock('', [parts, searchResults(metadata)], isError)] }];
  }
  if (role === 'user') {
    const files = asObjects(metadata.attachments).filter((file) => !asString(file.mime_type).startsWith('image/'));
    return [{ from: role, blocks: [{ role, content: [files.map(({ name }) => fileLabel(name)), parts] }] }];
  }
  if (role !== 'assistant') {
    skips.record(role);
    return [];
  }
  const block: LoggedBlock =
    (recipient ?? 'all') === 'all'
      ? { role: content.content_type === 'thoughts' ? 'thinking' : role, content: parts }
      : callBlock('', recipient, parts.length === 1 ? parts[0] : parts);
  return [{ from: role, blocks: [block] }];
}

function readContent(content: JsonObject, skips: Skips): unknown[] {
  const { parts, thoughts, title, url, text, result, summary } = content;
  if (parts !== undefined) return asList(parts).map(readPart);
  const texts = [
    title,
    url,
    text,
    result,
    summary,
    ...asObjects(thoughts).flatMap((one) => [one.summary, one.content]),
  ];
  if (texts.every((each) => each === undefined) && thoughts === undefined) {
    const { content_type: type, ...rest } = content;
    skips.part(rest, type);
  }
  return texts.filter(Boolean);
}

function readPart(part: unknown): unknown {
  if (typeof part === 'string') return part.replace(CITATION, '');
  const { content_type: type, text } = asObject(part);
  if (asString(type).endsWith('asset_pointer')) return { type: type === 'image_asset_pointer' ? 'image' : 'audio' };
  return text ?? part;
}

/** A web search leaves its content empty. */
function searchResults({ search_result_groups: groups }: JsonObject): JsonObject[] {
  return asObjects(groups).flatMap(({ entries }) =>
    asObjects(entries).map(({ title = '', url = '', snippet = '' }) => ({ title, url, snippet })),
  );
}

import { asList, asObject, asString, type JsonObject } from '../json.js';
import type { LoggedBlock } from '../message.js';
import { nameSet, type Skips } from '../skips.js';

const BLOCK_FIELDS =
  nameSet(`thinking text summary reasoning_details name input arguments intent partialJson partialArgs
  inputPartialJSON inputIncomplete content providerOptions providerMetadata`);

/** Reads the blocks that are particular to one format, and gives nothing for the others. */
export type BlockReader = (block: JsonObject) => LoggedBlock[] | undefined;

export function callBlock(id: unknown, name: unknown, input: unknown): LoggedBlock {
  return { role: 'toolCall', id, name, content: input };
}

export function resultBlock(id: unknown, output: unknown, isError: boolean): LoggedBlock {
  return { role: 'toolResult', id, content: output, isError };
}

/** The blocks in a message's content: Anthropic's, pi's, or a bare string. */
export function readBlocks(
  content: unknown,
  speaker: 'user' | 'assistant',
  skips: Skips,
  own?: BlockReader,
): LoggedBlock[] {
  const blocks: LoggedBlock[] = [];
  for (const item of asList(content)) {
    const fields = asObject(item);
    const ownBlocks = own?.(fields);
    const block = ownBlocks ? undefined : readTypedBlock(fields);
    if (block) skips.otherFields(fields, BLOCK_FIELDS);
    blocks.push(...(ownBlocks ?? [block ?? { role: speaker, content: item }]));
  }
  return blocks;
}

function readTypedBlock(block: JsonObject): LoggedBlock | undefined {
  const type = asString(block.type);
  if (type === 'thinking' || type === 'reasoning') {
    return { role: 'thinking', content: block.thinking ?? block.text ?? block.content ?? block.summary };
  }
  // Matching the suffix covers the tools that a provider runs itself, such as `server_tool_use`.
  if (type === 'toolCall' || type.endsWith('tool_use')) {
    return callBlock(block.id, block.name, block.input ?? block.arguments);
  }
  return type.endsWith('tool_result')
    ? resultBlock(block.tool_use_id, block.content, block.is_error === true)
    : undefined;
}

import type { Anthropic } from '@anthropic-ai/sdk';
import type { Part } from '../../core/client.js';
import { type Block, type Conversation, isPart, onlyText } from '../../core/conversation.js';
import { type CacheMark, toBase64 } from '../http/wire.js';

type ConversationFields = Pick<Anthropic.MessageCreateParams, 'system' | 'tools' | 'messages'>;

/** A conversation as the fields of a Messages request. */
export function messagesFields(
  { messages, tools }: Conversation,
  mark?: CacheMark<Anthropic.CacheControlEphemeral>,
): ConversationFields {
  const writePart = (part: Part): Anthropic.TextBlockParam | Anthropic.ImageBlockParam =>
    part.type === 'text'
      ? { type: 'text', text: part.text }
      : { type: 'image', source: { type: 'base64', media_type: 'image/png', data: toBase64(part) } };
  const writeUnmarked = (block: Block): Anthropic.ContentBlockParam => {
    if (isPart(block)) return writePart(block);
    if (block.type === 'toolCall') return { type: 'tool_use', id: block.id, name: block.name, input: block.input };
    const content = onlyText(block.content) ?? block.content.map(writePart);
    return { type: 'tool_result', tool_use_id: block.id, content, is_error: block.isError || undefined };
  };
  const writeBlock = (block: Block): Anthropic.ContentBlockParam =>
    Object.assign(writeUnmarked(block), { cache_control: block === mark?.block ? mark.value : undefined });
  const system = messages.flatMap(({ role, blocks }) => (role === 'system' ? blocks.map(writeBlock) : []));
  const declared = tools.map(({ schema, ...tool }) => ({
    ...tool,
    input_schema: schema as Anthropic.Tool.InputSchema,
  }));
  return {
    ...(system.length > 0 && { system: system as Anthropic.TextBlockParam[] }),
    ...(tools.length > 0 && { tools: declared }),
    messages: messages.flatMap(({ role, blocks }) =>
      role === 'system' ? [] : { role, content: blocks.map(writeBlock) },
    ),
  };
}

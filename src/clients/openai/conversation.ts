import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsBase,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type {
  ResponseCreateParamsBase,
  ResponseInputContent,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import { type ImagePart, imageParts, type Part } from '../../core/client.js';
import { type Block, type Conversation, isPart, type Message, onlyText } from '../../core/conversation.js';
import { type CacheMark, toBase64 } from '../http/wire.js';

interface Style {
  /** For an image that states none of its own. */
  detail?: string;
  mark?: CacheMark<unknown>;
}

/** A breakpoint goes on a part of the input, which neither instructions nor the model's own output are. */
export function takesBreakpoint({ role }: Message): boolean {
  return role === 'user';
}

/** The parts of a tool's result, with the breakpoint on the last. */
function marked<Written extends object>(parts: Written[], breakpoint: unknown): Written[] {
  return parts.map((part, index) =>
    index === parts.length - 1 ? { ...part, prompt_cache_breakpoint: breakpoint } : part,
  );
}

function dataUrl(image: ImagePart): string {
  return `data:image/png;base64,${toBase64(image)}`;
}

/** The blocks in order, with each run of parts as one list. */
function groupParts(blocks: readonly Block[]): (Part[] | Exclude<Block, Part>)[] {
  const groups: ReturnType<typeof groupParts> = [];
  for (const block of blocks) {
    const last = groups.at(-1);
    if (isPart(block) && Array.isArray(last)) last.push(block);
    else groups.push(isPart(block) ? [block] : block);
  }
  return groups;
}

/** A conversation as the fields of a Responses request. */
export function responsesFields(
  { messages, tools }: Conversation,
  { detail = 'auto', mark }: Style = {},
): Pick<ResponseCreateParamsBase, 'instructions' | 'tools' | 'input'> {
  const writePart = (part: Part): ResponseInputContent =>
    ({
      ...(part.type === 'text'
        ? { type: 'input_text', text: part.text }
        : { type: 'input_image', image_url: dataUrl(part), detail: part.detail ?? detail }),
      prompt_cache_breakpoint: part === mark?.block ? mark.value : undefined,
    }) as ResponseInputContent;
  const writeMessage = ({ role, blocks }: Message): ResponseInputItem[] =>
    groupParts(blocks).map((group) => {
      if (Array.isArray(group)) {
        // The API takes no `input_text` from the assistant.
        const content = (role === 'assistant' && onlyText(group)) || group.map(writePart);
        return { role: role === 'system' ? 'developer' : role, content };
      }
      return group.type === 'toolCall'
        ? { type: 'function_call', call_id: group.id, name: group.name, arguments: JSON.stringify(group.input) }
        : {
            type: 'function_call_output',
            call_id: group.id,
            output:
              group === mark?.block && mark.value
                ? marked(group.content.map(writePart), mark.value)
                : (onlyText(group.content) ?? group.content.map(writePart)),
          };
    });
  const [first] = messages;
  const instructions = first?.role === 'system' ? onlyText(first.blocks.filter(isPart)) : undefined;
  return {
    instructions,
    ...(tools.length > 0 && {
      tools: tools.map(({ schema, ...tool }) => ({ type: 'function', ...tool, parameters: schema, strict: false })),
    }),
    input: messages.slice(instructions === undefined ? 0 : 1).flatMap(writeMessage),
  };
}

/** A conversation as the fields of a Chat Completions request. */
export function chatFields(
  { messages, tools }: Conversation,
  { detail, mark }: Style,
): Pick<ChatCompletionCreateParamsBase, 'tools' | 'messages'> {
  const writePart = (part: Part): ChatCompletionContentPart =>
    ({
      ...(part.type === 'text'
        ? { type: 'text', text: part.text }
        : { type: 'image_url', image_url: { url: dataUrl(part), detail: part.detail ?? detail } }),
      prompt_cache_breakpoint: part === mark?.block ? mark.value : undefined,
    }) as ChatCompletionContentPart;
  const textOf = (parts: readonly Part[]): string => onlyText(parts.filter(({ type }) => type === 'text')) ?? '';
  const fromUser = (parts: readonly Part[]): ChatCompletionMessageParam[] =>
    parts.length === 0 ? [] : [{ role: 'user', content: parts.map(writePart) }];

  // Only the user can send an image here, so any other message's images follow it in one of the user's.
  function writeMessage({ role, blocks }: Message): ChatCompletionMessageParam[] {
    const parts = blocks.filter(isPart);
    if (role === 'user') {
      const results = blocks.filter((block) => block.type === 'toolResult');
      return [
        ...results.map((result) => {
          const text = textOf(result.content);
          const isMarked = result === mark?.block && mark.value;
          const content = isMarked ? marked([{ type: 'text' as const, text }], mark.value) : text;
          return { role: 'tool' as const, tool_call_id: result.id, content };
        }),
        ...fromUser([...imageParts(results.flatMap(({ content }) => content)), ...parts]),
      ];
    }
    const calls = blocks
      .filter((block) => block.type === 'toolCall')
      .map(({ id, name, input }) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }));
    const own = { role, content: textOf(parts) || null, ...(calls.length > 0 && { tool_calls: calls }) };
    return [own as ChatCompletionMessageParam, ...fromUser(imageParts(parts))];
  }
  return {
    ...(tools.length > 0 && {
      tools: tools.map(({ schema, ...tool }) => ({ type: 'function', function: { ...tool, parameters: schema } })),
    }),
    messages: messages.flatMap(writeMessage),
  };
}

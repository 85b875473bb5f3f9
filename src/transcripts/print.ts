import { isObject } from '../base/json.js';
import { cleanText } from '../base/text.js';
import type { Turn } from '../core/transcript.js';
import { printValue, sliceFrom } from './arguments.js';
import { asObject, asString, embeddedObject, type JsonObject } from './json.js';
import type { LoggedBlock } from './message.js';
import { nameSet, type Skips } from './skips.js';

const PLACEHOLDERS = new Map<unknown, string>([
  ['image', '[image]'],
  ['image_url', '[image]'],
  ['input_image', '[image]'],
  ['computer_screenshot', '[image]'],
  ['document', '[document]'],
  ['file', '[file]'],
  ['input_file', '[file]'],
  ['video', '[video]'],
  ['audio', '[audio]'],
  ['input_audio', '[audio]'],
]);

const PART_FIELDS = nameSet(`text refusal content citations annotations logprobs reasoning_details internal metadata
  providerOptions providerMetadata`);

/** A block as text. Call ids are still the log's own. */
export function printBlock(block: LoggedBlock, skips: Skips): Turn {
  const { role, content } = block;
  if (role !== 'toolCall' && role !== 'toolResult') return { role, text: contentText(content, skips) };
  const callId = printValue(block.id);
  if (role === 'toolResult') return { role, text: outputText(content, skips), callId, isError: block.isError };
  const input = typeof content === 'string' ? (embeddedObject(content) ?? content) : content;
  const text = printValue(input);
  return { role, text, tool: cleanText(asString(block.name)) || 'tool', callId, input: sliceFrom(text, input) };
}

/** The text of a string, a content part or a list of parts, in any provider's spelling. */
function contentText(content: unknown, skips: Skips): string {
  if (Array.isArray(content)) return joinLines(content.map((part) => contentText(part, skips)));
  return isObject(content) ? partText(content, skips) : printValue(content);
}

function partText(part: JsonObject, skips: Skips): string {
  const text = part.text ?? part.refusal;
  const placeholder = typeof text === 'string' ? undefined : mediaPlaceholder(part);
  if (placeholder !== undefined) {
    const source = asObject(part.source);
    if (source.type === 'text' || source.type === 'content') skips.part(source, part.type);
    return placeholder;
  }
  if (typeof text !== 'string' && part.content === undefined) skips.part(part);
  else skips.otherFields(part, PART_FIELDS);
  return typeof text === 'string' ? text : contentText(part.content, skips);
}

/** What stands for a part that is an image or a file. */
export function mediaPlaceholder(part: JsonObject): string | undefined {
  const media = part.inlineData ?? part.fileData;
  if (asString(asObject(media).mimeType ?? part.mime).startsWith('image/')) return '[image]';
  return media === undefined ? PLACEHOLDERS.get(part.type) : '[file]';
}

/** A tool's output as text: content parts give their text, and any other JSON is printed whole. */
function outputText(output: unknown, skips: Skips): string {
  if (Array.isArray(output)) return joinLines(output.map((item) => outputText(item, skips)));
  if (!isObject(output)) return printValue(output);
  const isPart = PLACEHOLDERS.has(output.type) || (typeof output.type === 'string' && typeof output.text === 'string');
  if (isPart) return partText(output, skips);
  return printValue(Object.fromEntries(Object.entries(output).filter(([key]) => !key.startsWith('encrypted_'))));
}

function joinLines(texts: readonly string[]): string {
  return texts.filter(Boolean).join('\n');
}

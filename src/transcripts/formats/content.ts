import { isObject } from '../../base/json.js';
import type { Turn } from '../../core/transcript.js';
import { asObject, asString, embeddedObject, type JsonObject } from '../json.js';
import { type LoggedUsage, type Meter, usageBesideCache } from '../usage.js';

const PLACEHOLDERS = new Map<unknown, string>([
  ['image', '[image]'],
  ['image_url', '[image]'],
  ['input_image', '[image]'],
  ['computer_screenshot', '[image]'],
  ['document', '[document]'],
  ['file', '[file]'],
  ['input_file', '[file]'],
  ['audio', '[audio]'],
  ['input_audio', '[audio]'],
]);

/** The text of a string, a content part or a list of parts, in any provider's spelling. */
export function contentText(content: unknown): string {
  if (Array.isArray(content)) return content.map(contentText).filter(Boolean).join('\n');
  return isObject(content) ? partText(content) : printValue(content);
}

function partText(part: JsonObject): string {
  const text = part.text ?? part.refusal;
  if (typeof text === 'string') return text;
  const media = part.inlineData ?? part.fileData;
  const mime = asString(asObject(media).mimeType ?? part.mime);
  if (mime.startsWith('image/')) return '[image]';
  if (media !== undefined) return '[file]';
  return PLACEHOLDERS.get(part.type) ?? (part.content === undefined ? '' : contentText(part.content));
}

/** A tool's output as text: content parts give their text, and any other JSON is printed whole. */
export function outputText(output: unknown): string {
  if (Array.isArray(output)) return output.map(outputText).filter(Boolean).join('\n');
  if (!isObject(output)) return printValue(output);
  const isPart = PLACEHOLDERS.has(output.type) || (typeof output.type === 'string' && typeof output.text === 'string');
  if (isPart) return partText(output);
  return printValue(Object.fromEntries(Object.entries(output).filter(([key]) => !key.startsWith('encrypted_'))));
}

export function callTurn(id: unknown, name: unknown, input: unknown): Turn {
  const text = printValue(typeof input === 'string' ? (embeddedObject(input) ?? input) : input);
  return { role: 'toolCall', text, tool: asString(name) || 'tool', callId: asId(id) };
}

export function resultTurn(id: unknown, output: unknown, isError: boolean): Turn {
  return { role: 'toolResult', text: outputText(output), callId: asId(id), isError };
}

function asId(id: unknown): string {
  return typeof id === 'number' ? String(id) : asString(id);
}

/** The turns in a message's content: Anthropic's blocks, pi's, or a bare string. */
export function blockTurns(content: unknown, speaker: 'user' | 'assistant'): Turn[] {
  return (Array.isArray(content) ? content : [content]).map((block: unknown): Turn => {
    const fields = asObject(block);
    const type = asString(fields.type);
    if (type === 'thinking' || type === 'reasoning') {
      return { role: 'thinking', text: contentText(fields.thinking ?? fields.text) };
    }
    // Matching the suffix covers the tools that a provider runs itself, such as `server_tool_use`.
    if (type === 'toolCall' || type.endsWith('tool_use')) {
      return callTurn(fields.id, fields.name, fields.input ?? fields.arguments);
    }
    if (type.endsWith('tool_result')) return resultTurn(fields.tool_use_id, fields.content, fields.is_error === true);
    return { role: speaker, text: contentText(block) };
  });
}

/** Measures a message's content, as `blockTurns` would read it. */
export function meterBlocks(content: unknown, meter: Meter): void {
  for (const block of Array.isArray(content) ? content : [content]) {
    const fields = asObject(block);
    const type = asString(fields.type);
    if (type === 'toolCall' || type.endsWith('tool_use')) meter.toolCall(fields.input ?? fields.arguments);
    else if (type.endsWith('tool_result')) meter.toolResult(fields.content);
    else meter.text(block);
  }
}

export function anthropicUsage(usage: JsonObject): LoggedUsage {
  return usageBesideCache({
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWrite1h: asObject(usage.cache_creation).ephemeral_1h_input_tokens,
    output: usage.output_tokens,
  });
}

// Indenting without end would let a small, deep value print as a huge one.
const MAX_INDENT = 8;

/** A JSON value as readable lines. Strings stand as they are, since escaping would turn code into one long line. */
export function printValue(value: unknown): string {
  if (value === undefined || value === null) return '';
  const lines: string[] = [];
  print(value, '', 0, lines);
  return lines.join('\n');
}

function print(value: unknown, label: string, depth: number, lines: string[]): void {
  const margin = '  '.repeat(Math.min(Math.max(depth - 1, 0), MAX_INDENT));
  const inline = inlineForm(value);
  if (inline !== undefined) {
    lines.push(label === '' ? inline : `${margin}${label}${inline.includes('\n') ? '\n' : ' '}${inline}`);
    return;
  }
  if (label !== '') lines.push(margin + label);
  for (const [key, item] of Object.entries(value as object)) {
    print(item, Array.isArray(value) ? '-' : `${key}:`, depth + 1, lines);
  }
}

function inlineForm(value: unknown): string | undefined {
  if (isObject(value)) return undefined;
  if (!Array.isArray(value)) return String(value);
  return value.some((item) => typeof item === 'object' && item !== null) ? undefined : `[${value.join(', ')}]`;
}

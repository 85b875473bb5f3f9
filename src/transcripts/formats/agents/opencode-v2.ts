import { asObject, asObjects, asString, type JsonObject } from '../../json.js';
import { nameSet } from '../../skips.js';

const DIALOGUE = nameSet('user assistant synthetic skill shell compaction');
const SETTINGS = nameSet('system idle agent-switched model-switched location-switched');

export function isV2Message({ type, time }: JsonObject): boolean {
  return (DIALOGUE.has(type) || SETTINGS.has(type)) && asObject(time).created !== undefined;
}

/** A message of OpenCode 2 in the form of OpenCode 1, which has `info` and `parts`. Nothing for a change of settings. */
export function fromV2(message: JsonObject): JsonObject[] {
  const { id, type, time, tokens, cost, status } = message;
  if (SETTINGS.has(type) || (type === 'compaction' && status === 'running')) return [];
  const role = type === 'assistant' || type === 'compaction' ? 'assistant' : 'user';
  const error = status === 'failed' || undefined;
  const info = {
    id,
    role,
    time,
    tokens,
    cost,
    error,
    modelID: asObject(message.model).id,
    summary: type === 'compaction',
  };
  return [{ info, parts: partsOf(message) }];
}

function textPart(text: unknown): JsonObject {
  return { type: 'text', text: asString(text) };
}

function partsOf(message: JsonObject): JsonObject[] {
  const { type, text, output } = message;
  if (type === 'assistant') return asObjects(message.content).map(readContent);
  if (type === 'compaction') return [message.summary, message.recent].map(textPart);
  if (type === 'shell')
    return [textPart(`$ ${asString(message.command)}\n${asString(asObject(output).output ?? output)}`)];
  const skills = asObjects(message.skills).map((skill) => skill.text);
  return [...[...skills, text].map(textPart), ...asObjects(message.files).map(readFile)];
}

function readContent(part: JsonObject): JsonObject {
  if (part.type === 'text') return textPart(part.text);
  if (part.type !== 'tool') return part;
  const { status, input, content, error } = asObject(part.state);
  const output = [asObject(error).message, content].flat().filter((each) => each !== undefined);
  const state = { status, input, output: output.length > 0 ? output : undefined };
  return { type: 'tool', callID: part.id, tool: part.name, state };
}

/** The model gets a text file or a folder's listing as text. */
function readFile({ mime, data }: JsonObject): JsonObject {
  const isText = typeof data === 'string' && (mime === 'text/plain' || mime === 'application/x-directory');
  return isText ? textPart(Buffer.from(data, 'base64').toString()) : { type: 'file', mime };
}

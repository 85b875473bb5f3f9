import { isObject } from '../../base/json.js';
import type { Turn } from '../../core/transcript.js';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../json.js';
import type { Conversation, Format, Message, SkipRecord } from '../message.js';
import { type Meter, usageIncludingCache } from '../usage.js';
import { callTurn, contentText, outputText, resultTurn } from './content.js';

/** Notices for the screen, which the model never gets. */
const NOTICES = new Set<unknown>(['info', 'warning', 'error']);

export const gemini: Format = {
  name: 'gemini',
  recognises: (record: JsonObject): boolean => isHeader(record) || (record.type === 'gemini' && 'content' in record),
  read: (records: readonly JsonObject[], skip: SkipRecord): Conversation => ({
    history: applyChanges(records, skip).flatMap((message) => readMessage(message, skip)),
  }),
  readUsage,
};

function isHeader({ sessionId, projectHash }: JsonObject): boolean {
  return sessionId !== undefined && projectHash !== undefined;
}

/** The JSONL layout is a list of changes: a message is written again as it grows, and a rewind takes messages back. */
function applyChanges(records: readonly JsonObject[], skip: SkipRecord): JsonObject[] {
  const messages: JsonObject[] = [];
  const indexes = new Map<unknown, number>();
  const put = (message: JsonObject): void => {
    const index = indexes.get(message.id) ?? messages.length;
    if (typeof message.id === 'string') indexes.set(message.id, index);
    messages[index] = message;
  };
  for (const record of records) {
    if (isHeader(record) || isObject(record.$set)) asObjects(asObject(record.$set ?? record).messages).forEach(put);
    else if (record.$rewindTo !== undefined) {
      for (const { id } of messages.splice(indexes.get(record.$rewindTo) ?? messages.length)) indexes.delete(id);
    } else if (record.type === 'user' || record.type === 'gemini') put(record);
    else if (!NOTICES.has(record.type)) skip(record.type ?? Object.keys(record)[0]);
  }
  return messages;
}

function readMessage(message: JsonObject, skip: SkipRecord): Message[] {
  const text = contentText(message.content);
  if (message.type === 'user') return text === '' ? [] : [{ from: 'user', turns: [{ role: 'user', text }] }];
  if (message.type !== 'gemini') {
    if (!NOTICES.has(message.type)) skip(message.type);
    return [];
  }
  const calls = asObjects(message.toolCalls);
  const turns: Turn[] = [
    { role: 'thinking', text: asObjects(message.thoughts).map(thoughtText).join('\n') },
    { role: 'assistant', text },
    ...calls.map(({ id, name, args }) => callTurn(id, name, args)),
  ];
  const answered = calls.filter(({ result }) => result !== undefined && result !== null);
  return [{ from: 'assistant', turns }, ...answered.map((call) => ({ turns: [callResult(call)] }))];
}

function thoughtText({ subject, description }: JsonObject): string {
  return [subject, description].map(asString).filter(Boolean).join(': ');
}

function callResult({ id, result, status }: JsonObject): Turn {
  let isError = status === 'error';
  const texts = (Array.isArray(result) ? result : [result]).map((part: unknown) => {
    const { response } = asObject(asObject(part).functionResponse);
    if (response === undefined) return contentText(part);
    const { output, error } = asObject(response);
    isError ||= Boolean(error);
    return outputText(output === undefined && error === undefined ? response : [output, error]);
  });
  return resultTurn(id, texts, isError);
}

function readUsage(records: readonly JsonObject[], meter: Meter): void {
  meter.enter(records.find(isHeader)?.sessionId);
  // Messages that were rewound were billed too.
  const changes = records.filter((record) => record.$rewindTo === undefined);
  for (const { type, id, model, timestamp, tokens, content, thoughts, toolCalls } of applyChanges(changes, () => {})) {
    if (type === 'gemini') {
      const { input, tool, cached, output, thoughts: reasoning } = asObject(tokens);
      const usage = usageIncludingCache({
        input: asNumber(input) + asNumber(tool),
        cacheRead: cached,
        output: asNumber(output) + asNumber(reasoning),
      });
      meter.request({ id, model, time: timestamp, usage });
    } else if (type !== 'user') continue;
    meter.text([content, thoughts]);
    for (const { args, result } of asObjects(toolCalls)) {
      meter.toolCall(args);
      if (result) meter.toolResult(result);
    }
  }
}

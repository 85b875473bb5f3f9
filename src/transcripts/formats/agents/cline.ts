import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../json.js';
import { type Format, type LoggedBlock, type LoggedMessage, type LoggedSession, messageFrom } from '../../message.js';
import type { Skips } from '../../skips.js';
import { resultBlock } from '../blocks.js';
import { messagesIn, readChatMessage, readRequests } from '../chat.js';
import { readBill, withBill } from './cline/bill.js';
import { MetricsReader } from './cline/metrics.js';
import { isScreenEntry, readScreen } from './cline/screen.js';

/** The line before a tool's output, such as `[read_file for 'a.ts'] Result:`. */
const RESULT_HEADER = /^\[[\w.-]+(?:\s(?:for|in)\s'.*?)?\]\sResult:\n?/s;

const MIXED_CACHE_COUNTS =
  'The log adds cache writes to cache reads, so they are told apart by estimate, and the bill may be too low or too ' +
  "high. Keep the task's ui_messages.json beside it.";

/**
 * A task of Cline or Roo: its history, the entries on its screen, which hold the bill, or both. The history has Anthropic's
 * messages, in which a tool's result can be a text block of the user's.
 */
export const cline: Format = {
  name: 'cline',
  recognises: (record: JsonObject): boolean =>
    isScreenEntry(record) ||
    messagesIn(record).some(
      ({ role, content, modelInfo }) =>
        modelInfo !== undefined ||
        (role === 'user' && asObjects(content).some(({ text }) => RESULT_HEADER.test(asString(text)))),
    ),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const screen = records.filter(isScreenEntry);
    const stored = records.filter((record) => !isScreenEntry(record) && !isMetadata(record));
    const models = records.flatMap((record) => asObjects(record.model_usage));
    const bill = readBill(screen, models);
    if (!stored.some((record) => messagesIn(record).length > 0)) {
      for (const record of stored) skips.record(record.type);
      const history = readScreen(screen, skips).map(withResults);
      return { history, billed: withBill(history, bill) };
    }
    const { history, live, usageWarning } = readHistory(stored, screen, skips);
    return bill.length > 0 ? { history, live, billed: withBill(history, bill) } : { history, live, usageWarning };
  },
};

/** The record of `task_metadata.json`. */
function isMetadata({ files_in_context: files, model_usage: models }: JsonObject): boolean {
  return (files ?? models) !== undefined;
}

function readHistory(records: readonly JsonObject[], screen: readonly JsonObject[], skips: Skips): LoggedSession {
  // Cline notes on its screen which messages it has cut from the context, and Roo marks the messages themselves.
  const range = screen.at(-1)?.conversationHistoryDeletedRange;
  const [firstCut = 0, lastCut = -1] = Array.isArray(range) ? range.map(asNumber) : [];
  const cut = new Set<LoggedMessage>();
  const reader = new MetricsReader();
  let index = -1;
  const history = readRequests(records, skips, ({ modelInfo, metrics, ...message }, record) => {
    const isSummary = message.isSummary === true;
    const isReply = message.role === 'assistant' && !isSummary;
    const request = isReply ? reader.read(asObject(metrics), asObject(modelInfo), message.ts) : undefined;
    const messages = readChatMessage(message, skips).map((each) => ({
      ...withResults(each),
      isSummary,
      session: record.sessionId,
      request,
    }));
    index++;
    const isCut = message.condenseParent ?? message.truncationParent ?? (index >= firstCut && index <= lastCut);
    if (isCut) for (const each of messages) cut.add(each);
    return messages;
  });
  const kept = history.filter((message) => !cut.has(message));
  const lastSummary = kept.findLastIndex(({ isSummary }) => isSummary);
  const live = kept.slice(Math.max(lastSummary, 0));
  return { history, live, usageWarning: reader.mixesCacheCounts ? MIXED_CACHE_COUNTS : undefined };
}

function withResults(message: LoggedMessage): LoggedMessage {
  if (message.from !== 'user') return message;
  const blocks: LoggedBlock[] = [];
  let awaitsOutput = false;
  for (const block of message.blocks) {
    const text = block.role === 'user' ? asString(asObject(block.content).text) : '';
    const header = RESULT_HEADER.exec(text)?.[0];
    // Older versions put the output in a block of its own, after the header's.
    if (header) blocks.push(resultBlock('', text.slice(header.length), false));
    else if (awaitsOutput && !text.startsWith('<environment_details>')) {
      blocks[blocks.length - 1] = resultBlock('', block.content, false);
    } else blocks.push(block);
    awaitsOutput = header === text;
  }
  return messageFrom('user', blocks);
}

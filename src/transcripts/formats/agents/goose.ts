import { asList, asNumber, asObject, asObjects, type JsonObject } from '../../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { camelCaseUsage } from '../../usage.js';
import { callBlock, resultBlock } from '../blocks.js';
import { readChatMessage } from '../chat.js';

/** Blocks for the screen, and encrypted reasoning. */
const BOOKKEEPING = nameSet(`toolConfirmationRequest actionRequired systemNotification contextLengthExceeded
  summarizationRequested conversationCompacted error redactedThinking`);

/** Goose's session files, which have a header and a message to a line, and its exports. */
export const goose: Format = {
  name: 'goose',
  recognises: (record: JsonObject): boolean =>
    isHeader(record) ||
    messagesIn(record).some(({ content }) => asObjects(content).some(({ type }) => type === 'toolRequest')),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const header = records.find(isHeader) ?? {};
    const history: LoggedMessage[] = [];
    const live: LoggedMessage[] = [];
    for (const stored of records.flatMap(messagesIn)) {
      const { agentVisible, userVisible, turnContext, inference, usage } = asObject(stored.metadata);
      const { resolvedModel, requestedModel = asObject(header.model_config).model_name } = asObject(inference);
      const request = {
        model: resolvedModel ?? requestedModel,
        time: asNumber(stored.created) * 1000,
        usage: camelCaseUsage(asObject(usage)),
        statedUsd: asObject(usage).cost,
      };
      // A compaction hides messages from the model, and adds others that are hidden from the user.
      const isSummary = userVisible === false && !turnContext && live.length < history.length;
      for (const { from, blocks } of readChatMessage(stored, skips, readBlock)) {
        history.push({ from: isSummary ? undefined : from, blocks, isSummary, request });
        if (agentVisible !== false) live.push({ from, blocks });
      }
    }
    return { history, live, session: header.id, project: header.working_dir, statedUsd: header.accumulated_cost };
  },
};

function isHeader({ working_dir: folder, message_count: count, conversation }: JsonObject): boolean {
  return folder !== undefined && (count ?? conversation) !== undefined;
}

function messagesIn(record: JsonObject): JsonObject[] {
  return isHeader(record) || Array.isArray(record.conversation) ? asObjects(record.conversation) : [record];
}

function readBlock({ type, id, toolCall, toolResult }: JsonObject): LoggedBlock[] | undefined {
  const { value, error } = asObject(toolCall ?? toolResult);
  const { name, arguments: input, content = value, isError } = asObject(value);
  if (type === 'toolRequest' || type === 'frontendToolRequest') return [callBlock(id, name, input ?? error)];
  if (type !== 'toolResponse') return BOOKKEEPING.has(type) ? [] : undefined;
  const output = asList(content).flatMap((part) =>
    isForModel(part) ? [asObject(asObject(part).resource).text ?? part] : [],
  );
  return [resultBlock(id, error ?? output, Boolean(error ?? isError))];
}

/** A tool can return its output twice, once for each audience. */
function isForModel(part: unknown): boolean {
  const { audience } = asObject(asObject(part).annotations);
  return !Array.isArray(audience) || audience.includes('assistant');
}

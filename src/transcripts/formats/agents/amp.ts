import { asObject, asObjects, asString, type JsonObject } from '../../json.js';
import {
  commandMessage,
  type Format,
  injectedMessage,
  type LoggedBlock,
  type LoggedMessage,
  type LoggedSession,
  messageFrom,
  summaryMessage,
} from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { type RequestFields, usageBesideCache } from '../../usage.js';
import { readBlocks, resultBlock } from '../blocks.js';

/** `nativeMessage` repeats the content, and the rest after it are the editor's state and the system prompt's files. */
const MESSAGE_FIELDS = nameSet('content fileMentions nativeMessage state meta userState discoveredGuidanceFiles');

export const amp: Format = {
  name: 'amp',
  recognises: ({ id, messages }: JsonObject): boolean =>
    asObjects(messages).some(
      ({ messageId, content }) =>
        (asString(id).startsWith('T-') && messageId !== undefined) ||
        asObjects(content).some(({ toolUseID }) => toolUseID !== undefined),
    ),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const history: LoggedMessage[] = [];
    let live: LoggedMessage[] = [];
    for (const record of records) {
      if (!Array.isArray(record.messages)) skips.record(record.type);
      else live = [];
      const project = asObjects(asObject(asObject(record.env).initial).trees)[0]?.displayName;
      const ledger = new Map(asObjects(asObject(record.usageLedger).events).map((event) => [event.toMessageId, event]));
      for (const stored of asObjects(record.messages)) {
        for (const message of readMessage(stored, skips)) {
          const request = message.from === 'assistant' ? readRequest(stored, ledger.get(stored.messageId)) : undefined;
          history.push({ ...message, session: record.id, project, thread: stored.parentToolUseId, request });
          if (message.isSummary) live = [];
          if (!stored.parentToolUseId) live.push(message);
        }
      }
    }
    return { history, live };
  },
};

function readMessage(message: JsonObject, skips: Skips): LoggedMessage[] {
  const { role, content, fileMentions } = message;
  skips.otherFields(message, MESSAGE_FIELDS);
  if (role === 'info') return asObjects(content).map(readInfo);
  if (role !== 'user' && role !== 'assistant') {
    skips.record(role);
    return [];
  }
  const files = asObjects(asObject(fileMentions).files).map((file) => injectedMessage([file.uri, fileContent(file)]));
  return [messageFrom(role, readBlocks(content, role, skips, readResult)), ...files];
}

function readInfo(block: JsonObject): LoggedMessage {
  const { summary } = asObject(block.summary);
  if (summary !== undefined) return summaryMessage(summary);
  if (block.type !== 'manual_bash_invocation') return injectedMessage(block);
  return commandMessage(asString(asObject(block.args).cmd), runOutput(asObject(block.toolRun)));
}

function readResult({ toolUseID: id, run }: JsonObject): LoggedBlock[] | undefined {
  if (run === undefined) return undefined;
  const { status, result } = asObject(run);
  const isError = (status !== 'done' && status !== 'in-progress') || Boolean(asObject(result).exitCode);
  return [resultBlock(id, runOutput(asObject(run)), isError)];
}

/** A command's output and a file's content come out of their wrappers. Any other result is printed whole. */
function runOutput({ result, error, reason, progress }: JsonObject): unknown {
  const { output, exitCode, absolutePath } = asObject(result);
  if (absolutePath !== undefined) return fileContent(asObject(result)) ?? result;
  if (exitCode !== undefined) return output ?? result;
  return result ?? asObject(error).message ?? error ?? reason ?? progress;
}

function fileContent({ content, isImage }: JsonObject): unknown {
  return isImage ? { type: 'image' } : content;
}

/** Older threads keep usage in a ledger, whose events point at their messages. */
function readRequest(message: JsonObject, event: JsonObject = {}): RequestFields {
  const tokens = { ...event, ...asObject(event.tokens), ...asObject(message.usage) };
  const usage = usageBesideCache({
    input: tokens.inputTokens ?? tokens.input,
    cacheRead: tokens.cacheReadInputTokens,
    cacheWrite: tokens.cacheCreationInputTokens,
    output: tokens.outputTokens ?? tokens.output,
  });
  return { model: tokens.model, time: tokens.timestamp, usage };
}

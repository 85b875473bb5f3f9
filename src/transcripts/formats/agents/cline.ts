import { asObject, asObjects, asString, type JsonObject } from '../../json.js';
import { type Block, type Conversation, type Format, type LoggedMessage, messageFrom } from '../../message.js';
import type { Skips } from '../../skips.js';
import { camelCaseUsage, type RequestFields, usageBesideCache } from '../../usage.js';
import { resultBlock } from '../blocks.js';
import { messagesIn, readChatMessage, readRequests } from '../chat.js';

/** The line before a tool's output, such as `[read_file for 'a.ts'] Result:`. */
const RESULT_HEADER = /^\[[\w.-]+(?:\s(?:for|in)\s'.*?)?\]\sResult:\n?/s;

/** Cline stores Anthropic's messages, in which a tool's result can be a text block of the user's. */
export const cline: Format = {
  name: 'cline',
  recognises: (record: JsonObject): boolean =>
    messagesIn(record).some(
      ({ role, content, modelInfo }) =>
        modelInfo !== undefined ||
        (role === 'user' && asObjects(content).some(({ text }) => RESULT_HEADER.test(asString(text)))),
    ),
  read(records: readonly JsonObject[], skips: Skips): Conversation {
    let mixesCacheCounts = false;
    const history = readRequests(records, skips, ({ modelInfo, metrics, ...message }, record) => {
      const messages = readChatMessage(message, skips).map(withResults);
      if (message.role !== 'assistant') return messages;
      mixesCacheCounts ||= Boolean(asObject(asObject(metrics).tokens).cached);
      const request = readRequest(asObject(metrics), asObject(modelInfo), message.ts);
      return messages.map((reply) => ({ ...reply, session: record.sessionId, request }));
    });
    const warning = 'The log adds cache writes to cache reads. All count as reads, so the bill may be too low.';
    return { history, usageWarning: mixesCacheCounts ? warning : undefined };
  },
};

function withResults(message: LoggedMessage): LoggedMessage {
  if (message.from !== 'user') return message;
  const blocks: Block[] = [];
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

/** The editor extension has `tokens`, and the command line the other spelling. */
function readRequest(metrics: JsonObject, model: JsonObject, time: unknown): RequestFields {
  const { prompt: input, cached: cacheRead, completion: output } = asObject(metrics.tokens);
  const usage = metrics.tokens ? usageBesideCache({ input, cacheRead, output }) : camelCaseUsage(metrics);
  return { model: model.modelId ?? model.id, time, usage, statedUsd: metrics.cost };
}

import { sumBy } from '../../../base/numbers.js';
import { asObject, asObjects, asString, type JsonObject } from '../../json.js';
import {
  type Format,
  injectedMessage,
  type LoggedBlock,
  type LoggedMessage,
  type LoggedSession,
  sideRequest,
  summaryMessage,
} from '../../message.js';
import { holdsText, nameSet, type Skips } from '../../skips.js';
import { camelCaseUsage, count, evenShare } from '../../usage.js';
import { callBlock, resultBlock } from '../blocks.js';

/** Events whose text is for the screen, is the system prompt, or is repeated by a message. Most others hold no text. */
const BOOKKEEPING =
  /^(?:hook|permission|subagent|skill|user_input|external_tool)\.|^session\.(?:start|resume|info|warning|error|shutdown|title_changed|context_changed|task_complete|handoff|compaction_start|compaction_complete|binary_asset|workspace_file_changed)$|^(?:abort|system\.message|assistant\.intent)$/;

const DATA_FIELDS =
  nameSet(`content transformedContent attachments reasoningText reasoningOpaque toolRequests result error
  toolTelemetry toolDescription`);

const TOTALS_ONLY =
  'The log has only totals of usage, from when Copilot exits. They are priced, but cannot be replayed.';

/** The `events.jsonl` of GitHub's Copilot CLI. */
export const copilot: Format = {
  name: 'copilot-cli',
  recognises: ({ type, data }: JsonObject): boolean =>
    data !== undefined && (type === 'session.start' || type === 'user.message' || type === 'assistant.message'),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const history: LoggedMessage[] = [];
    let live: LoggedMessage[] = [];
    let compacted: number | undefined;
    // A call is repeated when it starts, and reasoning can be repeated as an event of its own.
    const inReplies = new Set<unknown>(records.map(({ data }) => asObject(data).reasoningText));
    for (const record of records) {
      const data = asObject(record.data);
      const thread = record.agentId ?? data.parentToolCallId ?? undefined;
      // A compaction runs in the background, and keeps what is said meanwhile.
      if (record.type === 'session.compaction_start') compacted = live.length;
      if (record.type === 'session.context_cleared') live = [];
      const message = readEvent(record, inReplies, skips);
      if (message === undefined) continue;
      history.push(Object.assign(message, { thread }));
      if (thread !== undefined) continue;
      if (message.isSummary) [live, compacted] = [[message, ...live.slice(compacted ?? live.length)], undefined];
      else live.push(message);
    }
    const start = asObject(records.find(({ type }) => type === 'session.start')?.data);
    const conversation = { history, live, session: start.sessionId, project: asObject(start.context).cwd };
    const requests = history.filter(({ request }) => request).length;
    const replies = history.filter(({ from }) => from === 'assistant').length;
    if (requests > 0) return { ...conversation, billed: [...history, ...withoutUsage(replies - requests)] };
    const billed = readTotals(records);
    return {
      ...conversation,
      billed,
      usageWarning: billed.some(({ request }) => request?.usage) ? TOTALS_ONLY : undefined,
    };
  },
};

function readEvent(event: JsonObject, inReplies: Set<unknown>, skips: Skips): LoggedMessage | undefined {
  const type = asString(event.type);
  const data = asObject(event.data);
  const { content, toolCallId: id } = data;
  if (/^(?:user\.message|assistant\.message|tool\.execution_complete)$/.test(type))
    skips.otherFields(data, DATA_FIELDS);
  switch (type) {
    case 'user.message': {
      const selections = asObjects(data.attachments).map(({ text }) => text);
      return { from: 'user', blocks: [{ role: 'user', content: [content, selections] }] };
    }
    case 'assistant.message': {
      const calls = asObjects(data.toolRequests);
      for (const call of calls) inReplies.add(call.toolCallId);
      const blocks: LoggedBlock[] = [
        { role: 'thinking', content: data.reasoningText },
        { role: 'assistant', content },
        ...calls.map((call) => callBlock(call.toolCallId, call.name, call.arguments)),
      ];
      return { from: 'assistant', blocks };
    }
    case 'assistant.reasoning':
      return inReplies.has(content) ? undefined : { blocks: [{ role: 'thinking', content }] };
    case 'assistant.usage':
      return {
        blocks: [],
        request: { id: event.id, model: data.model, time: event.timestamp, usage: camelCaseUsage(data) },
      };
    case 'tool.user_requested':
    case 'tool.execution_start':
      if (inReplies.has(id)) return undefined;
      inReplies.add(id);
      return { blocks: [callBlock(id, data.toolName, data.arguments)] };
    case 'tool.execution_complete': {
      const output = asObject(data.result).content ?? data.result ?? asObject(data.error).message ?? data.error;
      return { blocks: [resultBlock(id, output, data.success === false)] };
    }
    case 'system.notification':
      return injectedMessage(content);
  }
  if (type === 'session.compaction_complete' && data.success === true) return summaryMessage(data.summaryContent);
  const isKnown = event.ephemeral === true || BOOKKEEPING.test(type) || (type.includes('.') && !holdsText('', data));
  if (!isKnown) skips.record(event.type);
  return undefined;
}

/** Each exit's totals, shared evenly among its requests. Each request gets a thread of its own, so that none is replayed. */
function readTotals(records: readonly JsonObject[]): LoggedMessage[] {
  const billed: LoggedMessage[] = [];
  const countRequests = (metrics: unknown): number => count(asObject(asObject(metrics).requests).count);
  let earlier: JsonObject = {};
  let replies = 0;
  for (const { type, data, timestamp: time } of records) {
    if (type === 'assistant.message') replies++;
    const models = asObject(asObject(data).modelMetrics);
    if (type !== 'session.shutdown' || Object.keys(models).length === 0) continue;
    // The totals of a resumed session start again or run on, by version. The number of replies tells which.
    const made = sumBy(Object.values(models), countRequests);
    const runsOn = Math.abs(made - sumBy(Object.values(earlier), countRequests) - replies) < Math.abs(made - replies);
    for (const [model, metrics] of Object.entries(models)) {
      const before = runsOn ? earlier[model] : undefined;
      const [now, then] = [metrics, before].map((each) => asObject(asObject(each).usage));
      const requests = Math.max(Math.min(countRequests(metrics) - countRequests(before), 2 * replies), 1);
      for (let index = 0; index < requests; index++) {
        const shares = Object.entries(now ?? {}).map(([key, total]) => [
          key,
          evenShare(count(total) - count(then?.[key]), requests, index),
        ]);
        const thread = `request-${billed.length + 1}`;
        const id = typeof time === 'string' ? `${time}/${thread}` : undefined;
        billed.push({
          thread,
          blocks: [],
          request: { id, model, time, usage: camelCaseUsage(Object.fromEntries(shares)) },
        });
      }
    }
    [earlier, replies] = [models, 0];
  }
  return [...billed, ...withoutUsage(replies)];
}

function withoutUsage(replies: number): LoggedMessage[] {
  return Array.from({ length: replies }, () => sideRequest({}));
}

import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../base/json.js';
import { sumBy } from '../../base/numbers.js';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../json.js';
import { type Conversation, type Format, type Message, type SkipRecord, userMessage } from '../message.js';
import { type LoggedRequest, MAIN_THREAD, type Meter } from '../usage.js';
import { anthropicUsage, blockTurns, meterBlocks } from './content.js';

const BOOKKEEPING = new Set<unknown>(
  `system summary progress attachment result started file-history-snapshot queue-operation permission-mode mode
  agent-name custom-title ai-title last-prompt frame-link pr-link relocated worktree-state bridge-session atis-latch
  rate_limit_event stream_event tool_progress tool_use_summary auth_status`.split(/\s+/),
);

/** Claude Code's project log. It is read in file order, since parallel calls leave results off the chain of parents. */
export const claudeCode: Format = {
  name: 'claude-code',
  recognises: (record: JsonObject): boolean => isMessage(record),
  read,
  readUsage,
};

/** What `claude --output-format stream-json` prints. */
export const claudeStream: Format = {
  name: 'claude-stream',
  recognises: (record: JsonObject): boolean =>
    record.session_id !== undefined &&
    record.sessionId === undefined &&
    (isMessage(record) || (record.type === 'system' && record.subtype === 'init')),
  read,
  readUsage,
};

function isMessage({ type, message }: JsonObject): boolean {
  return (type === 'user' || type === 'assistant') && isObject(message);
}

function isSubAgent(record: JsonObject): boolean {
  return record.isSidechain === true || typeof record.parent_tool_use_id === 'string';
}

function isCompactBoundary({ type, subtype }: JsonObject): boolean {
  return type === 'system' && subtype === 'compact_boundary';
}

function read(all: readonly JsonObject[], skip: SkipRecord): Conversation {
  for (const record of all) if (!isMessage(record) && !BOOKKEEPING.has(record.type)) skip(record.type);
  const records = withoutRepeats(all.filter((record) => isMessage(record) || isCompactBoundary(record)));
  const main = records.filter((record) => !isSubAgent(record));
  // A sub-agent's own file has no main thread.
  const thread = main.some(isMessage) ? main : records;
  const messages = readMessages(records, thread.length < records.length ? delegatedTexts(main) : new Set());
  return { history: [...messages.values()], live: liveRecords(thread).flatMap((record) => messages.get(record) ?? []) };
}

/** A resumed session can write its earlier records again. */
function withoutRepeats(records: readonly JsonObject[]): JsonObject[] {
  const seen = new Map<unknown, JsonObject>();
  return records.filter((record) => {
    if (typeof record.uuid !== 'string') return true;
    const earlier = seen.get(record.uuid);
    seen.set(record.uuid, record);
    return earlier === undefined || !isDeepStrictEqual(earlier.message, record.message);
  });
}

/** A sub-agent's prompt and its answer are also in the main thread, as a call's prompt and that call's result. */
function delegatedTexts(main: readonly JsonObject[]): Set<unknown> {
  const blocks = main.flatMap(({ message }) => asObjects(asObject(message).content));
  return new Set(
    blocks.flatMap(({ input, content }) => [
      asObject(input).prompt,
      content,
      ...asObjects(content).map(({ text }) => text),
    ]),
  );
}

/** Each message, under the record that opens it. A reply is spread over records that share its id. */
function readMessages(records: readonly JsonObject[], delegated: ReadonlySet<unknown>): Map<JsonObject, Message> {
  const messages = new Map<JsonObject, Message>();
  const replies = new Map<unknown, Message>();
  records.forEach((record, index) => {
    if (!isMessage(record)) return;
    const { id, content } = asObject(record.message);
    const speaker = record.type === 'user' ? 'user' : 'assistant';
    const turns = blockTurns(content, speaker).filter(
      ({ role, text }) => !(role === speaker && isSubAgent(record) && delegated.has(text)),
    );
    if (speaker === 'user') {
      // The stream has no flag for a summary, which comes straight after the boundary.
      const followsBoundary = record.isSynthetic === true && isCompactBoundary(records[index - 1] ?? {});
      messages.set(record, { ...userMessage(turns), isSummary: record.isCompactSummary === true || followsBoundary });
      return;
    }
    const reply = replies.get(id) ?? { from: speaker, turns: [] };
    if (!replies.has(id)) messages.set(record, reply);
    if (asString(id) !== '') replies.set(id, reply);
    for (const turn of turns) reply.turns.push(turn);
  });
  return messages;
}

function liveRecords(thread: readonly JsonObject[]): JsonObject[] {
  const current = withoutRewound(thread);
  const at = current.findLastIndex((record) => isCompactBoundary(record) || record.isCompactSummary === true);
  if (at < 0) return current;
  const { uuids } = asObject(asObject(current.findLast(isCompactBoundary)?.compactMetadata).preservedMessages);
  const preserved = new Set<unknown>(Array.isArray(uuids) ? uuids : []);
  const kept = current.slice(0, at).filter(({ uuid }) => preserved.has(uuid));
  return [...current.slice(at, at + 1), ...kept, ...current.slice(at + 1)];
}

/** A prompt with the same parent as an earlier prompt replaces that one and all that came of it. */
function withoutRewound(thread: readonly JsonObject[]): JsonObject[] {
  const current: JsonObject[] = [];
  const prompts = new Map<unknown, number>();
  for (const record of thread) {
    if (isPrompt(record)) {
      const at = prompts.get(record.parentUuid);
      if (at !== undefined && current[at]?.parentUuid === record.parentUuid) current.length = at;
      prompts.set(record.parentUuid, current.length);
    }
    current.push(record);
  }
  return current;
}

function isPrompt({ type, parentUuid, isMeta, message }: JsonObject): boolean {
  const holdsResult = asObjects(asObject(message).content).some((block) => block.type === 'tool_result');
  return type === 'user' && typeof parentUuid === 'string' && isMeta !== true && !holdsResult;
}

function readUsage(records: readonly JsonObject[], meter: Meter): void {
  const threads = new Map<unknown, unknown>();
  const stated = new Map<unknown, number>();
  const sinceResult = new Set<LoggedRequest>();
  for (const record of withoutRepeats(records.map(unnest))) {
    // Before sub-agents had ids, only the chain of parents told parallel ones apart.
    const agent = record.agentId ?? record.parent_tool_use_id ?? threads.get(record.parentUuid) ?? record.uuid;
    if (isSubAgent(record) && record.uuid !== undefined) threads.set(record.uuid, agent);
    meter.enter(record.sessionId ?? record.session_id, isSubAgent(record) ? (agent ?? 'sub-agent') : MAIN_THREAD);
    const message = asObject(record.message);
    if (isCompactBoundary(record)) meter.compaction();
    else if (record.type === 'assistant') {
      const usage = asObject(message.usage);
      const request = meter.request({
        id: message.id ?? record.requestId,
        model: message.model,
        time: record.timestamp,
        usage: anthropicUsage(usage),
        statedUsd: record.costUSD,
        serviceTier: usage.speed === 'fast' ? usage.speed : usage.service_tier,
      });
      if (!isSubAgent(record)) sinceResult.add(request);
    } else if (record.type === 'result' && typeof record.total_cost_usd === 'number') {
      spreadOutput([...sinceResult], asNumber(asObject(record.usage).output_tokens));
      sinceResult.clear();
      // A session that takes several prompts states a running total after each.
      stated.set(record.session_id, asNumber(record.total_cost_usd));
    }
    if (isMessage(record)) meterBlocks(message.content, meter);
  }
  if (stated.size > 0) meter.statedUsd = sumBy([...stated.values()], Number);
}

/** A `progress` record can wrap a record of a sub-agent, whose own file may be gone. */
function unnest(record: JsonObject): JsonObject {
  const { message, agentId } = asObject(record.data);
  if (record.type !== 'progress' || !isMessage(asObject(message))) return record;
  return {
    ...asObject(message),
    sessionId: record.sessionId,
    isSidechain: true,
    agentId: agentId ?? record.parentToolUseID,
  };
}

/** The stream logs each request's output before it is known, so the closing total is shared evenly among them. */
function spreadOutput(requests: readonly LoggedRequest[], total: number): void {
  const billed = requests.filter(({ usage }) => usage.uncached + usage.cacheRead + usage.cacheWrite > 0);
  const missing = Math.max(total - sumBy(billed, ({ usage }) => usage.output), 0);
  billed.forEach(({ usage }, index) => {
    usage.output += Math.floor((missing + index) / billed.length);
  });
}

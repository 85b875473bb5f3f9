import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../base/json.js';
import { asList, asObject, asObjects, asString, type JsonObject } from '../../json.js';
import {
  type Cut,
  type Format,
  type LoggedBlock,
  type LoggedMessage,
  type LoggedSession,
  messageFrom,
  undone,
} from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { readBlocks } from '../blocks.js';
import { isSameReply, readRequest, readTotals } from './claude-usage.js';
import { readFunctionResult } from './gemini.js';

const BOOKKEEPING = nameSet(`system summary progress attachment result started file-history-snapshot queue-operation
  permission-mode mode agent-name custom-title ai-title last-prompt frame-link pr-link relocated worktree-state
  bridge-session atis-latch rate_limit_event stream_event tool_progress tool_use_summary auth_status
  cost-state file-history-delta`);

/** Reminders and context that Claude Code attaches by itself. Like the system prompt, they are left out. */
const KNOWN_ATTACHMENT =
  /^hook_|_reminder|_delta$|_mode|skill|^ultra_effort_|^(?:file|edited_text_file|compact_file_reference|nested_memory|command_permissions|date_change|read_truncation_notice|task_status|budget_usd)$/;

const MESSAGE_FIELDS = nameSet(
  'content usage container context_management diagnostics stop_reason stop_sequence stop_details',
);

/** Claude Code's project log, and iFlow's. It is read in file order, since parallel calls leave results off the chain. */
export const claudeCode: Format = {
  name: 'claude-code',
  recognises: isMessage,
  read,
  cut: cutBeforeReply,
};

/** What `claude --output-format stream-json` prints. */
export const claudeStream: Format = {
  name: 'claude-stream',
  recognises: (record: JsonObject): boolean =>
    record.session_id !== undefined &&
    record.sessionId === undefined &&
    (isMessage(record) || (record.type === 'system' && record.subtype === 'init')),
  read,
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

function read(all: readonly JsonObject[], skips: Skips, use?: 'bill'): LoggedSession {
  for (const record of all) if (!isMessage(record) && !BOOKKEEPING.has(record.type)) skips.record(record.type);
  const unwrapped = withoutRepeats(all.map((record) => unwrap(record, skips)));
  const messages = readMessages(unwrapped, skips);
  const { unlisted, statedUsd } = readTotals(unwrapped, messages);
  const billed = [...messages.values(), ...unlisted];
  const project = all.find(({ cwd }) => cwd !== undefined)?.cwd;
  return { billed, project, statedUsd, ...(use === 'bill' ? { history: [] } : readDialogue(unwrapped, messages)) };
}

function readDialogue(all: readonly JsonObject[], messages: ReadonlyMap<JsonObject, LoggedMessage>): LoggedSession {
  const records = all.filter((record) => !record.isNested && (isMessage(record) || isCompactBoundary(record)));
  const main = records.filter((record) => !isSubAgent(record));
  // A sub-agent's own file has no main thread.
  const thread = main.some(isMessage) ? main : records;
  const delegated = thread.length < records.length ? delegatedTexts(main) : new Set();
  const shown = (record: JsonObject): LoggedMessage[] => {
    const message = messages.get(record);
    if (!message || !isMessage(record)) return [];
    if (!isSubAgent(record)) return [message];
    const isRepeat = ({ role, content }: LoggedBlock): boolean =>
      role === record.type && delegated.has(asObject(content).text ?? content);
    return [{ ...message, blocks: message.blocks.filter((block) => !isRepeat(block)) }];
  };
  const current = new Set(withoutRewound(thread));
  const history = records.flatMap((record) =>
    current.has(record) || isSubAgent(record) ? shown(record) : shown(record).map(undone),
  );
  return { history, live: liveRecords(thread).flatMap(shown) };
}

/** Cuts before the latest new reply that follows a result or a prompt. The next part repeats the running totals. */
function cutBeforeReply(records: JsonObject[]): Cut | undefined {
  let at = 0;
  let lastReply: JsonObject | undefined;
  let isAnswered = false;
  for (const [index, record] of records.entries()) {
    if (record.type === 'user') isAnswered = true;
    if (record.type !== 'assistant') continue;
    // A sub-agent with no id is known only by its chain of parents, which must stay whole.
    if (lastReply && isAnswered && (!isSubAgent(record) || record.agentId)) {
      const hasSameId = asObject(lastReply.message).id === asObject(record.message).id;
      if (!hasSameId || !isSameReply([lastReply], record, false)) at = index;
    }
    [lastReply, isAnswered] = [record, false];
  }
  if (at === 0) return undefined;
  const done = records.slice(0, at);
  const totals = new Map(done.filter(({ type }) => type === 'cost-state').map((total) => [total.sessionId, total]));
  return { done, rest: [...totals.values(), ...records.slice(at)] };
}

/** Brings out a message that another record wraps. */
function unwrap(record: JsonObject, skips: Skips): JsonObject {
  if (record.type === 'attachment') {
    const attachment = asObject(record.attachment);
    // A prompt that was typed while the agent worked is stored nowhere else.
    if (attachment.type === 'queued_command') {
      return { ...record, type: 'user', isMeta: true, message: { content: attachment.prompt } };
    }
    if (!KNOWN_ATTACHMENT.test(asString(attachment.type))) skips.part(attachment);
  }
  const { message: inner, agentId = record.parentToolUseID } = asObject(record.data);
  if (record.type !== 'progress' || !isMessage(asObject(inner))) return record;
  // A copy of a sub-agent's record: its usage counts, because the sub-agent's own file may be gone.
  return {
    ...asObject(inner),
    uuid: undefined,
    sessionId: record.sessionId,
    isSidechain: true,
    isNested: true,
    agentId,
  };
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

interface SpreadReply {
  message: LoggedMessage;
  records: JsonObject[];
  /** The ids of its calls. */
  calls: Set<unknown>;
  /** What its thread had been told when its latest record came. */
  heard: Heard;
}

/** How many messages a thread has had from the user's side, and how many of those were typed. */
type Heard = Readonly<{ messages: number; prompts: number }>;

/** Each message, under the record that opens it. A reply is spread over records that share its id. */
function readMessages(records: readonly JsonObject[], skips: Skips): Map<JsonObject, LoggedMessage> {
  const messages = new Map<JsonObject, LoggedMessage>();
  const replies: SpreadReply[] = [];
  const latest = new Map<string, SpreadReply>();
  const heardBy = new Map<string, Heard>();
  const threads = new Map<unknown, unknown>();
  const rewinds = findRewinds(records);
  let previous: JsonObject = {};
  for (const record of records) {
    // Where sub-agents have no id, only the chain of parents tells parallel ones apart.
    const agent = record.agentId ?? record.parent_tool_use_id;
    const thread = isSubAgent(record)
      ? (agent ?? threads.get(record.parentUuid) ?? record.uuid ?? 'sub-agent')
      : undefined;
    if (thread && record.uuid !== undefined) threads.set(record.uuid, thread);
    const session = record.sessionId ?? record.session_id;
    // The stream has no flag for a summary, which comes straight after the boundary.
    const isSummary = record.isCompactSummary === true || (record.isSynthetic === true && isCompactBoundary(previous));
    const { uuid } = record;
    const keptFrom = isSummary ? keptTail(previous) : undefined;
    if (isCompactBoundary(record)) messages.set(record, { thread, session, blocks: [], isSummary: true });
    else if (record.subtype === 'microcompact_boundary')
      messages.set(record, { thread, session, blocks: [], isTrim: true });
    if (isCompactBoundary(record) || isMessage(record)) previous = record;
    if (!isMessage(record)) continue;
    const message = asObject(record.message);
    const speaker = record.type === 'user' ? 'user' : 'assistant';
    skips.otherFields(message, MESSAGE_FIELDS);
    const blocks = readBlocks(message.content, speaker, skips, (block) => readIflowResult(block, skips));
    const listener = isSubAgent(record) ? `${record.isNested === true} ${asString(agent)}` : asString(agent);
    const heard = heardBy.get(listener) ?? { messages: 0, prompts: 0 };
    if (speaker === 'user') {
      const { from } = messageFrom(speaker, blocks);
      const isTyped = record.isMeta !== true && !blocks.some(({ role }) => role === 'toolResult');
      heardBy.set(listener, { messages: heard.messages + 1, prompts: heard.prompts + Number(isTyped) });
      messages.set(record, {
        id: uuid,
        from,
        blocks,
        thread,
        session,
        isSummary,
        keptFrom,
        isTrim: rewinds.has(record),
      });
      continue;
    }
    const id = asString(message.id);
    const key = listener ? `${listener} ${id}` : id;
    let reply = latest.get(key);
    const isNext = reply?.heard.messages === heard.messages;
    if (!reply || !id || reply.heard.prompts < heard.prompts || !isSameReply(reply.records, record, isNext)) {
      reply = {
        message: { id: uuid, thread, session, from: speaker, blocks: [] },
        records: [],
        calls: new Set(),
        heard,
      };
      replies.push(reply);
      latest.set(key, reply);
      messages.set(record, reply.message);
    }
    reply.heard = heard;
    reply.records.push(record);
    for (const block of blocks) {
      // iFlow writes a reply's earlier calls again with each new one.
      const call = block.role === 'toolCall' && asString(block.id);
      if (!call || !reply.calls.has(call)) reply.message.blocks.push(block);
      reply.calls.add(call);
    }
  }
  for (const reply of replies) reply.message.request = readRequest(reply.records);
  return messages;
}

/** The id of the first of the latest messages, if a boundary kept those. The stream spells it in snake case. */
function keptTail({ uuid, compactMetadata, compact_metadata: metadata = compactMetadata }: JsonObject): unknown {
  const all = asObject(metadata);
  const kept = asObject(
    all.preservedMessages ?? all.preserved_messages ?? all.preservedSegment ?? all.preserved_segment,
  );
  // What hangs from the boundary itself, and not from the summary, is the start of the history.
  if ((kept.anchorUuid ?? kept.anchor_uuid) === uuid) return undefined;
  return kept.headUuid ?? kept.head_uuid ?? asList(kept.uuids)[0];
}

/** The prompts that follow on from something older than the latest reply. */
function findRewinds(records: readonly JsonObject[]): Set<JsonObject> {
  const rewinds = new Set<JsonObject>();
  const sinceReply: unknown[] = [];
  for (const record of records) {
    if (isSubAgent(record)) continue;
    if (record.type === 'assistant') sinceReply.length = 0;
    else if (isPrompt(record) && sinceReply.lastIndexOf(record.parentUuid) < 0) rewinds.add(record);
    sinceReply.push(record.uuid);
  }
  return rewinds;
}

/** iFlow wraps a result in Gemini's parts, beside a copy for the screen. */
function readIflowResult({ type, tool_use_id: id, content }: JsonObject, skips: Skips): LoggedBlock[] | undefined {
  const { responseParts, error } = asObject(content);
  if (type !== 'tool_result' || responseParts === undefined) return undefined;
  return [readFunctionResult({ id, parts: responseParts, isError: Boolean(error) }, skips)];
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
  if (type !== 'user' || typeof parentUuid !== 'string' || isMeta === true) return false;
  return !asObjects(asObject(message).content).some((block) => block.type === 'tool_result');
}

import { isObject } from '../../../base/json.js';
import { asObject, asObjects, asString, type JsonObject } from '../../json.js';
import {
  activeBranch,
  type Cut,
  commandMessage,
  type Format,
  injectedMessage,
  type LoggedMessage,
  type LoggedSession,
  sideRequest,
  summaryMessage,
} from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { type RequestFields, usageBesideCache } from '../../usage.js';
import { readBlocks, resultBlock } from '../blocks.js';

const ENTRY_TYPES = nameSet(`session message message_end compaction branch_summary custom_message context_edit custom
  usage label session_info model_change thinking_level_change session_init mode_change service_tier_change title
  title_change ttsr_injection`);

/** `details` and the rest after it are for the screen, or repeat the content. */
const MESSAGE_FIELDS = nameSet(
  'content command code output files summary details errorMessage diagnostics providerPayload',
);

/** What `pi --mode json` prints besides `message_end`, which alone holds each message once and whole. */
const EVENT = /^(?:agent|turn|message|tool_execution|(?:auto_)?compaction|auto_retry|queue)_(?:start|update|end)$/;

/** On the record that opens a later part of a log: the position of the entry before it. */
const POSITION = Symbol('position');

/** pi, and its fork Oh My Pi. */
export const pi: Format = {
  name: 'pi',
  recognises: ({ type, cwd, message }: JsonObject): boolean =>
    (type === 'session' && cwd !== undefined) ||
    ((type === 'message' || type === 'message_end') && isObject(message) && typeof message.role === 'string'),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const sessions: JsonObject[][] = [[]];
    const billed: LoggedMessage[] = [];
    const messages = new Map<JsonObject, LoggedMessage[]>();
    let model: unknown;
    let lastId: unknown;
    let position = 0;
    for (const record of records) {
      const isKnown = ENTRY_TYPES.has(record.type);
      if (!isKnown && !EVENT.test(asString(record.type))) skips.record(record.type);
      if (record.type === 'session') {
        sessions.push([]);
        billed.push({ session: record.id, project: record.cwd, blocks: [] });
      } else if (isInTree(record)) sessions.at(-1)?.push(record);
      model = modelOf(record) ?? model;
      const startsBranch = lastId !== undefined && record.parentId !== undefined && record.parentId !== lastId;
      if (startsBranch || record.type === 'context_edit') billed.push({ blocks: [], isTrim: true });
      lastId = record.id;
      if (isKnown) billed.push(...readSideRequests(record, model));
      position = nextPosition(position, record);
      // A compaction may keep from an entry that holds no message.
      const [message = { blocks: [] }] = readEntry(record, skips);
      message.id = record.id ?? position;
      messages.set(record, [message]);
      billed.push(message);
    }
    const branches = sessions
      .filter((entries) => entries.length > 0)
      .map((entries) => activeBranch(entries, 'id', 'parentId'));
    const history = branches.flat().flatMap((entry) => messages.get(entry) ?? []);
    const branch = branches.at(-1) ?? [];
    const edits = new Map(branch.filter(({ type }) => type === 'context_edit').map((edit) => [edit.targetId, edit]));
    const live = liveEntries(branch).flatMap((entry) => {
      const edit = entry.id === undefined ? undefined : edits.get(entry.id);
      if (edit === undefined) return asObject(entry.message).excludeFromContext ? [] : (messages.get(entry) ?? []);
      if (!isObject(edit.replacement)) return [];
      const { content } = edit.replacement;
      return readEntry({ ...entry, content, message: { ...asObject(entry.message), content } }, skips);
    });
    return { history, live, billed };
  },
  /** The next part needs only the model, and the entry that it follows on from. */
  cut(records: JsonObject[]): Cut {
    const modelId = records.map(modelOf).findLast((model) => model !== undefined);
    return {
      done: records,
      rest: [{ type: 'model_change', id: records.at(-1)?.id, modelId, [POSITION]: records.reduce(nextPosition, 0) }],
    };
  },
};

/** An entry of an unknown type may still be a link in the tree. */
function isInTree({ type, parentId }: JsonObject): boolean {
  return ENTRY_TYPES.has(type) || typeof parentId === 'string';
}

function modelOf({ type, modelId, model, message }: JsonObject): unknown {
  if (type === 'model_change') return modelId ?? model;
  return asObject(message).role === 'assistant' ? asObject(message).model : undefined;
}

function liveEntries(branch: readonly JsonObject[]): readonly JsonObject[] {
  const at = branch.findLastIndex(({ type }) => type === 'compaction');
  const compaction = branch[at];
  if (compaction === undefined) return branch;
  const { firstKeptEntryId, firstKeptEntryIndex } = compaction;
  // Version 1 counts the header, which is not on the branch, as entry 0.
  const firstKept =
    typeof firstKeptEntryIndex === 'number'
      ? Math.max(firstKeptEntryIndex - 1, 0)
      : branch.findIndex(({ id }) => id !== undefined && id === firstKeptEntryId);
  const kept = branch.slice(firstKept < 0 ? at : Math.min(firstKept, at));
  return [compaction, ...kept.filter(({ type }) => type !== 'compaction')];
}

/** Version 1 has no ids, and names an entry by how far it stands from the header. */
function nextPosition(position: number, record: JsonObject & { [POSITION]?: number }): number {
  return record[POSITION] ?? (record.type === 'session' ? 0 : position + 1);
}

function readEntry(entry: JsonObject, skips: Skips): LoggedMessage[] {
  switch (entry.type) {
    case 'message':
    case 'message_end':
      return readMessage(asObject(entry.message), skips);
    case 'compaction':
      return [{ ...summaryMessage(entry.summary), keptFrom: entry.firstKeptEntryId ?? entry.firstKeptEntryIndex }];
    case 'branch_summary':
      return [injectedMessage(entry.summary)];
    case 'custom_message':
      return [{ blocks: readBlocks(entry.content, 'user', skips) }];
    default:
      return [];
  }
}

function readMessage(message: JsonObject, skips: Skips): LoggedMessage[] {
  const { role, content } = message;
  if (role === 'system' || role === 'developer') return [];
  skips.otherFields(message, MESSAGE_FIELDS);
  switch (role) {
    case 'user':
      return [{ from: role, blocks: readBlocks(content, role, skips) }];
    case 'assistant':
      return [{ from: role, blocks: readBlocks(content, role, skips), request: readRequest(message) }];
    case 'toolResult':
      return [{ blocks: [resultBlock(message.toolCallId, content, message.isError === true)] }];
    case 'bashExecution':
    case 'pythonExecution':
      return [commandMessage(asString(message.command ?? message.code), message.output ?? '')];
    case 'fileMention':
      return [injectedMessage(asObjects(message.files).map((file) => [file.path, file.content, file.image]))];
    case 'custom':
    case 'hookMessage':
      return [{ blocks: readBlocks(content, 'user', skips) }];
    default:
      skips.record(role);
      return [];
  }
}

/** What a summary or a tool spent on models. The log seldom names theirs, which is the session's by default. */
function readSideRequests(entry: JsonObject, model: unknown): LoggedMessage[] {
  const message = asObject(entry.message);
  if (message.role === 'toolResult' && isObject(message.usage)) {
    return [sideRequest({ ...readRequest({ model, ...message }), isSum: true })];
  }
  if (isObject(entry.usage)) return [sideRequest(readRequest({ model, ...entry }))];
  const isSummary = entry.type === 'compaction' || entry.type === 'branch_summary';
  return isSummary && !entry.fromHook ? [sideRequest({ model, time: entry.timestamp })] : [];
}

function readRequest({ model, timestamp, usage }: JsonObject): RequestFields {
  const { input, cacheRead, cacheWrite, cacheWrite1h, output, cost } = asObject(usage);
  const tokens = { input, cacheRead, cacheWrite, cacheWrite1h, output };
  return { model, time: timestamp, usage: usageBesideCache(tokens), statedUsd: asObject(cost).total };
}

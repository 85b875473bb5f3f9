import { isObject } from '../../base/json.js';
import { asObject, asString, type JsonObject } from '../json.js';
import { type Conversation, type Format, type Message, type SkipRecord, summaryMessage } from '../message.js';
import { type Meter, usageBesideCache } from '../usage.js';
import { blockTurns, contentText, meterBlocks, resultTurn } from './content.js';

const ENTRY_TYPES = new Set<unknown>(
  `session message message_end compaction branch_summary custom_message context_edit custom usage label session_info
  model_change thinking_level_change`.split(/\s+/),
);

/** What `pi --mode json` prints besides `message_end`, which alone holds each message once and whole. */
const EVENT = /^(?:agent|turn|message|tool_execution|(?:auto_)?compaction|auto_retry|queue)_(?:start|update|end)$/;

export const pi: Format = {
  name: 'pi',
  recognises: ({ type, cwd, message }: JsonObject): boolean =>
    (type === 'session' && cwd !== undefined) ||
    ((type === 'message' || type === 'message_end') && isObject(message) && typeof message.role === 'string'),
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
    const sessions: JsonObject[][] = [[]];
    for (const record of records) {
      const isKnown = ENTRY_TYPES.has(record.type);
      if (!isKnown && !EVENT.test(asString(record.type))) skip(record.type);
      if (record.type === 'session') sessions.push([]);
      // An entry of an unknown type may still be a link in the tree.
      else if (isKnown || typeof record.parentId === 'string') sessions.at(-1)?.push(record);
    }
    const conversations = sessions.filter((entries) => entries.length > 0).map(readSession);
    return { history: conversations.flatMap(({ history }) => history), live: conversations.at(-1)?.live };
  },
  readUsage,
};

function readSession(entries: readonly JsonObject[]): Conversation {
  const branch = activeBranch(entries);
  const messages = new Map(branch.map((entry) => [entry, readEntry(entry)]));
  const edits = new Map(branch.filter(({ type }) => type === 'context_edit').map((edit) => [edit.targetId, edit]));
  const live = liveEntries(branch).flatMap((entry) => {
    const edit = entry.id === undefined ? undefined : edits.get(entry.id);
    if (edit === undefined) return asObject(entry.message).excludeFromContext ? [] : (messages.get(entry) ?? []);
    if (!isObject(edit.replacement)) return [];
    const { content } = edit.replacement;
    return readEntry({ ...entry, content, message: { ...asObject(entry.message), content } });
  });
  return { history: [...messages.values()].flat(), live };
}

/** The path from the root to the last entry. Where there is no link, or its target was damaged, file order stands in. */
function activeBranch(entries: readonly JsonObject[]): JsonObject[] {
  const indexes = new Map<unknown, number>();
  const parents = entries.map(({ id, parentId }, index) => {
    const parent = parentId === null ? -1 : (indexes.get(parentId) ?? index - 1);
    if (typeof id === 'string') indexes.set(id, index);
    return parent;
  });
  const onBranch = new Set<number>();
  for (let index = entries.length - 1; index >= 0; index = parents[index] ?? -1) onBranch.add(index);
  return entries.filter((_, index) => onBranch.has(index));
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

function readEntry(entry: JsonObject): Message[] {
  switch (entry.type) {
    case 'message':
    case 'message_end':
      return readMessage(asObject(entry.message));
    case 'compaction':
      return [summaryMessage(asString(entry.summary))];
    case 'branch_summary':
      return [{ turns: blockTurns(entry.summary, 'user') }];
    case 'custom_message':
      return [{ turns: blockTurns(entry.content, 'user') }];
    default:
      return [];
  }
}

function readMessage(message: JsonObject): Message[] {
  const { role, content } = message;
  switch (role) {
    case 'user':
    case 'assistant':
      return [{ from: role, turns: blockTurns(content, role) }];
    case 'toolResult':
      return [{ turns: [resultTurn(message.toolCallId, content, message.isError === true)] }];
    case 'bashExecution':
      return [{ turns: [{ role: 'user', text: `$ ${asString(message.command)}\n${contentText(message.output)}` }] }];
    case 'custom':
    case 'hookMessage':
      return [{ turns: blockTurns(content, 'user') }];
    default:
      return [];
  }
}

/** In file order, since abandoned branches were billed too. */
function readUsage(records: readonly JsonObject[], meter: Meter): void {
  for (const record of records) {
    if (record.type === 'session') meter.enter(record.id);
    if (record.type === 'compaction') meter.compaction();
    if (record.type !== 'message' && record.type !== 'message_end') continue;
    const { role, content, model, timestamp, usage, command, output } = asObject(record.message);
    if (role === 'assistant') {
      const tokens = asObject(usage);
      const time = timestamp ?? record.timestamp;
      meter.request({ model, time, usage: usageBesideCache(tokens), statedUsd: asObject(tokens.cost).total });
    }
    if (role === 'toolResult') meter.toolResult(content);
    else meterBlocks(content ?? [command, output], meter);
  }
}

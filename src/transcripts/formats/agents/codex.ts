import { isObject } from '../../../base/json.js';
import { asList, asNumber, asObject, asObjects, asString, type JsonObject } from '../../json.js';
import { type Format, type LoggedMessage, type LoggedSession, summaryMessage, undone } from '../../message.js';
import { nameSet, type Skips } from '../../skips.js';
import { readItem } from '../responses.js';
import { cutBeforeTurn, parentOf, withRequests } from './codex-usage.js';

/** `event_msg` repeats the dialogue for the screen; the rest are settings and counts. */
const BOOKKEEPING = nameSet(
  'session_meta event_msg turn_context world_state inter_agent_communication_metadata token_usage_record',
);

/** How the messages start that Codex writes in the user's name. A rollback does not count them as turns. */
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|skill|user_shell_command|turn_aborted|subagent_notification|recommended_plugins|goal_context|hook_prompt|codex_internal_context|external_\w+)[ >])/;

export const codex: Format = {
  name: 'codex',
  recognises: ({ type, payload }: JsonObject): boolean =>
    (type === 'session_meta' || type === 'response_item') && isObject(payload),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const items = new Map<JsonObject, LoggedMessage[]>();
    let live: LoggedMessage[] = [];
    const rolledBack = new Set<LoggedMessage>();
    let turnStarts: number[] = [];
    const addLive = (item: JsonObject): LoggedMessage[] => {
      const messages = readItem(item, skips);
      if (startsTurn(item)) turnStarts.push(live.length);
      live.push(...messages);
      return messages;
    };
    for (const record of records) {
      const payload = asObject(record.payload);
      if (record.type === 'response_item') items.set(record, addLive(payload));
      else if (record.type === 'compacted') {
        items.set(record, [{ blocks: [], isSummary: true }]);
        [live, turnStarts] = [[], []];
        asObjects(payload.replacement_history).forEach(addLive);
        if (live.length === 0) live.push(summaryMessage(payload.message));
      } else if (!BOOKKEEPING.has(record.type)) skips.record(record.type);
      else if (payload.type === 'thread_rolled_back') {
        const starts = turnStarts.splice(Math.max(turnStarts.length - asNumber(payload.num_turns), 0));
        for (const message of live.splice(starts[0] ?? live.length)) rolledBack.add(message);
      }
    }
    const header = asObject(records.find(({ type }) => type === 'session_meta')?.payload);
    const parent = parentOf(header);
    const billed = withRequests(records, items);
    if (parent !== undefined) for (const message of billed) message.thread ??= header.id;
    const history = [...items.values()].flat().map((message) => (rolledBack.has(message) ? undone(message) : message));
    return { history, live, billed, session: parent ?? header.id, project: header.cwd };
  },
  cut: cutBeforeTurn,
};

function startsTurn({ type, role, content }: JsonObject): boolean {
  if (role !== 'user') return type === 'agent_message';
  return !asList(content).some((part) => INJECTED.test(asString(asObject(part).text ?? part)));
}

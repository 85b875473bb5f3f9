import { asString, embeddedObject, type JsonObject } from '../../../json.js';
import type { LoggedBlock, LoggedMessage } from '../../../message.js';
import { nameSet, type Skips } from '../../../skips.js';
import { callBlock, resultBlock } from '../../blocks.js';

const PROMPTS = nameSet('task user_feedback');
const REPLIES = nameSet('text completion_result followup plan_mode_respond plan_mode_response act_mode_respond');
const OUTPUTS = nameSet(`command_output mcp_server_response browser_action_result subtask_result codebase_search_result
  user_feedback_diff`);
const CALLS = nameSet(`tool command use_mcp_server browser_action browser_action_launch new_task use_subagents condense
  summarize_task report_bug`);

/** Progress, notices and errors, which are for the user and not the model. */
const STATUS =
  /^(?:api_req|checkpoint|resume|shell_|hook|mcp_|condense_|sliding_|subagent|deleted_|task_progress|info)|error|_(?:reached|denied|applied)$/;

/** An entry of `ui_messages.json`. */
export function isScreenEntry(record: JsonObject): boolean {
  return (
    (record.type === 'say' || record.type === 'ask') && record.ts !== undefined && record[record.type] !== undefined
  );
}

export function kindOf(entry: JsonObject): unknown {
  return entry[asString(entry.type)];
}

/** Many entries have JSON for their text. */
export function detailsOf({ text }: JsonObject): JsonObject {
  return embeddedObject(asString(text)) ?? {};
}

/** The dialogue as the screen showed it. Each request's reply has its time. */
export function readScreen(entries: readonly JsonObject[], skips: Skips): LoggedMessage[] {
  const sent = entries.map((entry) => (kindOf(entry) === 'api_req_started' ? asString(detailsOf(entry).request) : ''));
  // Where a request quotes the prompts and results that it sent, the screen's own copy is second and can be shorter.
  const lastQuote = sent.findLastIndex(Boolean);
  const messages: LoggedMessage[] = [];
  for (const [index, entry] of entries.entries()) {
    // Older releases show the task as the first text.
    const kind = index === 0 && kindOf(entry) === 'text' ? 'task' : kindOf(entry);
    if (kind === 'api_req_started') {
      messages.push(...quoted(sent[index] ?? ''), { from: 'assistant', blocks: [], request: { time: entry.ts } });
    } else if (index > lastQuote || !(PROMPTS.has(kind) || OUTPUTS.has(kind))) {
      const block = readEntry(kind, entry, skips);
      if (block?.content) append(messages, block);
    }
  }
  return messages;
}

function readEntry(kind: unknown, entry: JsonObject, skips: Skips): LoggedBlock | undefined {
  const { text, reasoning } = entry;
  if (PROMPTS.has(kind)) return { role: 'user', content: text };
  if (kind === 'reasoning') return { role: 'thinking', content: reasoning ?? text };
  if (kind === 'command') return callBlock('', 'execute_command', { command: asString(text).replace(/REQ_APP$/, '') });
  const { tool, screenshot, ...details } = detailsOf(entry);
  if (REPLIES.has(kind)) return { role: 'assistant', content: details.question ?? details.response ?? text };
  if (CALLS.has(kind)) return callBlock('', tool ?? kind, tool ? details : text);
  if (OUTPUTS.has(kind)) return text ? resultBlock('', [screenshot ? details : text], false) : undefined;
  if (!STATUS.test(asString(kind))) skips.part({ text }, kind);
  return undefined;
}

/** A reply and a command's output both come in pieces. */
function append(messages: LoggedMessage[], block: LoggedBlock): void {
  const from = block.role === 'toolResult' ? undefined : block.role === 'user' ? 'user' : 'assistant';
  const last = messages.at(-1);
  const output = last?.blocks[0]?.content;
  if (!last || last.from !== from || from === 'user') messages.push({ from, blocks: [block] });
  else if (from === undefined && Array.isArray(output)) output.push(block.content);
  else last.blocks.push(block);
}

function quoted(request: string): LoggedMessage[] {
  // Cline joins the blocks of a message with a blank line.
  const texts = request.split(/\n\n(?=<environment_details>|\[[\w.-]+(?: [^\n]*)?\] Result:)/);
  const blocks = texts.map(
    (text): LoggedBlock => ({ role: 'user', content: { text: text.replace('] Result:\n\n', '] Result:\n') } }),
  );
  return request === '' ? [] : [{ from: 'user', blocks }];
}

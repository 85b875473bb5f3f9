import { isObject } from '../../base/json.js';
import type { Part, TextPart } from '../../core/client.js';
import type { Block, Conversation, Message, Tool } from '../../core/conversation.js';
import { type Role, type Transcript, turnText } from '../../core/transcript.js';
import { findToolUses, turnsOf } from '../compactors/tool-calls.js';
import { AGENT_PROMPTS } from './prompts.js';

// A transcript keeps a call's arguments as text, whatever the tool.
const TOOL_SCHEMA = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };

/** Providers refuse a text block that is blank. */
export function textParts(text: string): TextPart[] {
  return /\S/.test(text) ? [{ type: 'text', text }] : [];
}

/** Adds blocks to the last message if that has the same role, so that roles take turns. */
export function append(messages: Message[], role: Message['role'], blocks: readonly Block[]): void {
  const last = messages.at(-1);
  if (last?.role === role) messages[messages.length - 1] = { role, blocks: [...last.blocks, ...blocks] };
  else if (blocks.length > 0) messages.push({ role, blocks });
}

/**
 * A case as an agent would send it. Providers want each call answered at the start of the next message, so a call or a
 * result whose other half is not there gets a stand-in. Text with no speaker is a file that the agent has read.
 */
export function toConversation(transcript: Transcript, system: string = AGENT_PROMPTS.system): Conversation {
  const messages: Message[] = [];
  const tools = new Map<string, Tool>();
  const uses = new Map(findToolUses(transcript).flatMap((use) => turnsOf(use).map(({ index }) => [index, use])));
  /** The ids of the calls that wait for a result, by the place of each in the transcript. */
  const open = new Map<number, string>();
  let calls = 0;

  function addResult(id: string, text: string, isError?: boolean): void {
    append(messages, 'user', [{ type: 'toolResult', id, content: textParts(text), isError }]);
  }
  function closeCalls(): void {
    for (const id of open.values()) addResult(id, AGENT_PROMPTS.noResult);
    open.clear();
  }
  function addText(role: 'user' | 'assistant', text: string): void {
    if (role === 'user' || messages.at(-1)?.role === 'user') closeCalls();
    append(messages, role, textParts(text));
  }
  function addCall(tool: string | undefined, input: string): string {
    if (messages.at(-1)?.role === 'user') closeCalls();
    const name = tool?.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool';
    const id = `call_${++calls}`;
    tools.set(name, { name, description: AGENT_PROMPTS.tool, schema: TOOL_SCHEMA });
    append(messages, 'assistant', [{ type: 'toolCall', id, name, input: { input } }]);
    return id;
  }

  for (const [index, turn] of transcript.turns.entries()) {
    const { role, text, tool, isError } = turn;
    if (role === 'toolCall') open.set(index, addCall(tool, text));
    else if (role === 'plain') addResult(addCall('read', ''), text);
    else if (role === 'toolResult') {
      const call = uses.get(index)?.call;
      addResult(open.get(call?.index ?? -1) ?? addCall(call?.turn.tool, ''), text, isError);
      open.delete(call?.index ?? -1);
    }
    // A provider takes thinking back only with a signature of its own.
    else addText(role === 'user' ? role : 'assistant', role === 'thinking' ? turnText(turn) : text);
  }
  addText('user', AGENT_PROMPTS.closing);
  const opening: Message[] = [];
  append(opening, 'system', textParts(system));
  if (messages[0]?.role !== 'user') append(opening, 'user', textParts(AGENT_PROMPTS.opening));
  return { messages: [...opening, ...messages], tools: [...tools.values()] };
}

function inputText(input: unknown): string {
  const isOurs = isObject(input) && Object.keys(input).length === 1;
  return isOurs && typeof input.input === 'string' ? input.input : JSON.stringify(input);
}

/** All that a conversation holds, in order and tagged like a transcript. */
export function flatten({ messages, tools }: Conversation): Part[] {
  const instruction = (text: string): Part => ({ type: 'text', text, label: 'instruction' });
  const tagged = (role: Role, text: string, tool?: string): Part => ({
    type: 'text',
    text: turnText({ role, tool, text }),
  });
  const toParts = (block: Block, role: Role | 'system'): Part[] => {
    if (block.type === 'image') return [block];
    if (block.type === 'toolCall') return [tagged('toolCall', inputText(block.input), block.name)];
    if (block.type === 'toolResult') return block.content.flatMap((part) => toParts(part, 'toolResult'));
    return [role === 'system' ? instruction(block.text) : tagged(role, block.text)];
  };
  return [
    ...(tools.length > 0 ? [instruction(JSON.stringify({ tools }))] : []),
    ...messages.flatMap(({ role, blocks }) => blocks.flatMap((block) => toParts(block, role))),
  ];
}

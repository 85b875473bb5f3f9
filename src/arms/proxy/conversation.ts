import { isObject } from '../../base/json.js';
import type { Part, TextPart } from '../../core/client.js';
import type { Block, Conversation, Message, Tool } from '../../core/conversation.js';
import { type Role, type Transcript, turnText } from '../../core/transcript.js';
import { instruction } from '../pages.js';
import { AGENT_PROMPTS } from './prompts.js';

// A call is sent as its text, which holds any planted values, and is all that a window keeps of a call that it cuts.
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
  const toolOf = new Map<string | undefined, string | undefined>();
  /** The calls that wait for a result: from the transcript's id for each to the one that is sent. */
  const open = new Map<string | undefined, string>();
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

  for (const turn of transcript.turns) {
    const { role, text, tool, callId, isError } = turn;
    if (role === 'toolCall') {
      if (open.has(callId)) closeCalls();
      open.set(callId, addCall(tool, text));
      toolOf.set(callId, tool);
    } else if (role === 'plain') addResult(addCall('read', ''), text);
    else if (role === 'toolResult') {
      addResult(open.get(callId) ?? addCall(toolOf.get(callId), ''), text, isError);
      open.delete(callId);
    }
    // Only a migrated run still sends thinking, which a provider takes back only with a signature of its own.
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

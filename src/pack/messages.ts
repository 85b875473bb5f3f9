import { asObject, asObjects, asString, type JsonObject } from '../transcripts/json.js';
import { type Api, type BlockKind, blocksIn, ON_THE_SERVER } from './api.js';
import { isThinking } from './thinking.js';

const MAX_MARKS = 4;
const ROLES = new Set<unknown>(['user', 'assistant', 'system']);
const ATTACHMENTS = new Set<unknown>(['image', 'document']);

const text = (words: string): JsonObject => ({ type: 'text', text: words });

/** Chat Completions has a list of `messages` too, and a plain one differs only in its model. */
function isChat(body: JsonObject, messages: readonly JsonObject[]): boolean {
  const hasChatFields = messages[0]?.role === 'system' || 'max_completion_tokens' in body;
  if (hasChatFields || messages.some((message) => !ROLES.has(message.role) || 'tool_calls' in message)) return true;
  const callsTools = (message: JsonObject): boolean =>
    asObjects(message.content).some(({ type }) => type === 'tool_use');
  return !(/claude/i.test(asString(body.model)) || 'system' in body || messages.some(callsTools));
}

function readReply(block: JsonObject): BlockKind {
  const { type, id, name, caller, citations } = block;
  if (type === 'tool_use' && (asObject(caller).type ?? 'direct') === 'direct') return { is: 'call', id, tool: name };
  return { is: isThinking(block) || (type === 'text' && asObjects(citations).length === 0) ? 'reply' : 'opaque' };
}

function readAnswer(block: JsonObject): BlockKind {
  if (block.type === 'text' || ATTACHMENTS.has(block.type)) return { is: 'user', block };
  const attachments = asObjects(block.content).filter(({ type }) => type !== 'text');
  const isPlain = block.type === 'tool_result' && attachments.every(({ type }) => ATTACHMENTS.has(type));
  // A call that is still running gets more results in later messages.
  const isDone = block.status !== 'running';
  return isPlain && isDone ? { is: 'result', id: block.tool_use_id, attachments } : { is: 'opaque' };
}

/** Anthropic's Messages API. */
export const messagesApi: Api = {
  name: 'messages',
  field: 'messages',
  obstacle(body, messages) {
    if (body.thread) return ON_THE_SERVER;
    const edits = asObjects(asObject(body.context_management).edits);
    if (edits.some(({ type }) => asString(type).startsWith('clear_tool_uses'))) {
      return 'The server clears old tool results, and could not clear their pages.';
    }
    return isChat(body, messages) ? 'The body is of Chat Completions, and not of Messages or Responses.' : undefined;
  },
  isReply: ({ role }) => role === 'assistant',
  // One that failed has no content, and the server passes over it.
  isCompaction: ({ content }) => asObjects(content).some((block) => block.type === 'compaction' && !!block.content),
  contents({ role, content }) {
    if (role === 'system') return [{ is: 'opaque' }];
    const blocks = typeof content === 'string' ? [text(content)] : asObjects(content);
    return blocks.map(role === 'user' ? readAnswer : readReply);
  },
  imageData: ({ type, source }) => (type === 'image' ? asString(asObject(source).data) : undefined),
  text,
  image: (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }),
  // Roles still alternate, and the message before the pages stays as it was.
  leadIn: () => [{ role: 'assistant', content: [text('(The next steps are on the pages that follow.)')] }],
  cache: {
    field: 'cache_control',
    lookback: 20,
    budget(body) {
      const outside = [body, ...[body.tools, body.system].flatMap(asObjects).flatMap(blocksIn)];
      return { marks: MAX_MARKS - outside.filter((one) => one.cache_control).length, atEnd: body.cache_control };
    },
    // A mark may not outlive an earlier one, so it takes the lifetime of the next.
    mark: ({ next }) => ({ type: 'ephemeral', ...asObject(next) }),
  },
};

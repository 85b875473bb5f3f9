import { asObject, asObjects, asString, type JsonObject } from '../transcripts/json.js';
import { type Api, type BlockKind, ON_THE_SERVER } from './api.js';

const MAX_MARKS = 4;
const CALLS = new Set<unknown>(['function_call', 'custom_tool_call', 'shell_call']);
const OUTPUTS = new Set<unknown>([...CALLS].map((call) => `${call}_output`));
const ATTACHMENTS = new Set<unknown>(['input_image', 'input_file']);
/** The items without a role that the agent writes. */
const FROM_AGENT = /_output$|^(?:mcp_approval_response|additional_tools|compaction_trigger)$/;
const OPAQUE: BlockKind = { is: 'opaque' };

const text = (words: string): JsonObject => ({ type: 'input_text', text: words });

function isImplicit(body: JsonObject): boolean {
  return asObject(body.prompt_cache_options).mode !== 'explicit';
}

function readCall({ call_id: id, name = 'shell', caller, environment }: JsonObject): BlockKind {
  const isAgents =
    (asObject(caller).type ?? 'direct') === 'direct' && (asObject(environment).type ?? 'local') === 'local';
  return isAgents ? { is: 'call', id, tool: name } : OPAQUE;
}

function readOutput({ call_id: id, output }: JsonObject): BlockKind {
  // A shell's output is a list of objects with no type.
  const attachments = asObjects(output).filter(({ type = 'input_text' }) => type !== 'input_text');
  return attachments.every(({ type }) => ATTACHMENTS.has(type)) ? { is: 'result', id, attachments } : OPAQUE;
}

function readPart(role: unknown, block: JsonObject): BlockKind {
  if (role === 'user')
    return block.type === 'input_text' || ATTACHMENTS.has(block.type) ? { is: 'user', block } : OPAQUE;
  const isPlain = typeof (block.text ?? block.refusal) === 'string' && asObjects(block.annotations).length === 0;
  return role === 'assistant' && isPlain ? { is: 'reply' } : OPAQUE;
}

/** OpenAI's Responses API. It drops the reasoning that a repack invalidates by itself. */
export const responsesApi: Api = {
  name: 'responses',
  field: 'input',
  obstacle(body, items) {
    const hasReference = items.some(({ type, role }) => (type ?? role ?? 'item_reference') === 'item_reference');
    return body.previous_response_id || body.conversation || hasReference ? ON_THE_SERVER : undefined;
  },
  isReply: ({ role, type }) => (role === undefined ? !FROM_AGENT.test(asString(type)) : role === 'assistant'),
  isCompaction: ({ type }) => type === 'compaction',
  contents(item) {
    const { type = 'message', role, content } = item;
    if (CALLS.has(type)) return [readCall(item)];
    if (OUTPUTS.has(type)) return [readOutput(item)];
    if (type !== 'message') return [type === 'reasoning' ? { is: 'reply' } : OPAQUE];
    return (typeof content === 'string' ? [text(content)] : asObjects(content)).map((part) => readPart(role, part));
  },
  imageData({ type, image_url: url }) {
    if (type !== 'input_image' && type !== 'computer_screenshot') return undefined;
    return typeof url === 'string' && url.startsWith('data:') ? url.slice(url.indexOf(',') + 1) : '';
  },
  text,
  image: (data, detail = 'auto') => ({ type: 'input_image', image_url: `data:image/png;base64,${data}`, detail }),
  leadIn: () => [],
  cache: {
    field: 'prompt_cache_breakpoint',
    lookback: 0,
    budget: (body) => (isImplicit(body) ? { marks: MAX_MARKS - 1, atEnd: true } : { marks: MAX_MARKS }),
    // Earlier models refuse a mark, and explicit mode with no mark is how an agent turns the cache off.
    mark: ({ body, hasMarks, isExplicit }) =>
      hasMarks || (isExplicit && isImplicit(body)) ? { mode: 'explicit' } : undefined,
  },
};

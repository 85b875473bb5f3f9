import { profileChecksum } from '../../../src/pack/profile.js';
import { encodePng } from '../../../src/render/png.js';
import { signatureAfter } from './rules.js';

export const CLAUDE = 'claude-opus-5-5';
export const GPT = 'gpt-5.6-sol';

const earlier = { arm: 'focus-7', fingerprint: 'of another page' };
/** As a version that drew another page would have printed it. */
export const STALE_PROFILE = { ...earlier, checksum: profileChecksum(earlier) };

export function fileText(number, lines = 30) {
  const line = (at) =>
    `export const retry${number}x${at} = (wait) => Math.min(wait * ${at + 2}, limit); // step ${number}`;
  return Array.from({ length: lines }, (_, at) => line(at)).join('\n');
}

/** A blank PNG in base64. Its height tells it from others. */
export function picture(height, width = 3) {
  const png = encodePng({ width, height, format: 'grey', bytes: new Uint8Array((width + 1) * height) });
  return Buffer.from(png).toString('base64');
}

export const image = (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } });
const inputImage = (data) => ({ type: 'input_image', image_url: `data:image/png;base64,${data}`, detail: 'auto' });
const text = (words) => ({ type: 'text', text: words });

/**
 * The nth round of a conversation, whose reply is to the request `sent`. A step has `calls` (1 by default), `lines` in
 * each result, and may have `thinks`, `says` (the user's words), `attaches` (a PNG in a result), `shows` (one from the
 * user), `searches` (a server tool), `instructs` (a system message) and `asBlocks`.
 */
const ROUNDS = {
  messages(step, number, sent) {
    const { calls = 1, thinks, says, attaches, shows, asBlocks } = step;
    const ids = Array.from({ length: calls }, (_, call) => `toolu_${number}_${call}`);
    const signature = thinks && signatureAfter(sent);
    const thought =
      thinks === 'redacted'
        ? { type: 'redacted_thinking', data: signature }
        : { type: 'thinking', thinking: `Private thought ${number}.`, signature };
    const search = [
      { type: 'server_tool_use', id: `srvtoolu_${number}`, name: 'web_search', input: { query: 'retry' } },
      { type: 'web_search_tool_result', tool_use_id: `srvtoolu_${number}`, content: [{ encrypted_content: 'sealed' }] },
    ];
    const reply = [
      ...(thinks ? [thought] : []),
      ...(step.searches ? search : []),
      text(`Step ${number}.`),
      ...ids.map((id) => ({ type: 'tool_use', id, name: 'read', input: { path: `src/${id}.ts` } })),
    ];
    const output = fileText(number, step.lines);
    const results = ids.map((id, call) => {
      const attached = attaches && call === 0 ? [image(attaches)] : [];
      const content = asBlocks || attached.length > 0 ? [text(output), ...attached] : output;
      return { type: 'tool_result', tool_use_id: id, content };
    });
    const words = says ?? (calls === 0 ? `Go on from step ${number}.` : undefined);
    const answer = [...results, ...(words ? [text(words)] : []), ...(shows ? [image(shows)] : [])];
    return [
      { role: 'assistant', content: reply.length === 1 && !asBlocks ? reply[0].text : reply },
      { role: 'user', content: answer.length === 1 && words && !asBlocks ? words : answer },
      ...(step.instructs ? [{ role: 'system', content: `Rule ${number}.` }] : []),
    ];
  },
  input(step, number) {
    const { calls = 1, says, attaches, shows, asBlocks } = step;
    const ids = Array.from({ length: calls }, (_, call) => `call_${number}_${call}`);
    const output = fileText(number, step.lines);
    const words = says ?? (calls === 0 ? `Go on from step ${number}.` : undefined);
    const parts = [...(words ? [{ type: 'input_text', text: words }] : []), ...(shows ? [inputImage(shows)] : [])];
    const summary = [{ type: 'summary_text', text: `Private thought ${number}.` }];
    return [
      ...(step.thinks ? [{ type: 'reasoning', id: `rs_${number}`, summary, encrypted_content: 'sealed' }] : []),
      ...(step.searches ? [{ type: 'web_search_call', id: `srvtoolu_${number}`, status: 'completed' }] : []),
      {
        type: 'message',
        role: 'assistant',
        content: [{ type: 'output_text', text: `Step ${number}.`, annotations: [] }],
      },
      ...ids.map((id) => ({ type: 'function_call', call_id: id, name: 'read', arguments: `{"path":"src/${id}.ts"}` })),
      ...ids.map((id, call) => {
        const attached = attaches && call === 0 ? [inputImage(attaches)] : [];
        const isList = asBlocks || attached.length > 0;
        return {
          type: 'function_call_output',
          call_id: id,
          output: isList ? [{ type: 'input_text', text: output }, ...attached] : output,
        };
      }),
      ...(parts.length > 0 ? [{ role: 'user', content: asBlocks || shows ? parts : words }] : []),
      ...(step.instructs ? [{ role: 'developer', content: `Rule ${number}.` }] : []),
    ];
  },
};

export function firstRequest(api, fields = {}) {
  const prompt = [{ role: 'user', content: 'Find out why jobs wait so long.' }];
  const tool = { name: 'read', description: 'Reads a file.' };
  return api === 'messages'
    ? { model: CLAUDE, max_tokens: 100, system: [text('Be brief.')], tools: [tool], messages: prompt, ...fields }
    : { model: GPT, instructions: 'Be brief.', tools: [{ type: 'function', ...tool }], input: prompt, ...fields };
}

/** The agent's next request. `sent` is the last one as the provider got it. */
export function nextRequest(body, step, number, sent = body) {
  const field = body.messages ? 'messages' : 'input';
  return { ...body, [field]: [...body[field], ...ROUNDS[field](step, number, sent)] };
}

/** The request after some rounds, none of which was packed. */
export function requestAfter(api, rounds, stepAt = () => ({}), fields = {}) {
  let body = firstRequest(api, fields);
  for (let number = 0; number < rounds; number++) body = nextRequest(body, stepAt(number), number);
  return body;
}

/** A copy with cache marks where an agent sets them: on the tools, the system prompt, and its `last` user messages. */
export function withMarks(given, { tools, system, last = 0, top, ttl } = {}) {
  const body = structuredClone(given);
  if (!body.messages) {
    const lists = body.input.map((item) => (item.role === 'user' ? item.content : item.output)).filter(Array.isArray);
    for (const parts of lists.toReversed().slice(0, last)) parts.at(-1).prompt_cache_breakpoint = { mode: 'explicit' };
    return body;
  }
  const lists = body.messages.filter(({ role, content }) => role === 'user' && Array.isArray(content));
  const marked = [tools && body.tools[0], system && body.system[0], top && body];
  marked.push(
    ...lists
      .toReversed()
      .slice(0, last)
      .map(({ content }) => content.at(-1)),
  );
  for (const block of marked.filter(Boolean)) block.cache_control = { type: 'ephemeral', ...(ttl && { ttl }) };
  return body;
}

export function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

import { createHash } from 'node:crypto';
import { imageTokens } from '../../../src/models/models.js';
import { countTokens } from '../../../src/models/text-tokens.js';

/** What the two APIs are documented to refuse and to bill. It shares no code with src/pack. */

const LOOKBACK = 20;
const MINUTE = 60_000;
const MARKS = ['cache_control', 'prompt_cache_breakpoint'];

const sha = (text) => createHash('sha1').update(text).digest('hex');
export const unmarkedJson = (value) => JSON.stringify(value, (key, inner) => (MARKS.includes(key) ? undefined : inner));
export const isThinking = ({ type }) => type === 'thinking' || type === 'redacted_thinking';
const listOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
const partsOf = (block) => [...[block.content, block.output].filter(Array.isArray).flat().flatMap(partsOf), block];

/** A body as the model gets it: its blocks in order, each with its speaker. */
export function blocksOf(body) {
  const entries = body.messages ?? body.input;
  return [
    ...(body.tools ?? []).map((block) => ({ role: 'tools', block })),
    ...listOf(body.system ?? body.instructions).map((block) => ({ role: 'system', block })),
    ...entries.flatMap((entry) =>
      entry.role ? listOf(entry.content).map((block) => ({ role: entry.role, block })) : { role: 'item', block: entry },
    ),
  ];
}

function pngOf({ type, source, image_url }) {
  if (type !== 'image' && type !== 'input_image') return undefined;
  return source?.data ?? image_url.split(',')[1];
}

export function imagesOf(body) {
  return blocksOf(body).flatMap(({ block }) => partsOf(block).flatMap((part) => pngOf(part) ?? []));
}

export function sizeOf(base64) {
  const header = Buffer.from(base64.slice(0, 32), 'base64');
  return { width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
}

/** Each mark with the index of its block. */
export function marksOf(body) {
  const blocks = blocksOf(body);
  const marks = blocks.flatMap(({ block }, at) =>
    partsOf(block).flatMap((part) => MARKS.flatMap((field) => (part[field] ? { at, ...part[field] } : []))),
  );
  const isImplicit = body.input && body.prompt_cache_options?.mode !== 'explicit';
  return body.cache_control || isImplicit ? [...marks, { at: blocks.length - 1, ...body.cache_control }] : marks;
}

function refuseUnless(holds, message) {
  if (!holds) throw new Error(message);
}

/** What a thinking block that follows these blocks is bound to: all of them but the thinking, and the last thought. */
function bindings(blocks) {
  let [history, thought] = ['', ''];
  const all = blocks.map(({ role, block }) => {
    const binding = { history, thought };
    if (isThinking(block)) thought = sha(block.signature ?? block.data);
    else history = sha(history + role + unmarkedJson(block));
    return binding;
  });
  return [...all, { history, thought }];
}

export function signatureAfter(body) {
  const { history, thought } = bindings(blocksOf(body)).at(-1);
  return `${history}.${thought}`;
}

function checkThinking(body) {
  if (/claude-\w+-4/.test(body.model)) {
    const spoke = body.messages.findLastIndex(
      ({ role, content }) => role === 'user' && !listOf(content).some(({ type }) => type === 'tool_result'),
    );
    const opening = body.messages.slice(spoke).find(({ role }) => role === 'assistant');
    const isFine = body.thinking?.type !== 'enabled' || !opening || isThinking(listOf(opening.content)[0]);
    return refuseUnless(isFine, 'The final assistant turn must start with a thinking block.');
  }
  const blocks = blocksOf(body);
  const bound = bindings(blocks);
  for (const [at, { block }] of blocks.entries()) {
    if (!isThinking(block)) continue;
    const [history, thought] = (block.signature ?? block.data).split('.');
    // Thinking may be dropped from the front, but not from the middle.
    const isValid = history === bound[at].history && ['', thought].includes(bound[at].thought);
    refuseUnless(isValid, 'Invalid signature in thinking block. The block is bound to a different conversation.');
  }
}

function checkMessages(body) {
  let open = [];
  for (const [index, { role, content }] of body.messages.entries()) {
    const blocks = listOf(content);
    refuseUnless(role !== 'assistant' || index > 0, 'The first message must be from the user.');
    refuseUnless(
      role !== 'user' || body.messages[index - 1]?.role !== 'system',
      'A reply must follow a system message.',
    );
    refuseUnless(
      blocks.length > 0 && blocks.every(({ text = '.' }) => text.trim()),
      `messages.${index}: empty content.`,
    );
    const results = blocks.filter(({ type }) => type === 'tool_result');
    const answered = blocks.slice(0, results.length).map(({ tool_use_id }) => tool_use_id);
    refuseUnless(answered.sort().join() === open.sort().join(), `messages.${index}: tool_use and tool_result differ.`);
    open = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
  }
  const lifetimes = marksOf(body).map(({ ttl = '5m' }) => ttl);
  refuseUnless(lifetimes.join() === lifetimes.toSorted().join(), 'A 1h cache mark must not come after a 5m one.');
  const sizes = imagesOf(body).map(sizeOf);
  const isSmall = sizes.every(({ width, height }) => Math.max(width, height) <= 2000);
  refuseUnless(sizes.length <= 20 || isSmall, 'With more than 20 images, no side may be over 2000 px.');
  checkThinking(body);
}

function checkResponses(body) {
  const open = new Set();
  for (const [index, { type, call_id, role, content }] of body.input.entries()) {
    if (type === 'function_call') open.add(call_id);
    if (type === 'function_call_output') refuseUnless(open.delete(call_id), `No call found for ${call_id}.`);
    const next = body.input[index + 1];
    refuseUnless(type !== 'reasoning' || (next && next.role !== 'user'), 'A reasoning item lacks its following item.');
    const isInput = (part) => part.type.startsWith('input_') && (part.type !== 'input_image' || part.detail);
    refuseUnless(role !== 'user' || typeof content === 'string' || content.every(isInput), `input.${index}: bad part.`);
  }
  refuseUnless(open.size === 0, 'No output found for a function call.');
  const takesMarks = /gpt-(?:5\.6|6)/.test(body.model);
  refuseUnless(takesMarks || !JSON.stringify(body).includes(MARKS[1]), 'This model takes no breakpoints.');
}

/** Throws what the provider would say to a request that it does not take. */
export function check(body, { maxImages = 600, maxBytes = 32e6 } = {}) {
  refuseUnless(marksOf(body).length <= 4, 'At most 4 cache marks may be given.');
  refuseUnless(imagesOf(body).length <= maxImages, `At most ${maxImages} images may be given.`);
  refuseUnless(Buffer.byteLength(JSON.stringify(body)) <= maxBytes, 'The request is too large.');
  (body.messages ? checkMessages : checkResponses)(body);
}

function tokensOf(block, model) {
  const png = pngOf(block);
  if (png) return 3 + imageTokens(model, sizeOf(png).width, sizeOf(png).height);
  const inner = block.content ?? block.output;
  if (inner) return listOf(inner).reduce((sum, part) => sum + tokensOf(part, model), 3);
  const words = block.input ? [block.name, ...Object.entries(block.input).flat()] : undefined;
  const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  return 3 + countTokens(block.text ?? block.thinking ?? words?.map(asText).join('\n') ?? unmarkedJson(block));
}

/** A prompt cache. It gives the tokens of each request: in all, read and written. Text is counted with o200k. */
export function promptCache() {
  const expiries = new Map();
  const counts = new Map();
  return (body, now = 0) => {
    let [key, total] = [body.model, 0];
    const prefixes = blocksOf(body).map(({ role, block }) => {
      const own = sha(role + unmarkedJson(block));
      if (!counts.has(own)) counts.set(own, tokensOf(block, body.model));
      [key, total] = [sha(key + own), total + counts.get(own)];
      return { key, total };
    });
    const marks = marksOf(body);
    const reach = body.messages ? LOOKBACK : Infinity;
    const hit = marks
      .flatMap(({ at }) => prefixes.slice(Math.max(0, at + 1 - reach), at + 1))
      .findLast((prefix) => expiries.get(prefix.key) > now);
    for (const { at, ttl } of marks) expiries.set(prefixes[at].key, now + (ttl === '1h' ? 60 : 5) * MINUTE);
    const read = hit?.total ?? 0;
    return { input: total, read, written: (prefixes[marks.at(-1)?.at]?.total ?? 0) - read };
  };
}

/** In tokens at the price of uncached input. */
export function costOf({ input, read, written }) {
  return input - read - written + 0.1 * read + 1.25 * written;
}

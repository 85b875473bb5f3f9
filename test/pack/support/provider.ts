import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { check, promptCache, signatureAfter } from './rules.js';

function message(body, { says, call, thinks }, number, { input, read, written }) {
  const content = [
    ...(thinks ? [{ type: 'thinking', thinking: `Thought ${number}.`, signature: signatureAfter(body) }] : []),
    { type: 'text', text: says },
    ...(call ? [{ type: 'tool_use', id: `toolu_${number}`, ...call }] : []),
  ];
  const usage = {
    input_tokens: input - read - written,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    output_tokens: 20,
  };
  const stop_reason = call ? 'tool_use' : 'end_turn';
  const whole = {
    id: `msg_${number}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content,
    stop_reason,
    usage,
  };
  const starts = { thinking: { thinking: '', signature: '' }, text: { text: '' }, tool_use: { input: {} } };
  const deltas = ({ type, text, thinking, signature, input }) =>
    ({
      thinking: [
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature },
      ],
      text: [{ type: 'text_delta', text }],
      tool_use: [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }],
    })[type];
  const events = [
    { type: 'message_start', message: { ...whole, content: [], stop_reason: null } },
    ...content.flatMap((block, index) => [
      { type: 'content_block_start', index, content_block: { ...block, ...starts[block.type] } },
      ...deltas(block).map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
  return { whole, events };
}

function response(body, { says, call, thinks }, number, { input, read }) {
  const said = { type: 'output_text', text: says, annotations: [] };
  const called = {
    id: `fc_${number}`,
    call_id: `call_${number}`,
    name: call?.name,
    arguments: JSON.stringify(call?.input),
  };
  const output = [
    ...(thinks ? [{ type: 'reasoning', id: `rs_${number}`, summary: [], encrypted_content: `sealed-${number}` }] : []),
    { type: 'message', id: `msg_${number}`, role: 'assistant', status: 'completed', content: [said] },
    ...(call ? [{ type: 'function_call', ...called }] : []),
  ];
  const usage = { input_tokens: input, input_tokens_details: { cached_tokens: read }, output_tokens: 20 };
  const whole = { id: `resp_${number}`, object: 'response', status: 'completed', model: body.model, output, usage };
  const events = [
    { type: 'response.created', response: { ...whole, status: 'in_progress', output: [] } },
    ...output.flatMap((item, output_index) =>
      ['added', 'done'].map((step) => ({ type: `response.output_item.${step}`, output_index, item })),
    ),
    { type: 'response.completed', response: whole },
  ];
  return { whole, events };
}

/**
 * A loopback provider of both APIs that refuses what breaks their rules. `script(n)` is its nth reply, and
 * `limits` can be changed while it runs. `requests` holds each body, with its usage or its error. The header
 * `x-sent-at` is the clock of its cache.
 */
export async function strictProvider(script, limits = {}) {
  const bill = promptCache();
  const requests = [];
  let replies = 0;
  const server = createServer(async (request, out) => {
    const seen = { url: request.url, headers: request.headers, body: JSON.parse(await text(request)) };
    requests.push(seen);
    const json = (status, value) =>
      out.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    try {
      check(seen.body, limits);
    } catch ({ message }) {
      seen.error = message;
      return json(400, { type: 'error', error: { type: 'invalid_request_error', message } });
    }
    if (request.url.includes('count_tokens')) return json(200, { input_tokens: promptCache()(seen.body).input });
    seen.usage = bill(seen.body, Number(request.headers['x-sent-at'] ?? 0));
    const { whole, events } = (seen.body.messages ? message : response)(
      seen.body,
      script(replies),
      replies++,
      seen.usage,
    );
    if (!seen.body.stream) return json(200, whole);
    out.writeHead(200, { 'content-type': 'text/event-stream' });
    out.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, limits };
}

import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, it } from 'vitest';
import { packingFetch } from '../../src/index.js';
import { fileText, firstRequest } from './support/agent.js';
import { strictProvider } from './support/provider.js';
import { blocksOf, costOf, imagesOf, isThinking } from './support/rules.js';

const CALLS = 60;

const script = (number) => ({
  thinks: true,
  says: number < CALLS ? `Reading file ${number}.` : 'Done.',
  call: number < CALLS && { name: 'read', input: { number } },
});

/** Each runs the tool loop to its end, and gives the history that the program holds. */
const AGENTS = {
  async messages(url, fetch, isStreamed) {
    const { messages: api } = new Anthropic({ baseURL: url, apiKey: 'dummy', maxRetries: 0, fetch });
    const body = firstRequest('messages', { thinking: { type: 'adaptive' }, cache_control: { type: 'ephemeral' } });
    for (;;) {
      const { content } = await (isStreamed ? api.stream(body).finalMessage() : api.create(body));
      body.messages.push({ role: 'assistant', content });
      const call = content.find(({ type }) => type === 'tool_use');
      if (!call) return body;
      const result = { type: 'tool_result', tool_use_id: call.id, content: fileText(call.input.number) };
      body.messages.push({ role: 'user', content: [result] });
    }
  },
  async responses(url, fetch, isStreamed) {
    const { responses: api } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'dummy', maxRetries: 0, fetch });
    const body = firstRequest('responses', { store: false });
    for (;;) {
      const { output } = await (isStreamed ? api.stream(body).finalResponse() : api.create(body));
      body.input.push(...output);
      const call = output.find(({ type }) => type === 'function_call');
      if (!call) return body;
      const { number } = JSON.parse(call.arguments);
      body.input.push({ type: 'function_call_output', call_id: call.call_id, output: fileText(number) });
    }
  },
};

const totalCost = ({ requests }) => requests.reduce((sum, { usage }) => sum + costOf(usage), 0);

it.each([
  ['messages', 'whole'],
  ['messages', 'streamed'],
  ['responses', 'whole'],
  ['responses', 'streamed'],
])('takes the SDK of %s through 60 tool calls, %s, for less', async (api, how) => {
  const [packed, plain] = [await strictProvider(script), await strictProvider(script)];
  const events = [];
  const fetch = packingFetch({ arm: 'focus-7' }, { onEvent: (event) => events.push(event) });
  const history = await AGENTS[api](packed.url, fetch, how === 'streamed');
  await AGENTS[api](plain.url, undefined, how === 'streamed');

  expect(packed.requests.map(({ error }) => error)).toEqual(Array(CALLS + 1).fill(undefined));
  expect(events.map(({ type }) => type)).toEqual([...Array(7).fill('unpacked'), ...Array(54).fill('packed')]);
  expect(events.map(({ pages }) => pages)).toEqual(packed.requests.map(({ body }) => imagesOf(body).length));
  const last = packed.requests.at(-1);
  expect(JSON.stringify(last.body)).not.toContain('retry48x0');
  expect(JSON.stringify(last.body)).toContain('retry49x0');
  expect(JSON.stringify(last.headers)).toContain('dummy');
  expect([imagesOf(history), JSON.stringify(history).includes('retry0x0')]).toEqual([[], true]);
  // Claude keeps what it has thought since the repack at 52.
  const thoughts = blocksOf(last.body).filter(({ block }) => isThinking(block) || block.type === 'reasoning');
  expect(thoughts).toHaveLength(api === 'messages' ? CALLS - 52 : CALLS - 49);

  const misses = packed.requests.flatMap(({ usage }, at) =>
    usage.read < packed.requests[at - 1]?.usage.input ? at : [],
  );
  expect(misses).toEqual([7, 27, 52]);
  expect(packed.requests[52].usage.read).toBeGreaterThan(packed.requests[27].usage.read);
  expect(totalCost(packed)).toBeLessThan(0.8 * totalCost(plain));
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadTranscripts } from '../../../src/transcripts/load.js';
import { scratch } from '../../support/cli.js';

const said = (turn) => ({ role: turn % 2 === 0 ? 'user' : 'assistant', content: `Turn ${turn}` });
const before = (turn) => Array.from({ length: turn }, (_, earlier) => said(earlier));

const APIS = {
  messages: (turn) => [
    { model: 'claude-opus-5', system: 'Be brief.', messages: before(turn) },
    { id: `msg_${turn}`, type: 'message', ...said(turn), usage: { input_tokens: 100 * turn, output_tokens: 5 } },
  ],
  responses: (turn) => [
    { model: 'gpt-5.5', input: before(turn) },
    { id: `resp_${turn}`, output: [said(turn)], usage: { input_tokens: 100 * turn, output_tokens: 5 } },
  ],
  chat: (turn) => [
    { model: 'gpt-5.5', messages: before(turn) },
    {
      id: `chat_${turn}`,
      choices: [{ message: said(turn) }],
      usage: { prompt_tokens: 100 * turn, completion_tokens: 5 },
    },
  ],
};

describe.each(Object.entries(APIS))('a request and its response of the %s API', (_, exchange) => {
  it.each([
    ['in turn', (request, response) => [request, response]],
    ['as one record', (request, response) => [{ request, response }]],
    ['each under "body"', (request, response) => [{ request: { body: request }, response: { body: response } }]],
  ])('give the conversation and its bill: %s', async (_form, recordsOf) => {
    const path = join(scratch(), 'log.jsonl');
    const records = [1, 3].flatMap((turn) => recordsOf(...exchange(turn)));
    writeFileSync(path, records.map((record) => JSON.stringify(record)).join('\n'));
    const [{ turns, requests }] = await loadTranscripts([path]);
    expect(turns.map(({ text }) => text)).toEqual(['Turn 0', 'Turn 1', 'Turn 2', 'Turn 3']);
    expect(requests.map(({ usage }) => usage.input)).toEqual([100, 300]);
  });
});

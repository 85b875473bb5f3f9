import { describe, expect, test } from 'vitest';
import { CLIENTS } from '../../../src/clients/clients.js';
import { batchClient } from '../../../src/clients/http/batch.js';
import type { HttpClientName } from '../../../src/core/model.js';
import { listen } from '../../support/provider.js';
import {
  canned,
  closing,
  httpClient,
  KEY,
  NAMES,
  never,
  type Overrides,
  optionsFor,
  provider,
  request,
} from '../setup.js';

const IDS = ['a', 'b', 'c', 'd'];
const HOUR = 3_600_000;
const usage = { input: 50, cacheRead: 0, cacheWrite: 0, output: 5, reasoning: 0 };

const openBatches = (name: HttpClientName, url: string, overrides?: Overrides) =>
  closing(batchClient(CLIENTS[name].batches, optionsFor(name, url, overrides)));
const submission = (requestIds = IDS, tag = 'ours') => ({ tag, requestIds, at: Date.now() });
const kinds = ({ replies }) => Object.fromEntries([...replies].map(([id, reply]) => [id, reply.kind ?? reply.text]));

async function setUp(name: HttpClientName, overrides?: Overrides) {
  const server = await provider({ answer: ({ prompt }) => ({ text: prompt.toUpperCase(), usage }), apiKey: KEY });
  const client = openBatches(name, server.url, overrides);
  const submit = (what = submission(), signal = never()) =>
    client.submit(
      what,
      what.requestIds.map((id) => request({ id, prompt: id })),
      signal,
    );
  const collect = ({ ticket }) => client.collect(ticket, IDS, never());
  return { server, batches: server.batches, client, submit, collect };
}

describe.each(NAMES)('%s', (name) => {
  test('a batch stays open until it ends, and its shuffled results are matched by id', async () => {
    const { batches, submit, collect } = await setUp(name);
    batches.hold = true;
    const ticket = await submit();
    expect(await collect(ticket)).toEqual({ status: 'collected', replies: new Map(), closed: false });

    batches.hold = false;
    const collected = await collect(ticket);
    expect(batches.submitted[0].results.map((line) => line.custom_id)).not.toEqual(IDS);
    expect(kinds(collected)).toEqual({ a: 'A', b: 'B', c: 'C', d: 'D' });
    expect(collected.replies.get('a')).toMatchObject({ usage, model: 'acme-1' });
    expect(collected.closed).toBe(true);
  });

  test('an item has the body of a direct call, is never streamed, and is no larger than predicted', async () => {
    const { server, client, submit } = await setUp(name, { gateway: { stream: true }, effort: 'low' });
    const asked = request({ id: 'a', prompt: 'a' });
    await submit(submission(['a']));
    await httpClient(name, server.url, { effort: 'low' }).ask(asked, never());
    const [{ body }, direct] = server.calls;
    expect(body).toEqual(direct.body);

    const url = name === 'chat' ? '/v1/chat/completions' : '/v1/responses';
    const entry = name === 'messages' ? { params: body } : { method: 'POST', url, body };
    expect(client.bytesOf(asked)).toBe(Buffer.byteLength(`${JSON.stringify({ custom_id: 'a', ...entry })}\n`));
  });

  test('expired and errored items are failures beside the answers', async () => {
    const { batches, submit, collect } = await setUp(name);
    batches.fate = ({ customId }) => ({ b: 'expired', c: 'errored' })[customId];
    const collected = await collect(await submit());
    expect(kinds(collected)).toEqual({ a: 'A', b: 'transient', c: 'transient', d: 'D' });
    expect(collected.replies.get('b').reason).toContain('expired');
    // Anthropic bills no item that errored. OpenAI does not say so of a 500.
    expect(['b', 'c'].map((id) => collected.replies.get(id).unbilled)).toEqual([
      true,
      name === 'messages' || undefined,
    ]);
  });

  test('a batch whose ticket was lost is found behind pages of later ones', async () => {
    const { batches, client, submit, collect } = await setUp(name);
    const lost = submission();
    const crash = new AbortController();
    Object.assign(batches, { withhold: true, onSubmit: () => crash.abort() });
    expect(await submit(lost, crash.signal)).toMatchObject({ kind: 'timeout' });

    batches.withhold = false;
    for (const tag of 'wxyz') await submit(submission([tag], tag));
    await submit(submission([...'mnop'], 'the same size'));

    const collected = await collect(await client.find(lost, never()));
    expect(kinds(collected)).toEqual({ a: 'A', b: 'B', c: 'C', d: 'D' });
    expect(collected.closed).toBe(true);
  });

  test('a submission that never arrived is not mistaken for an older or a smaller batch', async () => {
    const { batches, client, submit } = await setUp(name);
    await submit(submission(IDS, 'older'));
    batches.submitted[0].createdAt -= HOUR;
    await submit(submission(['a'], 'smaller'));
    expect(await client.find(submission(), never())).toBeNull();
  });

  test.each(['<html>Sign in</html>', '{}'])('%s proves neither "never arrived" nor "ended"', async (body) => {
    const client = openBatches(name, (await canned(body)).url);
    expect(await client.submit(submission(['r1']), [request()], never())).toMatchObject({ kind: 'transient' });
    expect(await client.find(submission(), never())).toMatchObject({ kind: 'transient' });
    expect(await client.collect('batch_1', IDS, never())).toMatchObject({ kind: 'transient' });
  });

  test('a download that lacks results does not close the batch', async () => {
    const { batches, submit, collect } = await setUp(name);
    const ticket = await submit();
    const { results } = batches.submitted[0];
    results[0] = results[1];
    expect(await collect(ticket)).toMatchObject({ kind: 'transient', reason: expect.stringContaining('3 of') });
  });

  test('a bad key and an unknown batch stop the run', async () => {
    const { collect } = await setUp(name);
    const missing = await collect({ ticket: 'gone' });
    expect(missing).toMatchObject({ kind: 'fatal', reason: expect.stringMatching(/batch.*ACME_API_KEY/) });
    const { submit } = await setUp(name, { connection: { apiKey: 'wrong' } });
    expect(await submit()).toMatchObject({ kind: 'fatal', reason: expect.stringContaining('key was refused') });
  });
});

test.each([
  ['token_limit_exceeded', 'Enqueued token limit reached.', 'rateLimit'],
  ['invalid_request', 'This model cannot be batched.', 'fatal'],
])('a batch that fails as a whole with %s closes and says why', async (code, message, kind) => {
  const { batches, submit, collect } = await setUp('responses');
  batches.failure = { code, message };
  const { replies, closed } = await collect(await submit());
  expect([...replies.values()]).toMatchObject(
    IDS.map(() => ({ kind, unbilled: true, reason: expect.stringContaining(message) })),
  );
  expect(closed).toBe(true);
});

test("someone else's Message Batch of the same size closes with no replies", async () => {
  const { client, submit, collect } = await setUp('messages');
  await submit(submission([...'mnop']));
  const collected = await collect(await client.find(submission(), never()));
  expect(collected).toEqual({ status: 'collected', replies: new Map(), closed: true });
});

test('the failures of an earlier Message Batch do not hide the answers of its repeat', async () => {
  const { batches, client, submit, collect } = await setUp('messages');
  batches.fate = ({ index }) => (index < IDS.length ? 'errored' : undefined);
  await submit();
  await submit();
  expect(kinds(await collect(await client.find(submission(), never())))).toEqual({ a: 'A', b: 'B', c: 'C', d: 'D' });
});

test("a Message Batch is found although our clock is ahead of the server's", async () => {
  const serverTime = new Date(Date.now() - 2 * HOUR);
  const batch = {
    id: 'm1',
    processing_status: 'in_progress',
    created_at: serverTime,
    request_counts: { processing: 4 },
  };
  const server = await canned({ data: [batch], has_more: false }, 200, {
    'content-type': 'application/json',
    date: serverTime.toUTCString(),
  });
  expect(await openBatches('messages', server.url).find(submission(), never())).toMatchObject({ ticket: 'm1' });
});

test('an item that failed keeps the usage that it states', async () => {
  const { batches, submit, collect } = await setUp('responses');
  const ticket = await submit();
  const [first, second] = batches.submitted[0].results;
  first.response.body.status = 'failed';
  second.response.status_code = 500;
  const { replies } = await collect(ticket);
  for (const { custom_id } of [first, second])
    expect(replies.get(custom_id)).toMatchObject({ kind: 'transient', usage });
});

test("an OpenAI batch's upload expires, and its files are deleted only when it is discarded", async () => {
  const { batches, client, submit, collect } = await setUp('chat');
  batches.fate = ({ customId }) => (customId === 'a' ? 'errored' : undefined);
  const { ticket } = await submit();
  await collect({ ticket });
  expect(batches).toMatchObject({ uploaded: [{ expiresAfter: 172_800 }], deleted: [] });
  expect(await client.discard(ticket, never())).toBeUndefined();
  expect(batches.deleted).toEqual([`${ticket}-output`, `${ticket}-errors`, batches.uploaded[0].id]);
});

test("a gateway that passes on xAI's own batch API is sent no transcript", async () => {
  const methods = [];
  const server = closing(
    await listen(({ method }, response) => {
      methods.push(method);
      response.end('{"batches":[]}');
    }),
  );
  const client = openBatches('responses', server.url, { model: { billing: { rule: 'xai' } } });
  const result = await client.submit(submission(['r1']), [request()], never());
  expect(result).toMatchObject({ kind: 'fatal', reason: expect.stringContaining('Drop --batch') });
  expect(methods).toEqual(['GET']);
});

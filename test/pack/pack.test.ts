import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { buildArm } from '../../src/arms/build.js';
import { loadTranscript, pack, renderPages } from '../../src/index.js';
import { countTokens } from '../../src/models/text-tokens.js';
import { openProfile } from '../../src/pack/profile.js';
import { createFontLibrary } from '../../src/render/fonts/fonts.js';
import { scratch } from '../support/cli.js';
import { CLAUDE, firstRequest, frozen, image, nextRequest, picture, requestAfter, withMarks } from './support/agent.js';
import { blocksOf, check, imagesOf, isThinking, marksOf, promptCache, sizeOf } from './support/rules.js';

const PROFILE = { arm: '5x8+reflow' };
const APIS = ['messages', 'responses'];
const CLEARING = { context_management: { edits: [{ type: 'clear_tool_uses_20250919' }] } };
const at = (round, step) => (number) => (number === round ? step : {});
const textsOf = (body) => blocksOf(body).flatMap(({ block }) => block.text ?? []);
const thoughtsOf = (body) => blocksOf(body).flatMap(({ block }) => (isThinking(block) ? block.thinking : []));

async function expectUnchanged(body, reason, profile = PROFILE) {
  const result = await pack(frozen(body), profile);
  expect(result.body).toBe(body);
  expect(result).toMatchObject({ pages: 0, reason: expect.stringMatching(reason) });
}

/** Each request of a session, packed, and checked as the provider would. */
async function play(first, rounds, stepAt, { profile = PROFILE, marks } = {}) {
  const results = [];
  let history = first;
  for (let number = 0; number <= rounds; number++) {
    const result = await pack(withMarks(history, marks), profile);
    check(result.body);
    results.push(result);
    history = nextRequest(history, stepAt(number), number, result.body);
  }
  return results;
}

describe('the pages', () => {
  it.each(APIS)('of %s are what the arm makes of a log of the same steps, with its words', async (api) => {
    const stepAt = (number) => ({ thinks: true, calls: 2, says: number === 2 ? 'Look at the limit.' : undefined });
    const log = join(scratch(), 'request.json');
    writeFileSync(log, JSON.stringify(requestAfter(api, 5, stepAt)));
    const turns = (await loadTranscript(log)).turns.slice(1).filter(({ role }) => role !== 'thinking');
    const arm = buildArm('focus-7+factsheet', { fonts: createFontLibrary() });
    const { parts } = await arm.pack({ turns }, { page: { width: 600, height: 120 }, countTokens });

    const { body, pages } = await pack(requestAfter(api, 7, stepAt), { arm: arm.name, page: '600x120' });
    expect(pages).toBeGreaterThan(1);
    expect(imagesOf(body)).toEqual(parts.flatMap(({ png }) => (png ? Buffer.from(png).toString('base64') : [])));
    expect(textsOf(body)).toEqual(expect.arrayContaining(parts.flatMap(({ text }) => text ?? [])));
    expect(parts.at(-1).label).toBe('factsheet');
  });

  it('are the size that the model keeps, unless the profile says', async () => {
    const firstPage = async (model) => {
      const body = requestAfter('messages', 7, () => ({ lines: 80 }), { model });
      return sizeOf(imagesOf((await pack(body, { arm: '7x10+reflow' })).body)[0]);
    };
    expect((await firstPage(CLAUDE)).height).toBeGreaterThan(1900);
    expect((await firstPage('claude-haiku-4-5')).height).toBeLessThanOrEqual(1568);
  });

  it('mask nothing, and show no thinking', async () => {
    const pagesOf = async (edit) => {
      const json = JSON.stringify(requestAfter('messages', 7, () => ({ thinks: true })));
      return imagesOf((await pack(JSON.parse(edit(json)), PROFILE)).body).join();
    };
    const withKey = (letter) => (json) => json.replace('retry0x0', `sk-ant-api03-${`Zq7${letter}`.repeat(20)}`);
    expect(await pagesOf(withKey('a'))).not.toBe(await pagesOf(withKey('b')));
    expect(await pagesOf((json) => json.replaceAll('Private', 'Other'))).toBe(await pagesOf((json) => json));
  });

  it('tell apart the tools of two namespaces', async () => {
    const pagesOf = async (namespace) => {
      const body = requestAfter('responses', 7);
      body.input[2].namespace = namespace;
      return imagesOf((await pack(body, PROFILE)).body).join();
    };
    expect(await pagesOf('mail')).not.toBe(await pagesOf('files'));
  });

  it('are drawn once: a repack draws its new ones, and calls at the same time share them', async () => {
    const profile = { ...PROFILE, pageChars: 20_001 };
    const draws = vi.spyOn(openProfile(profile).arm, 'pack');
    const counts = [];
    for (const rounds of [7, 26, 27, 28]) {
      const [first, second] = await Promise.all([1, 2].map(() => pack(requestAfter('messages', rounds), profile)));
      expect(first).toEqual(second);
      counts.push(draws.mock.calls.length);
    }
    expect(counts).toEqual([1, 1, 2, 2]);
  });

  it('do not change when the caller changes a result, or moves its marks', async () => {
    const body = requestAfter('messages', 7, () => ({ asBlocks: true, says: 'Go on.' }));
    const first = await pack(body, PROFILE);
    const kept = structuredClone(first.body);
    first.body.messages[2].content[1].source.data = 'spoiled';
    expect((await pack(body, PROFILE)).body).toEqual(kept);
    expect((await pack(withMarks(body, { last: 4 }), PROFILE)).body.messages[2]).toEqual(kept.messages[2]);
  });
});

describe('what no page can hold', () => {
  it("stays as it was: the user's words, a reminder beside a result, and a tool's image and document", async () => {
    const body = requestAfter('messages', 7, at(1, { says: 'Never touch\r\n  main. '.repeat(200) }));
    const reminder = { type: 'text', text: '<system-reminder>Plan first.</system-reminder>' };
    const document = { type: 'document', source: { type: 'text', media_type: 'text/plain', data: 'The contract.' } };
    body.messages[6].content.push(reminder);
    body.messages[8].content[0].content = [{ type: 'text', text: 'Two files.' }, image(picture(5)), document];

    const { content } = (await pack(frozen(body), PROFILE)).body.messages[2];
    expect(content.slice(-6)).toMatchObject([
      { text: expect.stringContaining('What the user sent') },
      body.messages[4].content[1],
      reminder,
      { text: 'Returned by the tool read in those steps:' },
      image(picture(5)),
      document,
    ]);
  });

  it.each([
    ['a compaction that failed', ([reply]) => reply.content.unshift({ type: 'compaction', content: null })],
    ['a block of a new kind', ([reply]) => reply.content.push({ type: 'hologram' })],
    ['a citation', ([reply]) => Object.assign(reply.content[0], { citations: [{ type: 'char_location' }] })],
    ['a call from code', ([reply]) => Object.assign(reply.content[1], { caller: { type: 'code_execution_20260120' } })],
    ['a call that is running', ([, answer]) => Object.assign(answer.content[0], { status: 'running' })],
    [
      'a tool that was found',
      ([, answer]) => Object.assign(answer.content[0], { content: [{ type: 'tool_reference' }] }),
    ],
    [
      'a call with no result',
      ([reply]) => reply.content.push({ type: 'tool_use', id: 'lost', name: 'read', input: {} }),
    ],
  ])('keeps its whole round in place: %s', async (_, change) => {
    const body = requestAfter('messages', 7);
    const round = body.messages.slice(5, 7);
    change(round);
    const packed = await pack(frozen(body), PROFILE);
    expect([packed.pages, packed.body.messages.slice(3, 5)]).toEqual([2, round]);
  });

  it("keeps its whole round in place: a server's call", async () => {
    const item = { type: 'mcp_call', id: 'mcp_1', name: 'find', arguments: '{}', output: 'Found.' };
    const body = requestAfter('responses', 7);
    body.input.splice(7, 0, item);
    expect((await pack(body, PROFILE)).body.input.slice(2, 6)).toEqual(body.input.slice(7, 11));
  });
});

it.each(APIS)(
  "packing of %s starts afresh at the server's compaction, whether or not the agent drops what came before",
  async (api) => {
    const field = api === 'messages' ? api : 'input';
    const compactedAt = (rounds) => {
      const body = requestAfter(api, rounds);
      const at = requestAfter(api, 30)[field].length;
      if (api === 'messages') body.messages[at].content.unshift({ type: 'compaction', content: 'So far.' });
      else body.input.splice(at, 0, { type: 'compaction', encrypted_content: 'sealed' });
      return [body, body[field].slice(0, at), { ...body, [field]: body[field].slice(at) }];
    };
    await expectUnchanged(compactedAt(37)[0], 'too short');
    const [whole, ignored, pruned] = compactedAt(38);
    const packed = await pack(pruned, PROFILE);
    expect(packed.pages).toBe(1);
    expect(await pack(whole, PROFILE)).toEqual({
      ...packed,
      body: { ...whole, [field]: [...ignored, ...packed.body[field]] },
    });
  },
);

describe('thinking', () => {
  it('goes where a repack changed what came before it, in an open tool round too, and stays after that', async () => {
    const results = await play(firstRequest('messages'), 29, () => ({ thinks: true }));
    const counts = [6, 7, 8, 26, 27, 29].map((request) => thoughtsOf(results[request].body).length);
    expect(counts).toEqual([6, 0, 1, 19, 0, 2]);
  });

  it('takes its message with it when that holds nothing else', async () => {
    const body = requestAfter('messages', 7, at(5, { calls: 0, thinks: 'redacted' }));
    body.messages[11].content.pop();
    check((await pack(body, PROFILE)).body);
  });

  it('stays in the recent steps of a model that does not bind it', async () => {
    const first = firstRequest('messages', { model: 'claude-opus-4-8', thinking: { type: 'adaptive' } });
    const { body, pages } = (await play(first, 7, () => ({ thinks: true }))).at(-1);
    expect([pages, thoughtsOf(body)]).toEqual([1, ['Private thought 5.', 'Private thought 6.']]);
  });

  it('stays for a model with a budget, whose repack waits while the turn would open without it', async () => {
    const first = firstRequest('messages', { model: 'claude-sonnet-4-5', thinking: { type: 'enabled' } });
    const everyStep = await play(first, 8, () => ({ thinks: true }));
    expect([everyStep[7].pages, thoughtsOf(everyStep[7].body).length]).toEqual([1, 2]);

    const eachTurn = await play(first, 11, (number) => ({ thinks: number % 10 === 0, calls: number === 9 ? 0 : 1 }));
    expect(eachTurn.map(({ pages }) => pages).slice(7)).toEqual([0, 0, 0, 1, 1]);
    expect(eachTurn[9].reason).toContain('waits for the next turn');
  });
});

describe('cache marks', () => {
  const marked = async (marks, api = 'messages', fields = {}) => {
    const given = withMarks(
      requestAfter(api, 8, () => ({ asBlocks: true }), fields),
      marks,
    );
    const { body } = await pack(given, PROFILE);
    check(body);
    const endOfPages = blocksOf(body).findIndex(({ block }) => block.text?.includes('↵'));
    return { all: marksOf(body).length, onPages: marksOf(body).find(({ at }) => at === endOfPages) };
  };

  it.each([
    [{}, 1],
    [{ tools: true, system: true, last: 1 }, 4],
    [{ tools: true, system: true, last: 2 }, 4],
    [{ tools: true, system: true, last: 1, top: true }, 4],
  ])('include one at the end of the pages, with %j', async (marks, all) => {
    expect(await marked(marks)).toEqual({ all, onPages: { at: expect.any(Number), type: 'ephemeral' } });
  });

  it('last as long as the next one', async () => {
    expect((await marked({ top: true, ttl: '1h' })).onPages.ttl).toBe('1h');
  });

  it("never take the agent's last, or one from the system prompt", async () => {
    const system = ['One.', 'Two.', 'Three.'].map((text) => ({
      type: 'text',
      text,
      cache_control: { type: 'ephemeral' },
    }));
    expect(await marked({ last: 1 }, 'messages', { system })).toEqual({ all: 4, onPages: undefined });
  });

  it('go on a Responses request only if its model takes them, and its cache is on', async () => {
    expect((await marked({}, 'responses')).onPages).toMatchObject({ mode: 'explicit' });
    expect((await marked({}, 'responses', { model: 'gpt-5.5' })).onPages).toBeUndefined();
    expect((await marked({}, 'responses', { prompt_cache_options: { mode: 'explicit' } })).all).toBe(0);
  });

  it('find the earlier pages at a repack that adds more blocks than a mark looks back', async () => {
    const marks = { tools: true, system: true, last: 1 };
    const results = await play(firstRequest('messages'), 27, () => ({ says: 'Go on.' }), { marks });
    const bill = promptCache();
    const usage = results.map(({ body }) => bill(body));
    expect(usage[27].read).toBeGreaterThan(usage[7].read + 500);
  });
});

describe('the limits of the model', () => {
  const smallPages = { ...PROFILE, page: '768x60' };

  it("count the agent's images, for which pages make way", async () => {
    const stepAt = (number) => ({ thinks: true, attaches: number >= 8 && picture(number) });
    const results = await play(firstRequest('messages'), 12, stepAt, { profile: { ...PROFILE, maxImages: 3 } });
    expect(results.map(({ pages }) => pages).slice(7)).toEqual([1, 1, 1, 1, 0, 0]);
    expect(results[11].reason).toContain('limit of 3 images');
    expect(thoughtsOf(results[12].body)).toEqual(['Private thought 11.']);
  });

  it('allow 20 images once one is over 2000 px, or of a size that is not known', async () => {
    const pagesWith = async (source) => {
      const body = requestAfter('messages', 27);
      body.messages[0].content = [{ type: 'image', source }];
      return (await pack(body, smallPages)).pages;
    };
    expect(await pagesWith(image(picture(2000)).source)).toBeGreaterThan(20);
    expect(await pagesWith(image(picture(2001)).source)).toBeLessThan(20);
    expect(await pagesWith({ type: 'file', file_id: 'file_1' })).toBeLessThan(20);
  });

  it('hold for bytes', async () => {
    const body = requestAfter('messages', 7);
    const { length } = JSON.stringify((await pack(body, { arm: 'focus-7' })).body);
    await expectUnchanged(body, `limit of ${length - 1} bytes`, { arm: 'focus-7', maxRequestBytes: length - 1 });
  });
});

describe('a request goes unchanged, with the reason', () => {
  it.each([
    ['before the first repack', requestAfter('messages', 6), 'too short'],
    ['with one string as its input', firstRequest('responses', { input: 'Hello.' }), 'too short'],
    ['when pages are no smaller', requestAfter('messages', 30, () => ({ calls: 0 })), 'no fewer tokens'],
    ['when every round has a server tool', requestAfter('responses', 8, () => ({ searches: true })), 'server tools'],
    ['after a previous response', requestAfter('responses', 8, undefined, { previous_response_id: 'r' }), 'server'],
    ['in a stored conversation', requestAfter('responses', 8, undefined, { conversation: { id: 'c' } }), 'server'],
    ['in a thread', requestAfter('messages', 8, undefined, { thread: { type: 'create' } }), 'server'],
    ['when the server clears old results', requestAfter('messages', 8, undefined, CLEARING), 'clears old'],
    ['with an item reference', firstRequest('responses', { input: [{ id: 'msg_1' }] }), 'server'],
    ['for an unknown model', requestAfter('messages', 8, undefined, { model: 'mystery' }), 'how mystery bills'],
    ['with no model', requestAfter('messages', 8, undefined, { model: undefined }), 'names no model'],
    ['for Chat Completions', { model: CLAUDE, messages: [{ role: 'tool', content: '' }] }, 'Chat'],
    ['for a plain chat', { model: 'gpt-5.5', messages: [{ role: 'user', content: 'Hello.' }] }, 'Chat'],
    ['with broken messages', { model: CLAUDE, messages: [null] }, 'not a list of objects'],
    ['of another API', { contents: [] }, 'not one of'],
    ['that is no object', null, 'not one of'],
  ])('%s', (_, body, reason) => expectUnchanged(body, reason));

  it('when pages save less than the estimate may be out by', async () => {
    const body = requestAfter('messages', 7);
    const costing = (tokens) => ({ ...PROFILE, billing: { rule: 'flat', tokens } });
    const { savedTokens } = await pack(body, costing(1));
    await expectUnchanged(body, 'hardly fewer', costing(Math.round(0.95 * savedTokens)));
    expect((await pack(body, costing(Math.round(0.85 * savedTokens)))).pages).toBe(1);
  });

  it.each([
    ['screenshots', { attaches: picture(1400, 1400) }],
    ["the user's words", { says: 'Mind the plan. '.repeat(2000) }],
  ])('when pages would save little beside the %s that they move, and so take out of the cache', async (_, step) => {
    const small = (more) => requestAfter('messages', 7, () => ({ lines: 10, ...more }));
    expect((await pack(small(), PROFILE)).pages).toBe(1);
    await expectUnchanged(small(step), 'hardly fewer');
  });

  it('when only the start of a reply would make it long enough', async () => {
    const body = requestAfter('messages', 6);
    body.messages.push({ role: 'assistant', content: 'The cause is' });
    await expectUnchanged(body, 'too short');
  });

  it.each([
    ['claude-opus-5', 'claude-opus-5-5', false],
    ['claude-opus-5-5', 'anthropic/claude-opus-5.5', true],
    ['claude-opus-5-5', 'claude-opus-5-5[1m]', true],
    ['claude-sonnet-4-0', 'claude-sonnet-4-20250514', true],
    ['claude-haiku-4-5-20251001', 'us.anthropic.claude-haiku-4-5-20251001-v1:0', true],
    ['gpt-5.5-2026-04-23', 'gpt-5.5', true],
    ['gpt-5.5-2026-04-23', 'gpt-5.5-2026-08-01', false],
    ['qwen3-vl:32b', 'qwen3-vl:8b', false],
  ])("for another model than the profile's: %s and %s", async (model, requested, isSame) => {
    const profile = { ...PROFILE, model, billing: { rule: 'flat', tokens: 100 } };
    const { reason } = await pack(requestAfter('messages', 7, undefined, { model: requested }), profile);
    expect(reason).toBe(isSame ? undefined : `The profile is for ${model}, and this request for ${requested}.`);
  });
});

it.each(['prune+focus-7', 'focus-7+factsheet'])(
  'renderPages refuses %s, of which it would ignore a part',
  async (arm) => {
    await expect(renderPages('Some text.', arm)).rejects.toThrow(
      `renderPages gives pages alone, so it cannot draw "${arm}"`,
    );
  },
);

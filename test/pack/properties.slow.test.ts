import fc from 'fast-check';
import { expect, it } from 'vitest';
import { packedThrough } from '../../src/core/schedule.js';
import { pack } from '../../src/index.js';
import { keptDrawings } from '../../src/pack/draw.js';
import { firstRequest, frozen, nextRequest, picture, withMarks } from './support/agent.js';
import { blocksOf, check, imagesOf, isThinking, marksOf, promptCache, sizeOf, unmarkedJson } from './support/rules.js';

const sometimes = (value, oneIn) => fc.nat(oneIn - 1).chain((roll) => (roll === 1 ? value : fc.constant(undefined)));

const step = fc.record({
  calls: fc.constantFrom(1, 1, 1, 0, 3),
  lines: fc.constantFrom(1, 12, 25),
  thinks: fc.constantFrom(undefined, true, true, 'redacted'),
  says: sometimes(fc.stringMatching(/^[a-zé→"\n<>]{1,20}!$/), 5),
  attaches: sometimes(fc.constant(true), 8),
  shows: sometimes(fc.constant(true), 15),
  searches: sometimes(fc.constant(true), 15),
  instructs: sometimes(fc.constant(true), 20),
  asBlocks: fc.boolean(),
});

const session = fc.record({
  steps: fc.array(step, { minLength: 28, maxLength: 56, size: 'max' }),
  arm: fc.constantFrom('focus-7', '5x8+reflow', '5x8+reflow+factsheet'),
  marks: fc.constantFrom(
    {},
    { last: 1 },
    { top: true, ttl: '1h' },
    { tools: true, system: true, last: 1 },
    { tools: true, system: true, last: 2, ttl: '1h' },
    { system: true, top: true, last: 2 },
  ),
  limits: fc.constantFrom({}, {}, { spareImages: 2 }, { spareBytes: 20_000 }),
});

const isPage = (png) => sizeOf(png).width > 3;
const texts = (body) => blocksOf(body).map(({ role, block }) => role + unmarkedJson(block));
const entriesOf = (body) => body.messages ?? body.input;

/** Every request of a session, as the agent made it and as it was sent. */
async function play(api, { steps, arm, marks, limits }) {
  const full = steps.map((one, at) => ({
    ...one,
    attaches: one.attaches && picture(2 * at + 1),
    shows: one.shows && picture(2 * at + 2),
  }));
  const whole = full.reduce((body, one, at) => nextRequest(body, one, at), firstRequest(api));
  const maxImages = limits.spareImages && imagesOf(whole).length + limits.spareImages;
  const maxRequestBytes = limits.spareBytes && JSON.stringify(whole).length + limits.spareBytes;
  const profile = { arm, maxImages, maxRequestBytes };
  const requests = [];
  let history = firstRequest(api, { some_new_field: { kept: true } });
  for (const [at, one] of full.entries()) {
    const body = frozen(withMarks(history, marks));
    const result = await pack(body, profile);
    check(result.body, { maxImages, maxBytes: maxRequestBytes });
    requests.push({ given: body, ...result });
    history = nextRequest(history, one, at, result.body);
  }
  return { requests, full, profile };
}

it.each(['messages', 'responses'])(
  'keeps every rule through random sessions of %s',
  { timeout: 300_000 },
  async (api) => {
    let sessionsWithPages = 0;
    const holds = fc.asyncProperty(session, async (given) => {
      const { requests, full, profile } = await play(api, given);
      const isLimited = Object.keys(given.limits).length > 0;
      const [billPacked, billText] = [promptCache(), promptCache()];
      for (const [replies, { given: original, body, pages, reason }] of requests.entries()) {
        const before = requests[replies - 1];
        const drawn = imagesOf(body).filter(isPage);
        expect([drawn.length, reason === undefined]).toEqual([pages, pages > 0]);
        expect({ ...body, messages: 0, input: 0 }).toEqual({ ...original, messages: 0, input: 0 });
        expect(entriesOf(body)[0]).toEqual(entriesOf(original)[0]);

        if (body.messages)
          expect(body.messages.filter(({ role }, at) => role === body.messages[at - 1]?.role)).toEqual([]);
        const own = imagesOf(body).filter((png) => !isPage(png));
        expect(own).toEqual(imagesOf(original));
        const sent = texts(body).join();
        for (const [at, { says, searches, instructs }] of full.slice(0, replies).entries()) {
          const kept = [says && JSON.stringify(says), searches && `"srvtoolu_${at}"`, instructs && `Rule ${at}.`];
          for (const words of kept.filter(Boolean)) expect(sent.includes(words)).toBe(true);
        }

        const recent = (one) => {
          const blocks = blocksOf(one).filter(({ block }) => !isThinking(block));
          const first = blocks.findIndex(({ block }) => block.text === `Step ${packedThrough(replies)}.`);
          return unmarkedJson(blocks.slice(first));
        };
        expect(recent(body) === recent(original)).toBe(true);

        const [usage, asText] = [billPacked(body), billText(original)];
        if (pages === 0) continue;
        expect(usage.input).toBeLessThan(asText.input);
        const lastPage = blocksOf(body).findLastIndex(({ block }) => unmarkedJson(block).includes(drawn.at(-1)));
        expect(marksOf(body).some(({ at }) => at >= lastPage)).toBe(true);
        if (isLimited && pages < before.pages) continue;
        const earlier = imagesOf(before.body).filter(isPage);
        expect(earlier.every((png, at) => png === drawn[at])).toBe(true);
        if (packedThrough(replies) === packedThrough(replies - 1)) {
          expect(sent.startsWith(texts(before.body).join())).toBe(true);
        }
      }

      const last = requests.at(-1);
      keptDrawings.clear();
      const restarted = await pack(structuredClone(last.given), profile);
      expect(JSON.stringify(restarted.body) === JSON.stringify(last.body)).toBe(true);
      if (last.pages > 0) sessionsWithPages++;
    });
    await fc.assert(holds, { seed: 24, numRuns: 20, endOnFailure: true });
    expect(sessionsWithPages).toBeGreaterThan(10);
  },
);

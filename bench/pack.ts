import { seededRandom } from '../src/base/random.js';
import { transcriptText } from '../src/core/transcript.js';
import { pack, packingFetch } from '../src/index.js';
import { countTokens } from '../src/models/text-tokens.js';
import { keptDrawings } from '../src/pack/draw.js';
import { syntheticTranscript } from '../src/transcripts/synthetic/session.js';
import type { Row } from './row.js';

const PROFILE = { arm: 'focus-7' };
const HISTORY_TOKENS = 150_000;
/** The schedule repacks at this request. */
const REPACK = 177;
const ROUNDS = 190;
const REPEATS = 40;

function history(): string {
  const sample = transcriptText(syntheticTranscript(1_000_000, seededRandom('pack')));
  return sample.slice(0, (sample.length * HISTORY_TOKENS) / countTokens(sample));
}

function request(text: string, rounds: number): string {
  const step = Math.floor(text.length / ROUNDS);
  const messages = Array.from({ length: rounds }, (_, at) => [
    { role: 'assistant', content: [{ type: 'tool_use', id: `t${at}`, name: 'read', input: { path: `${at}.ts` } }] },
    {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: `t${at}`, content: text.slice(at * step, (at + 1) * step) }],
    },
  ]);
  return JSON.stringify({ model: 'claude-opus-5', messages: [{ role: 'user', content: 'Go.' }, ...messages.flat()] });
}

async function meanCpuMs(work: () => unknown, repeats = 1): Promise<number> {
  const before = process.cpuUsage();
  for (let count = 0; count < repeats; count++) await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / repeats;
}

/** The best of five, since the first rounds pay for the compiler. */
async function steadyMs(work: () => unknown): Promise<number> {
  const means = [];
  for (let round = 0; round < 5; round++) means.push(await meanCpuMs(work, REPEATS));
  return Math.min(...means);
}

export async function run(): Promise<Row[]> {
  const text = history();
  const json = request(text, ROUNDS);
  const body = JSON.parse(json);
  const fetch = packingFetch(PROFILE, { fetch: async () => new Response(null) });
  const encoding = packingFetch(PROFILE, {
    fetch: async (_, init) => new Response(Buffer.from(String(init?.body)).subarray(0, 1)),
  });
  await pack(body, PROFILE);

  keptDrawings.clear();
  const [before, at] = [JSON.parse(request(text, REPACK - 1)), JSON.parse(request(text, REPACK))];
  const restart = await meanCpuMs(() => pack(before, PROFILE));
  const repack = await meanCpuMs(() => pack(at, PROFILE));
  const [earlier, all] = [(await pack(before, PROFILE)).pages, (await pack(at, PROFILE)).pages];

  const floor = await steadyMs(() => JSON.stringify(JSON.parse(json)));
  const packing = await steadyMs(() => pack(body, PROFILE));
  const fetching = await steadyMs(() => fetch('http://127.0.0.1/v1/messages', { method: 'POST', body: json }));
  const encoded = await steadyMs(() => encoding('http://127.0.0.1/v1/messages', { method: 'POST', body: json }));
  const against = (ms: number): string => `${ms.toFixed(1)} ms against ${floor.toFixed(1)} ms`;
  return [
    {
      name: 'pack with no repack / parsing and serialising the body',
      value: packing / floor,
      atMost: 3,
      note: against(packing),
    },
    {
      name: 'packingFetch with no repack / parsing and serialising the body',
      value: fetching / floor,
      atMost: 3,
      note: against(fetching),
    },
    { name: 'the same, with the pages encoded for sending', value: encoded / floor, note: against(encoded) },
    {
      name: 'a repack for each new page / a restart for each page',
      value: repack / (all - earlier) / (restart / earlier),
      atMost: 2,
      note: `${all - earlier} pages in ${repack.toFixed(0)} ms, ${earlier} in ${restart.toFixed(0)} ms`,
    },
    {
      name: 'megabytes of kept pages',
      value: keptDrawings.calculatedSize / 2 ** 20,
      note: `of at most ${keptDrawings.maxSize / 2 ** 20}`,
    },
  ];
}

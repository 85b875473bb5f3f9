import { fileURLToPath } from 'node:url';
import { buildArm } from '../src/arms/build.js';
import { seededRandom } from '../src/base/random.js';
import { countPartTokens } from '../src/core/client.js';
import { type Transcript, transcriptText } from '../src/core/transcript.js';
import { billImage } from '../src/models/images.js';
import { countTokens } from '../src/models/text-tokens.js';
import { createFontLibrary } from '../src/render/fonts/fonts.js';
import { layOut } from '../src/render/pages.js';
import { loadTranscript } from '../src/transcripts/load.js';
import { syntheticTranscript } from '../src/transcripts/synthetic/session.js';
import { cpuMs } from './cpu.js';
import type { Row } from './row.js';

const MEGABYTE = 1_000_000;
const PAGE = { width: 768, height: 1932 };
const ROUNDS = 3;
const SAMPLE_LOG = fileURLToPath(new URL('../fixtures/logs/pi-session.jsonl', import.meta.url));

const fonts = createFontLibrary();

/** Pages by Anthropic's rule, and whatever the arm tells the model. */
async function armTokens(name: string, transcript: Transcript): Promise<number> {
  const unused = (): never => {
    throw new Error(`${name} has no compactor.`);
  };
  const arm = buildArm(name, { fonts, tailTokens: unused });
  const { parts } = await arm.pack(transcript, { page: PAGE, countTokens, consult: unused });
  return countPartTokens(parts, {
    countTokens,
    imageTokens(size) {
      const { tokens, overhead } = billImage({ rule: 'anthropic', tier: 'high-res' }, size);
      return tokens + overhead;
    },
  });
}

async function tokenRow(what: string, transcript: Transcript, atMost?: number): Promise<Row> {
  const [focus, grid] = [await armTokens('focus-7', transcript), await armTokens('5x8+reflow', transcript)];
  const name = `tokens of focus-7 against 5x8+reflow, on ${what}`;
  return { name, value: focus / grid, atMost, note: `${focus} against ${grid}` };
}

export async function run(): Promise<Row[]> {
  const session = syntheticTranscript(MEGABYTE, seededRandom('focus'));
  const text = transcriptText(session);
  const large = transcriptText(syntheticTranscript(5 * MEGABYTE, seededRandom('focus')));
  const [focus, grid] = [await fonts.load('focus-7'), await fonts.load('5x8')];
  const jobs = [
    [text, grid],
    [text, focus],
    [large, focus],
    [text.replace(/[^a-z]/g, 'e'), focus],
  ] as const;

  // The rounds are interleaved and the best of each is kept, so that a busy spell does not fall on one side.
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [source, font]] of jobs.entries()) {
      const ms = cpuMs(() => layOut(source, font, { page: PAGE, reflow: true }).pages.map((page) => page.png()));
      best[index] = Math.min(best[index] as number, (ms * MEGABYTE) / source.length);
    }
  }
  const [gridMs, focusMs, largeMs, oneWordMs] = best as [number, number, number, number];
  const timeRow = (name: string, ms: number, otherMs: number, atMost: number): Row => ({
    name,
    value: ms / otherMs,
    atMost,
    note: `${ms.toFixed(0)} ms of CPU a megabyte against ${otherMs.toFixed(0)}`,
  });
  return [
    await tokenRow('1 MB of a synthetic session', session, 0.7),
    await tokenRow('the sample pi log, which is dense with ids', await loadTranscript(SAMPLE_LOG, {})),
    timeRow('focus-7 against 5x8+reflow', focusMs, gridMs, 3),
    timeRow('5 MB against 1 MB', largeMs, focusMs, 1.3),
    // Every letter of it is large, and so has about four times the pixels.
    timeRow('one word of 1 MB against 1 MB', oneWordMs, focusMs, 5),
  ];
}

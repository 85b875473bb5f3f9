import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { cost } from '../../../src/cost/cost.js';
import { decompress } from '../../../src/transcripts/files/compressed.js';
import { loadTranscript } from '../../../src/transcripts/load.js';
import { read, sampleText } from '../samples.js';
import { fixturePath, useHome, writeFile, writeFolder } from './folder.js';

const ROLLOUT = readFileSync(fixturePath('codex-home-zst/sessions/2026/09/02/rollout-old.jsonl.zst'));
const PRUNE = { arms: ['prune'] };

/** A zstd frame whose blocks are stored bytes, or one byte and how often it repeats. */
function frame(...blocks) {
  const encoded = blocks.map(([content, repeats], index) => {
    const header = Buffer.alloc(3);
    const bytes = Buffer.from(content);
    header.writeUIntLE((repeats ?? bytes.length) * 8 + (repeats ? 2 : 0) + (index === blocks.length - 1 ? 1 : 0), 0, 3);
    return Buffer.concat([header, bytes]);
  });
  return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), ...encoded]);
}

test("cost with no path counts Codex's compressed rollouts", async () => {
  useHome(writeFolder(), { CODEX_HOME: fixturePath('codex-home-zst') });
  const { total, warnings } = await cost([], PRUNE);
  expect([total.requests, total.usd, warnings]).toEqual([3, expect.closeTo(0.1313, 9), []]);
});

test('a rollout that is both plain and compressed counts once', async () => {
  const plain = await decompress(ROLLOUT, 'log', 1);
  const once = await cost(writeFile('a', ROLLOUT), PRUNE);
  useHome(
    writeFolder({
      '.codex/sessions/rollout-1.jsonl': plain,
      '.codex/sessions/rollout-1.jsonl.zst': ROLLOUT,
      '.codex/archived_sessions/rollout-1.jsonl.zst': ROLLOUT,
    }),
  );
  const { total, sessions } = await cost([], PRUNE);
  expect([total.requests, total.usd, sessions.length]).toEqual([once.total.requests, once.total.usd, 1]);
});

const LOG = sampleText('codex.jsonl');

test.each([
  ['gzip', gzipSync(LOG)],
  ['zstd that was appended to', Buffer.concat([frame([LOG.slice(0, 90)]), frame(['']), frame([LOG.slice(90)])])],
  ['zstd after a skippable frame', Buffer.concat([Buffer.from('502a4d180100000000', 'hex'), frame([LOG])])],
])('a log in %s reads as the plain one, whatever its name', async (_, bytes) => {
  expect(await loadTranscript(writeFile('log', bytes))).toMatchObject({ turns: read(LOG).turns, warnings: [] });
});

test.each([
  ['zstd that is cut short', ROLLOUT.subarray(0, -20)],
  ['zstd that is damaged', Buffer.from(ROLLOUT).fill(0xff, 12, 40)],
  ['gzip that is cut short', gzipSync(LOG).subarray(0, -20)],
])('%s is an error', async (_, bytes) => {
  await expect(decompress(bytes, 'log', 1)).rejects.toThrow('log is compressed, and is cut short or damaged');
});

test.each([
  ['zstd', frame(...Array(100_000).fill([' ', 131_072]))],
  ['gzip', gzipSync(Buffer.alloc(3_000_000))],
])('%s that unpacks past the limit is refused without being unpacked', async (_, bytes) => {
  await expect(decompress(bytes, 'log', 2)).rejects.toThrow('log unpacks to more than the limit of 2 MB');
});

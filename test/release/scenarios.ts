/** What is run, both by the release when the fixtures are written and by this checkout when it is tested. */

import { createHash } from 'node:crypto';

export const KEY = 'dummy-key-0123456789abcdef';

export function hostsAt(url: string) {
  return {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    TYPESAFE_BASE_URL: url,
    TYPESAFE_API_KEY: KEY,
  };
}

export const PASSWORD = `x${createHash('sha256').update('made up').digest('base64url').slice(0, 9)}7`;

/** A log with a password that neither release masked. */
export function passwordLog(log: string) {
  return log.replaceAll('# shard 3 ', `a1 LOGIN bob ${PASSWORD}\\n# shard 3 `);
}

export interface Run {
  command: string;
  /** The release was interrupted during this call, counted from 1. */
  stopAt?: number;
  /** The first release did not have what it uses. */
  isNew?: boolean;
}

const PROMPTED_ARMS = '9x12+reflow+factsheet,7x10+reflow+refetch,summary,prune-0.5';

export const RUNS = {
  'finished-sweep': {
    command: `sweep gated.yaml --transcript session.jsonl --task battery --chars 3000 --trials 1 --arms text,none,5x8+reflow,prune,tail,${PROMPTED_ARMS} --out run`,
  },
  'stopped-sweep': {
    command: `sweep --transcript session.jsonl --chars 3000 --trials 2 --arms text,${PROMPTED_ARMS} --out run`,
    stopAt: 6,
  },
  'stopped-certify': { command: 'certify loose.yaml --chars 3000', stopAt: 6 },
  certificate: { command: 'certify loose.yaml --model gpt-5.6-sol --chars 3000 --target pxpipe --out run' },
  'openai-batch': {
    command:
      'sweep --model gpt-5.6-sol --task gist --chars 2000 --trials 2 --arms text,9x12+reflow --batch --no-wait --out run',
  },
  'anthropic-batch': {
    command:
      'sweep --model claude-opus-5 --task select --corpus corpus.yaml --trials 1 --arms text,9x12 --batch --no-wait --out run',
  },
  password: {
    command: 'sweep --transcript password.jsonl --chars 6000 --trials 3 --arms text,9x12+reflow --out run',
    stopAt: 3,
  },
  focus: {
    command: 'sweep --transcript numbers.txt --chars 3000 --trials 2 --arms text,focus-7 --out run',
    stopAt: 2,
    isNew: true,
  },
  packet: { command: 'sweep --packet packet --task gist --chars 2000 --trials 1 --arms text,9x12+reflow --out run' },
} satisfies Record<string, Run>;

export type RunName = keyof typeof RUNS;

/** One call at a time makes the calls of `certify` the same on every machine. */
export function argumentsOf(name: RunName) {
  return [...RUNS[name].command.split(' '), '--concurrency', '1', '--live', '--json'];
}

export const SHARDED = 'sweep --task gist --chars 2000 --trials 2 --arms text,9x12+reflow --live';

export const COMMANDS = [
  'sweep',
  'certify',
  'report',
  'merge',
  'profile',
  'render',
  'inspect',
  'fonts',
  'cost',
  'calibrate',
  'resume',
  'recheck',
];

/** Each runs with `--json` beside the inputs and the fixtures in `uses`. `out` is a folder whose files are pinned too. */
export const OUTPUTS: Record<string, { command: string; uses?: string[]; out?: string; empty?: RegExp }> = {
  'a dry sweep of one shard': {
    command:
      'sweep --transcript session.jsonl --scope live --task recall --chars 2000 --trials 2 --seed 5 --page 600x800 --arms text,5x8+factsheet,summary --summariser gpt-5.5 --client chat --effort low --timeout 30 --max-cost 2 --allow-pxpipe --shard 1/2 --out dry',
    out: 'dry',
  },
  'a dry certify': { command: 'certify --task ids --chars 2000 --trials 300 --arms 5x8+reflow --out dry', out: 'dry' },
  'a comparison': { command: 'report shards/1 shards/other-seed --out both', uses: ['shards'], out: 'both' },
  'a projection without excerpts': {
    command: 'report finished-sweep/run --deadline 60000 --no-excerpts',
    uses: ['finished-sweep'],
    out: 'finished-sweep/run/deadline-60000',
  },
  'a merge': { command: 'merge shards/1 shards/2 --out whole', uses: ['shards'], out: 'whole' },
  'a missed requirement': { command: 'report finished-sweep/run --require go', uses: ['finished-sweep'] },
  'a rendering': {
    command:
      'render session.jsonl --arm 5x8+factsheet --model claude-opus-5 --page 600x800 --scope all --protocol gated.yaml --out drawn',
    out: 'drawn',
  },
  // Once rereads are charged, nothing is worth deploying on this log.
  'a bill': { command: 'cost billed.jsonl', empty: /^\/(best|conclusion\/command|arms\/\[\]\/paysFrom) / },
  'a dry recheck': { command: 'recheck certificate/run', uses: ['certificate'] },
  'an inspection': { command: 'inspect session.jsonl --scope live' },
  'an inspection with its text': { command: 'inspect session.jsonl --text' },
  'the list of fonts': { command: 'fonts --protocol gated.yaml' },
  'an error': { command: 'inspect absent.jsonl' },
};

export const SCRIPTS = {
  'grok-density/run.mjs': {
    file: 'results.json',
    env: { GROK_DENSITY_LIVE: '1', GROK_DENSITY_OUT: 'out', GROK_DENSITY_MODEL: 'grok-4.6', GROK_DENSITY_SEED: '7' },
  },
  'grok-density/factsheet-vs-image.mjs': {
    file: 'factsheet-vs-image-results.json',
    env: { GROK_DENSITY_LIVE: 'true', GROK_DENSITY_OUT: 'out' },
  },
  'grok-density/quality-suite.mjs': {
    file: 'quality-results.json',
    env: { GROK_DENSITY_LIVE: '1', GROK_DENSITY_OUT: 'out', GROK_DENSITY_TRIALS: '1' },
  },
  'opus-density/run.mjs': {
    file: 'results.json',
    env: {
      OPUS_DENSITY_LIVE: '1',
      OPUS_DENSITY_OUT: 'out',
      OPUS_DENSITY_MODEL: 'claude-opus-5',
      OPUS_DENSITY_SEED: '7',
    },
  },
};

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

/** Wraps, and has a tab, blank lines, fallback glyphs, wide glyphs and an escape. */
export const PAGE_TEXT = `${ASCII}${ASCII}\n\tindented\n\n\n\n\né ß Ω Ж → ┌─┐ ↵ 漢字 かな 한 🚀\nlast`;

export const PAGE_OPTIONS = ['5x8', 'fixed-6x13', 'jetbrains-12'].flatMap((page) =>
  ['reflow', 'grid', 'color', 'refetch', 'reflow+grid+color'].map((option) => `${page}+${option}`),
);

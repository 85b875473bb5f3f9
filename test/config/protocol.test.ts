import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { armPrompts, parseArmName } from '../../src/arms/names.js';
import { readOptions } from '../../src/config/options/read.js';
import { prepare } from '../../src/config/prepare.js';
import { MEASURED_KEYS } from '../../src/core/options.js';
import { PROMPTS } from '../../src/core/prompts.js';
import { scratch } from '../support/cli.js';

const PROTOCOL = '# Café\nmodel: gpt-5.5\ntask: battery\narms: [text, 9x12+reflow]\ngate:\n  go: { correct: 0.90 }\n';

function saved(content, name = 'protocol.yaml') {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

async function setupOf(options, command = 'sweep') {
  return (await prepare(command, readOptions(options)))[0];
}

const hashOf = async (options) => (await setupOf(options)).manifest.protocolHash;

describe('a protocol file', () => {
  it('keeps a decomposed accent in the path of a file that has one, and composes any other', () => {
    const [decomposed, composed] = ['cafe\u0301', 'caf\u00e9'];
    const path = saved(`transcript: ${decomposed}/log.txt\nout: ${decomposed}/runs\nmodel: ${decomposed}-1\n`);
    mkdirSync(join(path, '..', decomposed));
    expect(readOptions({ protocol: path })).toMatchObject({
      transcript: [join(path, '..', decomposed, 'log.txt')],
      out: join(path, '..', decomposed, 'runs'),
      model: `${composed}-1`,
    });
  });

  it.each([
    ['CRLF', PROTOCOL.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${PROTOCOL}`],
    ['UTF-16', Buffer.from(`\uFEFF${PROTOCOL}`, 'utf16le')],
    ['a code fence and no-break spaces', `\`\`\`yaml\n${PROTOCOL.replaceAll(' ', '\u00a0')}\`\`\`\n`],
    ['Windows-1252', Buffer.from(PROTOCOL, 'latin1')],
    [
      'JSON with tabs',
      JSON.stringify(
        { gate: { go: { correct: 0.9 } }, arms: ['text', '9x12+reflow'], task: { name: 'battery' }, model: 'gpt-5.5' },
        null,
        '\t',
      ),
    ],
  ])('saved with %s is the same protocol', async (_, content) => {
    expect(await hashOf({ protocol: saved(content) })).toBe(await hashOf({ protocol: saved(PROTOCOL) }));
  });

  it.each([
    ['trails: 3', /unknown key "trails"\. Did you mean "trials"\?/],
    ['gate: { go: { p95ms: 1 } }', /"gate\.go": unknown key "p95ms"\. Did you mean "p95Ms"\?/],
    ['model: { id: m, biling: {} }', /"model": unknown key "biling"\. Did you mean "billing"\?/],
    ['certify: { trials: 5 }', /unknown key "trials"\. The keys here are .*trialsPerArm/],
    ['model: { id: m, billing: { rule: tiles } }', /"model\.billing\.rule": expected one of patch, tile/],
    ['gate: { go: { correct: 90 } }', /"gate\.go\.correct": .*<=1/],
    ['trials: 0', /"trials"/],
    ['chars: lots', /"chars": expected number/],
    ['arms: [5x8+reflwo]', /Did you mean "reflow"\?/],
    ['arms: [jetbrain-12]', /Did you mean "jetbrains-12"\?/],
    ['arms: [prune+factsheet]', /"factsheet" cannot stand there/],
    ['arms: [prune-1.5]', /1\.5/],
    ['arms: [5x8, 5x8]', /listed twice/],
    ['task: recal', /Did you mean "recall"\?/],
    ['task: select', /needs its file/],
    ['client: respones', /Did you mean "responses"\?/],
    ['model: acme-9', /Unknown model "acme-9".*calibrate[\s\S]*billing/],
    ['model: { id: grok-4.5, body: { model: other } }', /"model.body.model": cannot be set here/],
    ['model: { id: grok-4.5, body: { messages: [] } }', /"model.body.messages": cannot be set here/],
    ['model: { id: grok-4.5, body: { max_tokens: 9 } }', /maxOutputTokens/],
    ['model: { id: grok-4.5, headers: { Host: elsewhere } }', /none that HTTP sets itself/],
    ['model: { id: grok-4.5, headers: { x-key: { variable: sk-1 } } }', /name of an environment variable/],
    ['model: { id: m, keyVariable: sk-abc }', /not the key itself/],
    ['chars: all', /Add --transcript/],
    ['seed: 1\nseed: 2', /not valid YAML or JSON.*line 2/],
    ['- text', /expected object/],
    ['', /is empty/],
    ['['.repeat(100_000), /not valid YAML or JSON/],
  ])('with a mistake gets an error that names it (%#)', async (content, message) => {
    await expect(setupOf({ protocol: saved(content) })).rejects.toThrow(message);
  });

  it('finds its files beside itself', async () => {
    const protocol = saved('transcript: .\\logs\\notes.md\nout: run\n');
    mkdirSync(join(protocol, '../logs'));
    writeFileSync(join(protocol, '../logs/notes.md'), '# Notes\n');
    const { manifest, folder } = await setupOf({ protocol });
    expect([manifest.protocol.transcripts[0].chars, folder]).toEqual([8, join(protocol, '../run')]);
  });

  it('is overridden by options, which never borrow the price of its model', async () => {
    const protocol = saved(`${PROTOCOL}price: { input: 1, output: 1 }\n`);
    const usage = { input: 1000, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
    const usdFor = async (model) => (await setupOf({ protocol, model })).endpoints.reader.pricing.costOf(usage)?.usd;
    expect([await usdFor(undefined), await usdFor('gpt-5.5'), await usdFor('grok-4.5')]).toEqual([0.001, 0.001, 0.002]);
  });
});

describe('a program or a packet folder', () => {
  it('chooses its client, so that nothing goes to a provider by accident', async () => {
    const clientOf = async (options) => (await setupOf(options)).manifest.protocol.client;
    expect(await clientOf({ command: ['reader'] })).toBe('command');
    expect(await clientOf({ packet: 'folder', protocol: saved('client: responses') })).toBe('packet');
    expect(await clientOf({ protocol: saved('command: [reader]') })).toBe('command');
    await expect(clientOf({ packet: 'folder', client: 'responses' })).rejects.toThrow(/is for the packet client/);
  });
});

describe("a protocol's hash", () => {
  it('leaves out how the calls travel', async () => {
    const transport = {
      baseUrl: 'http://127.0.0.1:1/v1',
      concurrency: 9,
      timeout: 5,
      maxCost: 1,
      shard: '1/2',
      out: 'x',
      batch: true,
      gateway: { stream: true },
    };
    expect(await hashOf(transport)).toBe(await hashOf({}));
  });

  it('covers every key of the measured half', async () => {
    const file = saved('# Notes\n', 'notes.md');
    const given = {
      model: { model: 'grok-4.6' },
      client: { client: 'chat' },
      task: { task: 'ids' },
      transcript: { transcript: file },
      scope: { scope: 'live' },
      arms: { arms: ['text'] },
      page: { page: '512x512' },
      fonts: { fonts: { mine: file } },
      pages: { pages: { mine: { font: '5x8' } }, arms: ['mine'] },
      proxies: { proxies: { mine: { command: ['proxy', '{port}', '{upstream}'] } }, arms: ['mine'] },
      summariser: { summariser: 'gpt-5.5' },
      scorer: { scorer: { model: 'other' } },
      rounds: { rounds: 3 },
      effort: { effort: 'low' },
      temperature: { temperature: 0 },
      command: { command: ['reader'] },
      commandVersion: { command: ['reader'], commandVersion: '2' },
      gate: { gate: { go: { valid: 1 } } },
      certify: { certify: { alpha: 0.1 } },
    };
    const hashes = [undefined, ...MEASURED_KEYS].map(async (key) => {
      const options = { arms: ['summary', 'prune-0.5'], ...(key && (given[key] ?? { [key]: 777 })) };
      const command = key === 'certify' ? 'certify' : 'sweep';
      return (await setupOf(options, command)).manifest.protocolHash;
    });
    const certifying = (await setupOf({ arms: ['summary', 'prune-0.5'] }, 'certify')).manifest.protocolHash;
    expect(new Set([certifying, ...(await Promise.all(hashes))]).size).toBe(MEASURED_KEYS.length + 2);
  });

  it('covers a prompt only in the runs that send it', async () => {
    const hashes = () => Promise.all([hashOf({}), hashOf({ task: 'battery' }), hashOf({ arms: ['5x8+refetch'] })]);
    const before = await hashes();
    const { several } = PROMPTS;
    onTestFinished(() => Object.assign(PROMPTS, { several }) && undefined);
    Object.assign(PROMPTS, { several: 'Answer these.' });
    expect((await hashes()).map((hash, index) => hash === before[index])).toEqual([false, true, false]);
  });

  it('lists the prompts that each arm sends', () => {
    const prompts = (arm) => armPrompts(parseArmName(arm)).map((prompt) => prompt.slice(0, 12));
    expect(['5x8', '5x8+reflow', 'summary+5x8+factsheet'].map(prompts)).toEqual([
      [],
      ['In the pages'],
      ['Below is the', 'Some exact v'],
    ]);
  });
});

it('certify warns that it does not use "trials"', async () => {
  const { warnings } = await setupOf({ protocol: saved('trials: 5') }, 'certify');
  expect(warnings).toEqual([expect.stringContaining('does not use "trials"')]);
});

describe('pages', () => {
  it('are sized for the model, with a warning for a size that it would shrink', async () => {
    const fitted = await setupOf({ model: 'claude-haiku-4-5' });
    expect([fitted.manifest.protocol.page, fitted.warnings]).toEqual([{ width: 768, height: 1568 }, []]);
    const forced = await setupOf({ model: 'claude-haiku-4-5', page: '768x1932' });
    expect(forced.warnings).toEqual([expect.stringContaining('shrink a full 768x1932 page to 623x1568')]);
  });
});

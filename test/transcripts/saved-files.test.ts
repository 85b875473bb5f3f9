import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import { AGENT_SAMPLES, jsonl, read, readUsage, SAMPLES, sampleRecords, sampleText } from './samples.js';

const NAMES = [...Object.keys(SAMPLES), ...AGENT_SAMPLES];
const pretty = (value) => JSON.stringify(value, null, 2);

const HARMLESS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a BOM': (text) => `\uFEFF${text}`,
  'UTF-16': (text) => iconv.encode(text, 'utf16-le', { addBOM: true }),
  'UTF-16 with no BOM': (text) => iconv.encode(text, 'utf16-be'),
  'blank lines': (text) => `\n \n${text.replaceAll('\n', '\n\n')}`,
  'NUL padding': (text) => text + '\0'.repeat(4096),
  'pretty-printed records': (_, records) => records.map(pretty).join('\n'),
  'one array': (_, records) => JSON.stringify(records),
  'one pretty-printed array': (_, records) => pretty(records),
  'a trailing comma': (text) => text.replace(/\}\s*$/, ',}'),
  'a colour code in front': (text) => `\x1b[0m${text}`,
};

const SKIPPED = {
  'a half-written last line': [(text) => `${text}{"type":"message","message":{"ro`, /1 damaged or half-written/],
  'a half-written array': [(_, records) => `${pretty(records).slice(0, -2)},\n  {\n    "type": "me`, /1 damaged/],
  'a record cut between its fields': [(text) => `{"type":"x","a":{"b":[1],"c":\n${text}`, /1 damaged.*line 1/],
  'shell noise': [(text) => `$ cat log\n[warn] {slow} disk\n${text}`, /2 lines of text.*line 1/],
  'an unknown record': [(_, records) => jsonl([{ type: 'novel' }, ...records, { type: 'novel' }]), /2 records.*novel/],
};

describe.each(NAMES)('%s', (name) => {
  const clean = read(sampleText(name));
  const saved = (save) => read(save(sampleText(name), sampleRecords(name)));

  test.each(Object.entries(HARMLESS))('reads the same with %s', (_, save) => {
    expect(saved(save)).toEqual(clean);
  });

  test.each(Object.entries(SKIPPED))('reads the same with %s, and warns', (_, [save, warning]) => {
    expect(saved(save)).toEqual({ ...clean, warnings: [expect.stringMatching(warning)] });
  });

  test('is never silently plain text, wherever it is cut', () => {
    const text = sampleText(name);
    for (let length = text.indexOf('{') + 1; length < text.length; length += 17) {
      const log = attempt(text.slice(0, length));
      if (log?.format === 'text') expect(log.warnings).not.toEqual([]);
    }
  });
});

test("Python's NaN and Infinity do not spoil a record, and stay as they are in text", () => {
  const log = '{"scores": [NaN, -Infinity,Infinity,], "messages": [{"role": "user", "content": "NaN, Infinity"}]}';
  expect(read(log)).toMatchObject({ texts: ['NaN, Infinity'], warnings: [] });
});

test('a document that breaks off is an error that names the line', () => {
  expect(() => read(`\n${sampleText('anthropic.json').slice(0, 500)}`)).toThrow(/damaged log.*line 2/);
});

test('a log with a prefix on every line is not silently plain text', () => {
  expect(read(sampleText('pi-small.jsonl').replace(/^\{/gm, 'web-1 | {')).warnings).toEqual([
    expect.stringContaining('parts of a log'),
  ]);
});

test.each([
  ['Markdown that quotes a message', '# API\n\n```json\n{"role": "user", "content": "hi"}\n```\n', 1],
  ['prose round one message', `${'It failed again. '.repeat(20)}\n{"role": "user", "content": "hi"}\n`, 1],
  ['JSON that is no log', '{"name": "app", "port": 8123}\n', 1],
  ['bracketed lines', '[INFO] started\n{ not json }\n[1, 2]\n', 0],
])('%s is plain text', (_, text, warnings) => {
  expect(read(text)).toMatchObject({ format: 'text', text, warnings: { length: warnings } });
});

test.each([
  ['a blank file', ' \n', /is empty/],
  ['a picture', readFileSync(new URL('../../docs/misread.png', import.meta.url)), /is a binary file/],
  ['a log with no messages', '{"type":"session","cwd":"/"}', /holds no messages/],
  ['deep lists', '['.repeat(100_000), /limit of 500 levels/],
  ['a deep record', `{"role":"user","content":${'['.repeat(501)}${']'.repeat(501)}}`, /limit of 500 levels/],
])('%s is refused', (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('arguments that nest too deep stay as they were written', () => {
  const deep = `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`;
  expect(read([{ type: 'function_call', name: 'run', arguments: deep }]).texts).toEqual([deep]);
});

test('a warning shows no control character or credential from the log', () => {
  const types = ['\x1b[2Jwipe', `sk-${'aB3'.repeat(10)}`].map((type) => ({ type }));
  expect(read([...sampleRecords('codex.jsonl'), ...types]).warnings).toEqual(['Skipped 2 records of unknown type.']);
});

test('a bad byte near the start costs one character and gets a warning', () => {
  const parts = ['{"role":"user","content":"', [0xff], ' naïve café → 端口"}'];
  expect(read(Buffer.concat(parts.map((part) => Buffer.from(part))))).toMatchObject({
    texts: ['\uFFFD naïve café → 端口'],
    warnings: [expect.stringContaining('not valid UTF-8')],
  });
});

test('a log in a legacy encoding loses only its accents, and says how to keep them', () => {
  expect(read(iconv.encode('{"role":"user","content":"café 8123"}', 'windows-1252'))).toMatchObject({
    texts: ['caf\uFFFD 8123'],
    warnings: [expect.stringContaining('save it as UTF-8')],
  });
});

test('plain text loses the NULs that pad it, and keeps those inside it', () => {
  expect(read(`${'the port is '.repeat(30)}\0 8123\n${'\0'.repeat(4096)}`).text).toMatch(/is \0 8123\n$/);
});

function attempt(log, scope = 'all') {
  try {
    return read(log, scope);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function expectValidOrRefused(input, scope) {
  const turns = attempt(input, scope)?.turns ?? [];
  const counts = turns.length === 0 ? [] : readUsage(input).requests.flatMap(({ usage }) => Object.values(usage));
  expect(counts.every((count) => typeof count !== 'number' || count >= 0)).toBe(true);
  const idsOf = (role) => turns.filter((turn) => turn.role === role).flatMap(({ callId }) => callId ?? []);
  const calls = new Set(idsOf('toolCall'));
  expect(
    turns.every(({ text, message }, at) => typeof text === 'string' && message >= (turns[at - 1]?.message ?? 0)),
  ).toBe(true);
  expect(calls.size).toBe(turns.filter(({ role }) => role === 'toolCall').length);
  expect(idsOf('toolResult').every((id) => calls.delete(id))).toBe(true);
}

describe('a mutated log loads or is refused, and never crashes', () => {
  const name = fc.constantFrom(...NAMES);
  const scope = fc.constantFrom('all', 'live', 'replaced');
  const options = { seed: 4, numRuns: 1500 };

  test('with bytes replaced', () => {
    const insert = fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.constantFrom(...'{}[]",:\\\n').map(Buffer.from));
    const edits = fc.array(fc.tuple(fc.nat(1400), fc.nat(40), insert), { minLength: 1, maxLength: 5 });
    const splice = (bytes, [at, cut, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]);
    const property = fc.property(name, edits, scope, (sample, changes, chosen) =>
      expectValidOrRefused(changes.reduce(splice, Buffer.from(sampleText(sample))), chosen),
    );
    fc.assert(property, options);
  });

  test('with values replaced and records shuffled', () => {
    const slots = (value) =>
      typeof value === 'object' && value
        ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])])
        : [];
    const awkward = fc.constantFrom('__proto__', 'compaction', 'user', '{"toString":1}', '[[],{}]', 'null');
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      awkward,
      awkward.filter((text) => /^[[{n]/.test(text)).map(JSON.parse),
    );
    const edits = fc.array(fc.tuple(fc.nat(), value), { minLength: 1, maxLength: 4 });
    const property = fc.property(name, edits, fc.nat(8), scope, (sample, changes, turn, chosen) => {
      const records = sampleRecords(sample);
      const places = slots(records);
      for (const [at, replacement] of changes) {
        const [holder, key] = places[at % places.length];
        holder[key] = replacement;
      }
      expectValidOrRefused([...records.slice(turn), ...records.slice(0, turn + 1)], chosen);
    });
    fc.assert(property, options);
  });

  test.each(['{"a":\n', '{\n', '{"a":"\\', '[{"a":1},', '{}', '\x1b['])('with %j over and over', (unit) => {
    expectValidOrRefused(unit.repeat(30_000), 'all');
  });
});

test.each([0, 2])('a log that has lost its head is not silently plain text, at an indent of %i', (indent) => {
  const content = [
    { type: 'text', text: 'word '.repeat(200) },
    { type: 'text', text: 'The end.' },
  ];
  const tail = JSON.stringify({ messages: [{ role: 'user', content }] }, null, indent).slice(-600);
  expect(read(tail).warnings).toEqual([expect.stringContaining('start is missing')]);
});

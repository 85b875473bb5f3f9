import { seededRandom } from '../../src/base/random.js';
import { transcriptText } from '../../src/core/transcript.js';
import { syntheticTranscript } from '../../src/transcripts/synthetic/session.js';

const TEXT = transcriptText(syntheticTranscript(60_000, seededRandom('billed log')));
const BASE_TOKENS = 10_000;

/**
 * The records of a Claude Code session whose cache is warm but at `misses`. Each reply calls a tool, except every
 * `pauseEvery`th, which the user answers. History is billed at `charsPerToken`.
 */
export function billedRecords({
  session = 's1',
  ids = session,
  requests = 30,
  model = 'claude-sonnet-4-5',
  stepChars = 3000,
  charsPerToken = 3,
  pauseEvery = 3,
  misses = [] as number[],
  start = '2026-03-01T10:00:00Z',
  fields = {},
} = {}) {
  const records: object[] = [];
  const add = (type: string, index: number, message: object) => {
    const timestamp = new Date(Date.parse(start) + index * 60_000).toISOString();
    const parentUuid = records.length > 0 ? `${ids}-${records.length - 1}` : null;
    const uuid = `${ids}-${records.length}`;
    records.push({
      type,
      sessionId: session,
      uuid,
      parentUuid,
      timestamp,
      ...fields,
      message: { role: type, ...message },
    });
  };
  add('user', 0, { content: 'Fix the build.' });
  const prompt = (index: number) => BASE_TOKENS + Math.round((index * stepChars) / charsPerToken);
  for (let index = 0; index < requests; index++) {
    const read = index === 0 || misses.includes(index) ? 0 : prompt(index - 1);
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: prompt(index) - read,
      output_tokens: 100,
    };
    const at = (index * stepChars) % (TEXT.length - stepChars);
    const text = TEXT.slice(at, at + stepChars);
    const id = `call-${ids}-${index}`;
    const pauses = (index + 1) % pauseEvery === 0;
    const reply = pauses ? { type: 'text', text: 'Done.' } : { type: 'tool_use', id, name: 'Bash', input: {} };
    add('assistant', index, { id: `msg-${ids}-${index}`, model, content: [reply], usage });
    add('user', index, { content: pauses ? text : [{ type: 'tool_result', tool_use_id: id, content: text }] });
  }
  return records;
}

export function jsonLines(records: readonly object[]) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function billedLog(options: Parameters<typeof billedRecords>[0] = {}) {
  return jsonLines(billedRecords(options));
}

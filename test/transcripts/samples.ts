import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transcriptText } from '../../src/core/transcript.js';
import { billLog } from '../../src/transcripts/bill/bill.js';
import { buildTranscript, parseLog } from '../../src/transcripts/parse.js';

/** One short conversation, in every format. */
export const SAMPLES = {
  'pi-small.jsonl': 'pi',
  'claude-code.jsonl': 'claude-code',
  'claude-stream.jsonl': 'claude-stream',
  'codex.jsonl': 'codex',
  'gemini.jsonl': 'gemini',
  'opencode.json': 'opencode',
  'atif.json': 'atif',
  'openai-chat.json': 'openai-chat',
  'openai-responses.json': 'openai-responses',
  'anthropic.json': 'anthropic',
};

export const samplePath = (name) => fileURLToPath(new URL(`../../fixtures/logs/${name}`, import.meta.url));
/** Other agents' logs, and sessions that were resumed or rolled back. */
export const AGENT_SAMPLES = readdirSync(samplePath('agents')).map((name) => `agents/${name}`);
export const sampleText = (name) => readFileSync(samplePath(name), 'utf8');
export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function sampleRecords(name) {
  const text = sampleText(name);
  return (name.endsWith('.json') ? [text] : text.trim().split('\n')).flatMap((record) => JSON.parse(record));
}

const parse = (log) => parseLog(Buffer.from(Array.isArray(log) ? jsonl(log) : log), 'log');

export const readUsage = (log, path = 'log') => billLog([parse(log)], path);

/** Reads bytes, text or a list of records as a log. */
export function read(log, scope = 'all') {
  const parsed = buildTranscript(parse(log), 'log', scope);
  return { ...parsed, text: transcriptText(parsed), texts: parsed.turns.map(({ text }) => text) };
}

export const PI_HEADER = { type: 'session', cwd: '/work' };
export const piSays = (role, content, link = {}) => ({ type: 'message', ...link, message: { role, content } });
export const claudeSays = (type, content, fields = {}, id = undefined) => ({
  type,
  sessionId: 's',
  ...fields,
  message: { id, role: type, content },
});

import { appendFileSync } from 'node:fs';
import { seededRandom } from '../src/base/random.js';
import { transcriptText } from '../src/core/transcript.js';
import { syntheticTranscript } from '../src/transcripts/synthetic/session.js';

/** Source lines, without the numbers that a tool had put before them. */
const LINES = transcriptText(syntheticTranscript(300_000, seededRandom('claude log')))
  .split('\n')
  .map((line) => line.replace(/^\s*\S*\d\S*/, '').slice(0, 70));
const BASE_TOKENS = 18_000;
const COMPACTS_AT = 165_000;
const CHARS_PER_TOKEN = 3.5;

/** What the agent does, in turn. The real logs that this follows hold 8 to 12 kB a request, in lines of 0.6 to 60 kB. */
const STEPS = ['read', 'edit', 'test', 'reread', 'edit', 'read', 'reread', 'test', 'edit', 'answer'] as const;

export interface Written {
  bytes: number;
  requests: number;
  rereads: number;
}

/** Writes an invented Claude Code session of at least `bytes`, with the records and fields that a real one has. */
export function writeClaudeLog(path: string, session: number, bytes: number): Written {
  const written = { bytes: 0, requests: 0, rereads: 0 };
  const tag = (count: number): string =>
    `${session.toString(16).padStart(6, '0')}${count.toString(16).padStart(6, '0')}`;
  const uuid = (count: number): string => `6f1c2a9e-41d7-4b0a-9c3e-${tag(count)}`;
  const place = {
    userType: 'external',
    cwd: `/home/dev/project-${session % 9}`,
    sessionId: uuid(0),
    version: '2.1.39',
  };
  let pending = '';
  let records = 0;
  let drawn = session * 7919;
  let [prompt, cached] = [BASE_TOKENS, 0];
  let file: string[] = [];

  const add = (fields: object): void => {
    const timestamp = new Date(Date.UTC(2026, 5, 1 + (session % 28)) + records * 4000).toISOString();
    const link = { parentUuid: records > 0 ? uuid(records) : null, isSidechain: false, gitBranch: 'main' };
    pending += `${JSON.stringify({ ...link, ...place, ...fields, uuid: uuid(++records), timestamp })}\n`;
  };
  // Every line is new, which is the worst case for the search for rereads.
  const newLines = (count: number): string[] =>
    Array.from({ length: count }, () => `${LINES[++drawn % LINES.length]} // ${drawn.toString(36)}`);
  const say = (content: unknown, fields?: object): void => {
    add({ type: 'user', message: { role: 'user', content }, ...fields });
    prompt += Math.round(JSON.stringify(content).length / CHARS_PER_TOKEN);
  };
  const reply = (block: object): void => {
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: prompt - cached - 3,
      cache_read_input_tokens: cached,
      cache_creation: { ephemeral_5m_input_tokens: prompt - cached - 3, ephemeral_1h_input_tokens: 0 },
      output_tokens: 240,
      service_tier: 'standard',
    };
    const id = `01Hq7TbWx4Kd${tag(++written.requests)}`;
    const message = { model: 'claude-opus-4-6', id: `msg_${id}`, type: 'message', role: 'assistant', usage };
    const thought = { type: 'thinking', thinking: newLines(4).join(' '), signature: id.repeat(12) };
    for (const each of [thought, block]) {
      add({ type: 'assistant', message: { ...message, content: [each], stop_reason: null }, requestId: `req_${id}` });
    }
    [cached, prompt] = [prompt - 3, prompt + usage.output_tokens];
  };
  const call = (name: string, input: object, content: string, toolUseResult: object): void => {
    const id = `toolu_01Zp3RnVc8Ls${tag(written.requests)}`;
    reply({ type: 'tool_use', id, name, input });
    add({ type: 'progress', data: { type: 'hook_progress', hookEvent: 'PostToolUse' }, toolUseID: id });
    say([{ tool_use_id: id, type: 'tool_result', content }], { toolUseResult });
  };
  const run = (command: string, stdout: string): void => call('Bash', { command }, stdout, { stdout, stderr: '' });

  say('Fix the build.');
  while (written.bytes + pending.length < bytes) {
    const step = STEPS[written.requests % STEPS.length];
    const filePath = `${place.cwd}/src/module-${written.requests % 40}.ts`;
    if (step === 'read') {
      file = newLines(20 + ((written.requests * 37) % 140));
      const numbered = file.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join('\n');
      call('Read', { file_path: filePath }, numbered, { type: 'text', file: { filePath, content: file.join('\n') } });
    } else if (step === 'edit') {
      const input = {
        file_path: filePath,
        old_string: file.slice(0, 4).join('\n'),
        new_string: newLines(6).join('\n'),
      };
      call('Edit', input, `The file ${filePath} has been updated.`, { ...input, originalFile: file.join('\n') });
    } else if (step === 'test') run('npm test 2>&1 | tail -20', newLines(20).join('\n'));
    else if (step === 'reread') {
      run(`cd ${place.cwd} && sed -n '1,40p' ${filePath}`, file.slice(0, 40).join('\n'));
      written.rereads++;
    } else {
      reply({ type: 'text', text: newLines(8).join('\n') });
      if (prompt > COMPACTS_AT) {
        [prompt, cached] = [BASE_TOKENS, 0];
        add({ type: 'system', subtype: 'compact_boundary' });
        say(newLines(150).join('\n'), { isCompactSummary: true });
      }
      say('Good. Now the next one.');
    }
    if (pending.length > 1e6 || written.bytes + pending.length >= bytes) {
      appendFileSync(path, pending);
      written.bytes += Buffer.byteLength(pending);
      pending = '';
    }
  }
  return written;
}

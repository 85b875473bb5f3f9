/** One request of an invented session, and what came of its reply. */
export interface Step {
  prompt: number;
  /** All of the prompt before, by default. */
  read?: number;
  minute?: number;
  model?: string;
  /** A reply with no call is answered by the user. */
  call?: { does: 'read' | 'search' | 'shell'; target: string; output: string };
  /** What came just before this request. */
  after?: 'compaction' | 'rewind';
  /** The earliest step whose reply that compaction kept. */
  keeps?: number;
}

export const linesOf = (name: string, count = 6) =>
  Array.from({ length: count }, (_, index) => `  export const ${name}Value${index} = compute(${index});`);

const numbered = (text: string, label: (line: number) => string) =>
  text
    .split('\n')
    .map((line, index) => label(index + 1) + line)
    .join('\n');

function detailed(steps: Step[], defaultModel: string) {
  return steps.map(({ prompt, read, minute, model = defaultModel, ...rest }, index) => {
    const time = Date.UTC(2026, 5, 1) + (minute ?? index) * 60_000;
    const cached = read ?? Math.min(prompt, steps[index - 1]?.prompt ?? 0);
    return { index, id: `call${index}`, prompt, cached, model, ...rest, time, iso: new Date(time).toISOString() };
  });
}

function claudeCode(steps: Step[]) {
  const records: object[] = [];
  const add = (fields: object, parent = records.length - 1) =>
    records.push({
      sessionId: 's',
      uuid: `u${records.length}`,
      parentUuid: parent < 0 ? null : `u${parent}`,
      ...fields,
    });
  const say = (content: unknown, parent?: number) => add({ type: 'user', message: { role: 'user', content } }, parent);
  say('Fix the build.');
  for (const { index, id, prompt, cached, model, call, after, keeps, iso } of detailed(steps, 'claude-sonnet-4-5')) {
    if (after === 'compaction') {
      const preservedSegment = keeps && { headUuid: `u${1 + 3 * keeps}`, anchorUuid: `u${records.length + 1}` };
      add({ type: 'system', subtype: 'compact_boundary', compactMetadata: { preservedSegment } });
      add({ type: 'user', isCompactSummary: true, message: { role: 'user', content: 'So far, so good.' } });
    }
    if (after === 'rewind') say('Try another way.', 0);
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: prompt - cached,
      output_tokens: 100,
    };
    const reply = (block: object) =>
      add({ type: 'assistant', timestamp: iso, message: { id: `msg${index}`, model, usage, content: [block] } });
    reply({ type: 'text', text: 'I will see.' });
    if (!call) {
      say('Go on.');
      continue;
    }
    const [name, input] = {
      read: ['Read', { file_path: call.target }],
      search: ['Grep', { pattern: call.target }],
      shell: ['Bash', { command: call.target }],
    }[call.does];
    reply({ type: 'tool_use', id, name, input });
    const content = call.does === 'read' ? numbered(call.output, (line) => `${`${line}`.padStart(6)}→`) : call.output;
    say([{ type: 'tool_result', tool_use_id: id, content }]);
  }
  return records;
}

function codex(steps: Step[]) {
  const records: object[] = [{ type: 'session_meta', payload: { id: 's' } }];
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };
  for (const { index, id, prompt, cached, model, call, after, iso } of detailed(steps, 'gpt-5')) {
    const add = (type: string, payload: object) => records.push({ timestamp: iso, type, payload });
    if (after === 'compaction') add('compacted', { message: 'So far, so good.' });
    if (after === 'rewind') add('event_msg', { type: 'thread_rolled_back', num_turns: 1 });
    add('turn_context', { model });
    if (!steps[index - 1]?.call) add('response_item', { type: 'message', role: 'user', content: 'Go on.' });
    add('response_item', { type: 'message', role: 'assistant', content: 'I will see.' });
    if (call) {
      const cmd = { read: `nl -ba ${call.target}`, search: `rg -n ${call.target}`, shell: call.target }[call.does];
      const shown = call.does === 'read' ? numbered(call.output, (line) => `     ${line}\t`) : call.output;
      const output = `Wall time: 0.0000 seconds\nProcess exited with code 0\nOriginal token count: 90\nOutput:\n${shown}`;
      add('response_item', {
        type: 'function_call',
        call_id: id,
        name: 'exec_command',
        arguments: JSON.stringify({ cmd }),
      });
      add('response_item', { type: 'function_call_output', call_id: id, output });
    }
    const last = { input_tokens: prompt, cached_input_tokens: cached, output_tokens: 100 };
    for (const key in last) total[key] += last[key];
    add('event_msg', { type: 'token_count', info: { last_token_usage: last, total_token_usage: { ...total } } });
  }
  return records;
}

function pi(steps: Step[]) {
  const records: object[] = [{ type: 'session', version: 3, id: 's', cwd: '/app' }];
  const add = (fields: object, parent = records.length - 1) =>
    records.push({ id: `e${records.length}`, parentId: parent > 0 ? `e${parent}` : null, ...fields });
  const say = (message: object, parent?: number) => add({ type: 'message', message }, parent);
  say({ role: 'user', content: 'Fix the build.' });
  for (const { id, prompt, cached, model, call, after, keeps, time } of detailed(steps, 'claude-sonnet-4-5')) {
    const firstKeptEntryId = keeps && `e${2 + 2 * keeps}`;
    if (after === 'compaction')
      add({ type: 'compaction', summary: 'So far, so good.', timestamp: time, firstKeptEntryId });
    if (after === 'rewind') say({ role: 'user', content: 'Try another way.' }, 1);
    const [name, key] = { read: ['read', 'path'], search: ['grep', 'pattern'], shell: ['bash', 'command'] }[
      call?.does ?? 'read'
    ];
    const content = call ? [{ type: 'toolCall', id, name, arguments: { [key]: call.target } }] : 'Done.';
    const usage = { input: 0, cacheRead: cached, cacheWrite: prompt - cached, output: 100 };
    say({ role: 'assistant', model, timestamp: time, usage, content });
    if (call) say({ role: 'toolResult', toolCallId: id, content: [{ type: 'text', text: call.output }] });
    else say({ role: 'user', content: 'Go on.' });
  }
  return records;
}

function gemini(steps: Step[]) {
  const records: object[] = [{ sessionId: 's', projectHash: 'p' }];
  for (const { index, id, prompt, cached, model, call, after, iso } of detailed(steps, 'gemini-2.5-pro')) {
    const notice = after === 'compaction' ? 'Context compressed from 50% to 12%.' : 'Update available.';
    records.push({ id: `i${index}`, type: 'info', content: notice });
    if (after === 'rewind') records.push({ $rewindTo: 'm1' });
    if (!steps[index - 1]?.call) records.push({ id: `u${index}`, type: 'user', content: 'Go on.' });
    const [name, key] = {
      read: ['read_file', 'file_path'],
      search: ['grep_search', 'pattern'],
      shell: ['run_shell_command', 'command'],
    }[call?.does ?? 'read'];
    const result = [{ functionResponse: { id, response: { output: call?.output } } }];
    const toolCalls = call ? [{ id, name, args: { [key]: call.target }, result }] : [];
    const tokens = { input: prompt, cached, output: 100 };
    records.push({ id: `m${index}`, type: 'gemini', timestamp: iso, model, content: 'I will see.', toolCalls, tokens });
  }
  return records;
}

function opencode(steps: Step[]) {
  const messages = detailed(steps, 'claude-sonnet-4-5').flatMap((step) => {
    const { index, id, prompt, cached, model, call, after, keeps, time } = step;
    const [tool, key] = { read: ['read', 'filePath'], search: ['grep', 'pattern'], shell: ['bash', 'command'] }[
      call?.does ?? 'read'
    ];
    const output = call?.does === 'read' ? numbered(call.output, (line) => `0000${line}| `) : call?.output;
    const state = { status: 'completed', input: { [key]: call?.target }, output };
    const tokens = { input: 0, output: 100, cache: { read: cached, write: prompt - cached } };
    const info = { role: 'assistant', modelID: model, time: { created: time } };
    const text = { type: 'text', text: 'Done.' };
    const reply = {
      info: { ...info, id: `m${index}`, tokens },
      parts: [call ? { type: 'tool', callID: id, tool, state } : text],
    };
    if (after !== 'compaction') return reply;
    // The summary is written from the older history alone, with long results cut short.
    return [
      { info: { role: 'user' }, parts: [{ type: 'compaction', tail_start_id: keeps && `m${keeps}` }] },
      { info: { ...info, summary: true, tokens: { input: 30_000, output: 900 } }, parts: [text] },
      reply,
    ];
  });
  return [{ info: { id: 's' }, messages }];
}

/** The records that each agent would write for some steps. */
export const AGENTS = { 'Claude Code': claudeCode, Codex: codex, pi, 'Gemini CLI': gemini, OpenCode: opencode };

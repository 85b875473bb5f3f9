import { expect, test } from 'vitest';
import { pruneByScore } from '../../../src/arms/compactors/scored-prune.js';
import { InputError } from '../../../src/base/errors.js';
import { chat, contextWith, countTokens, session, toolUse } from './fixture.js';

function scorer(scoreOf = () => 0) {
  const prompts = [];
  const context = contextWith(async (compactor, prompt) => {
    expect(compactor).toBe('scorer');
    prompts.push(prompt);
    const names = Object.keys(JSON.parse(prompt).questions);
    return JSON.stringify(Object.fromEntries(names.map((name) => [name, scoreOf(name)])));
  });
  return { prompts, context };
}

function longSession(calls) {
  const steps = Array.from({ length: calls }, (_, step) => [
    { role: 'assistant', text: `Step ${step}. ${'I will look at the next module. '.repeat(30)}` },
    ...toolUse(`c${step}`, { input: `command: cat src/part${step}.ts ${'and more '.repeat(150)}` }),
  ]);
  return session(...steps.flat());
}

test('the threshold decides between keeping, truncating and removing', async () => {
  const long = 'x'.repeat(421);
  const scores = { result_t1: 0.5, call_t2: 0.5, result_t2: 0.49, call_t3: 0.9, call_t4: 0.49 };
  const whole = toolUse('a', { output: long });
  const short = toolUse('c', { output: long.slice(1) });
  const before = session(...whole, ...toolUse('b', { output: long }), ...short, ...toolUse('d'));
  const { transcript, compaction } = await pruneByScore(0.5)(before, scorer((name) => scores[name] ?? 0).context);
  const cut = toolUse('b', { output: `${'x'.repeat(300)} [121 characters cut]` });
  expect(transcript).toEqual(session(...whole, ...cut, ...short));
  expect(compaction).toMatchObject({ calls: { kept: 2, truncated: 1, removed: 1 }, fallsBack: true });
});

test('every threshold asks the same questions', async () => {
  const [low, high] = [scorer(), scorer()];
  await pruneByScore(0.2)(longSession(3), low.context);
  await pruneByScore(0.8)(longSession(3), high.context);
  expect(low.prompts).toHaveLength(1);
  expect(low.prompts).toEqual(high.prompts);
});

test('the scorer sees the goal and how a call ended, never its output, and is not asked about pinned calls', async () => {
  const [call, result] = toolUse('a', { output: 'the output' });
  const { prompts, context } = scorer();
  await pruneByScore(0.5)({ turns: [...session(call, { ...result, isError: true }).turns, ...toolUse('b')] }, context);
  const { state, questions } = JSON.parse(prompts[0]);
  expect(prompts[0]).not.toContain('the output');
  expect(state.goal).toEqual(['remark 0', 'remark 2', 'remark 4']);
  expect(state.history[1].calls).toEqual([
    { name: 't1', tool: 'bash', input: 'command: make a', outcome: 'error, 10 chars' },
  ]);
  expect(Object.keys(questions)).toEqual(['call_t1', 'result_t1']);
});

test.each([
  ['only text', chat(20)],
  ['only pinned calls', [...chat(20), ...toolUse('a')]],
])('a history with %s makes no request', async (_name, turns) => {
  const outcome = await pruneByScore(0.5)({ turns }, contextWith());
  expect(outcome).toMatchObject({ transcript: { turns }, compaction: { fallsBack: true } });
});

test.each([70, 150, 600])('%i long calls shrink just enough to fit both budgets', async (calls) => {
  const { prompts, context } = scorer();
  await pruneByScore(0.5)(longSession(calls), context);
  const requests = prompts.map((prompt) => JSON.parse(prompt));
  const state = JSON.stringify(requests[0].state);
  expect(countTokens(state)).toBeLessThanOrEqual(25_000);
  expect(countTokens(state)).toBeGreaterThan(24_500);
  expect(state.match(/"t\d+/g)).toHaveLength(calls);
  expect(state).toContain('Fix the build.');
  for (const request of requests) {
    const questions = Object.entries(request.questions).map(([name, instructions]) => [
      name,
      { type: 'noul', instructions },
    ]);
    const body = { model: 'jev-latest', state: request.state, questions: Object.fromEntries(questions) };
    expect(countTokens(JSON.stringify(body))).toBeLessThanOrEqual(30_000);
  }
  expect(requests.flatMap(({ questions }) => Object.keys(questions))).toHaveLength(2 * calls);
});

test('every batch is started although none has an answer yet', async () => {
  const answered = scorer();
  await pruneByScore(0.5)(longSession(150), answered.context);
  let started = 0;
  const dry = contextWith(() => Promise.reject(new Error(`no answer ${++started}`)));
  await expect(pruneByScore(0.5)(longSession(150), dry)).rejects.toThrow('no answer 1');
  expect(started).toBeGreaterThan(1);
  expect(started).toBe(answered.prompts.length);
});

test('a history that cannot fit is refused before any request, with a way out', async () => {
  const outcome = pruneByScore(0.5)(longSession(1500), contextWith());
  await expect(outcome).rejects.toThrow(InputError);
  await expect(outcome).rejects.toThrow(/1500 tool calls.*smaller --chars/);
});

test.each(['{"call_t1":0.4}', '{"call_t1":0.4,"result_t1":7}', '<html>'])(
  'the answer %s is an error',
  async (answer) => {
    const context = contextWith(async () => answer);
    await expect(pruneByScore(0.5)(session(...toolUse('a')), context)).rejects.toThrow(/did not answer every question/);
  },
);

test.each([-0.1, 1.5, Number.NaN])('%d is no threshold', (threshold) => {
  expect(() => pruneByScore(threshold)).toThrow(InputError);
});

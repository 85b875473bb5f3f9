import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { transcriptText } from '../../src/core/transcript.js';
import { cost, packingFetch } from '../../src/index.js';
import { syntheticTranscript } from '../../src/transcripts/synthetic/session.js';
import { readLines, scratch } from '../support/cli.js';
import { fileText, firstRequest, withMarks } from './support/agent.js';
import { strictProvider } from './support/provider.js';
import { costOf } from './support/rules.js';

const ARM = process.env.PACK_ARM ?? 'focus-7';
const MODEL = 'claude-opus-4-5';

/** A pi log of 80 requests, with a pause that loses the cache and a compaction that keeps a tail. `PACK_LOG` names a real one instead. */
function madeUpLog() {
  const text = transcriptText(syntheticTranscript(200_000, seededRandom('bill')));
  const messages = Array.from({ length: 80 }, (_, at) => [
    ...(at % 9 === 0 ? [{ role: 'user', content: [{ type: 'text', text: `Go on with part ${at}.` }] }] : []),
    {
      role: 'assistant',
      content: [{ type: 'toolCall', id: `t${at}`, name: 'read', arguments: { path: `f${at}.ts` } }],
    },
    { role: 'toolResult', toolCallId: `t${at}`, content: [{ type: 'text', text: text.substr(2400 * at, 2400) }] },
  ]).flat();
  const timeOf = (at) => new Date(Date.UTC(2026, 5, 1) + 10_000 * at + (at > 90 ? 600_000 : 0)).toISOString();
  const entries = messages.map((message, at) => ({ type: 'message', timestamp: timeOf(at), message }));
  const compaction = { type: 'compaction', summary: 'Read the first files.', firstKeptEntryIndex: 39 };
  return [{ type: 'session', cwd: '/app' }, ...entries.toSpliced(114, 0, compaction)];
}

/** Entries of a log as pi sends them. A call that was cut short gets an empty result. */
function toMessages(entries) {
  const results = new Map(entries.map(({ message }) => [message?.toolCallId, message]));
  const toBlock = ({ type, id, name, arguments: input, text, thinking }) =>
    ({
      toolCall: { type: 'tool_use', id, name, input },
      text: { type, text },
      thinking: { type, thinking, signature: '.' },
    })[type];
  const toBlocks = (content) => content.filter(({ text = '.' }) => text.trim()).map(toBlock);
  return entries
    .flatMap(({ summary, message: { role, content, command, output } = {} }) => {
      if (summary ?? command)
        return { role: 'user', content: [{ type: 'text', text: summary ?? `${command}\n${output}` }] };
      if (role !== 'user' && role !== 'assistant') return [];
      const calls = content.filter(({ type }) => type === 'toolCall');
      const answers = calls.map(({ id }) => ({
        type: 'tool_result',
        tool_use_id: id,
        content: toBlocks(results.get(id)?.content ?? []),
      }));
      return [
        { role, content: toBlocks(content) },
        { role: 'user', content: answers },
      ];
    })
    .filter(({ content }) => content.length > 0);
}

function* requestsOf(log) {
  let context = [];
  for (const [index, entry] of log.entries()) {
    if (entry.message?.role === 'assistant') {
      const system = [{ type: 'text', text: fileText(0, 100) }];
      const body = firstRequest('messages', { model: MODEL, system, messages: toMessages(context) });
      yield { entry, body: withMarks(body, { tools: true, system: true, last: 1 }) };
    }
    if (entry.type === 'compaction')
      context = [entry, ...log.slice(entry.firstKeptEntryIndex, index).filter((one) => !one.summary)];
    else context.push(entry);
  }
}

it('saves within 5 points of what cost predicts from the bill of the same requests', {
  timeout: 1_800_000,
}, async () => {
  const log = process.env.PACK_LOG ? readLines(process.env.PACK_LOG) : madeUpLog();
  const [plain, packed] = await Promise.all([1, 2].map(() => strictProvider(() => ({ says: 'Next.' }))));
  const routes = [
    [plain, fetch],
    [packed, packingFetch({ arm: ARM })],
  ];
  const bills = [0, 0];
  for (const { entry, body } of requestsOf(log)) {
    const init = { method: 'POST', body: JSON.stringify(body), headers: { 'x-sent-at': Date.parse(entry.timestamp) } };
    const usages = [];
    for (const [index, [provider, send]] of routes.entries()) {
      await (await send(`${provider.url}/v1/messages`, init)).text();
      const attempts = provider.requests.splice(0);
      expect(attempts.map(({ error }) => error)).toEqual([undefined]);
      bills[index] += costOf(attempts[0].usage);
      usages.push(attempts[0].usage);
    }
    // Output costs the same either way, and is left out so that it does not shrink the difference.
    const [{ input, read, written }] = usages;
    const usage = { input: input - read - written, cacheRead: read, cacheWrite: written, output: 0 };
    Object.assign(entry.message, { model: MODEL, usage });
  }
  const billed = join(scratch(), 'billed.jsonl');
  writeFileSync(billed, log.map((entry) => JSON.stringify(entry)).join('\n'));

  const { arms } = await cost([billed], { arms: [ARM], rereads: 0 });
  const predicted = arms.find(({ policy }) => policy === 'grid').savedShare;
  const saved = 1 - bills[1] / bills[0];
  console.log(
    `${ARM} saved ${(100 * saved).toFixed(1)}% of the input bill; cost predicted ${(100 * predicted).toFixed(1)}%.`,
  );
  expect(saved).toBeGreaterThan(0.2);
  expect(Math.abs(saved - predicted)).toBeLessThan(0.05);
});

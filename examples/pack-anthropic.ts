// A tool loop whose old history goes as pages. Give it the file that `pxrecall profile RUN --for pack` printed.
import { execFileSync } from 'node:child_process';
import Anthropic from '@anthropic-ai/sdk';
import { loadProfile, packingFetch } from 'pxrecall';

const profile = await loadProfile(process.argv[2] ?? 'profile.json');
const client = new Anthropic({ fetch: packingFetch(profile, { onEvent: console.error }) });

const model = profile.model ?? 'claude-opus-5';
const tools: Anthropic.Tool[] = [
  { name: 'older_commits', description: 'The next page of the git log.', input_schema: { type: 'object' } },
];
const messages: Anthropic.MessageParam[] = [{ role: 'user', content: 'Read the git log, and sum up its history.' }];
let skip = 0;
const olderCommits = (): string => String(execFileSync('git', ['log', '--stat', '-5', `--skip=${5 * skip++}`]));

for (let step = 0; step < 20; step++) {
  const cache_control = { type: 'ephemeral' } as const;
  const { content } = await client.messages.create({ model, max_tokens: 4000, tools, messages, cache_control });
  for (const block of content) if (block.type === 'text') console.log(block.text);
  const calls = content.filter((block) => block.type === 'tool_use');
  if (calls.length === 0) break;
  messages.push(
    { role: 'assistant', content },
    {
      role: 'user',
      content: calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: olderCommits() })),
    },
  );
}

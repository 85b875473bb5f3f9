// A tool loop whose old history goes as pages. Give it the file that `pxrecall profile RUN --for pack` printed.
import { execFileSync } from 'node:child_process';
import OpenAI from 'openai';
import type { FunctionTool, ResponseInputItem } from 'openai/resources/responses/responses';
import { loadProfile, packingFetch } from 'pxrecall';

const profile = await loadProfile(process.argv[2] ?? 'profile.json');
const client = new OpenAI({ fetch: packingFetch(profile, { onEvent: console.error }) });

const model = profile.model ?? 'gpt-5.6-sol';
const tools: FunctionTool[] = [
  {
    type: 'function',
    name: 'older_commits',
    description: 'The next page of the git log.',
    parameters: null,
    strict: false,
  },
];
// The program keeps the history: one behind `previous_response_id` cannot be packed.
const input: ResponseInputItem[] = [{ role: 'user', content: 'Read the git log, and sum up its history.' }];
let skip = 0;
const olderCommits = (): string => String(execFileSync('git', ['log', '--stat', '-5', `--skip=${5 * skip++}`]));

for (let step = 0; step < 20; step++) {
  const { output, output_text } = await client.responses.create({ model, tools, input });
  console.log(output_text);
  const calls = output.filter((item) => item.type === 'function_call');
  if (calls.length === 0) break;
  input.push(...(output as ResponseInputItem[]));
  for (const { call_id } of calls) input.push({ type: 'function_call_output', call_id, output: olderCommits() });
}

import { sumBy } from '../../base/numbers.js';
import { anthropicUsage } from '../../core/usage/bodies.js';
import { uncachedTokens } from '../../core/usage/usage.js';
import { asObject, asObjects, asString, isAmount, type JsonObject } from '../json.js';
import type { Format, LoggedBlock, LoggedMessage, LoggedSession } from '../message.js';
import { nameSet, type Skips } from '../skips.js';
import { type RequestFields, usageIncludingCache } from '../usage.js';
import { callBlock, readBlocks, resultBlock } from './blocks.js';

const FAILURE_MARK = '\n\n[error] tool reported failure';
const STEP_FIELDS = nameSet('message reasoning_content tool_calls observation metrics model_name extra');

export const atif: Format = {
  name: 'atif',
  recognises: ({ schema_version: version, steps }: JsonObject): boolean =>
    asString(version).startsWith('ATIF-') && Array.isArray(steps),
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    const history: LoggedMessage[] = [];
    let live: LoggedMessage[] = [];
    for (const record of records) {
      if (!atif.recognises(record)) skips.record(record.type);
      for (const trajectory of asObjects(record.subagent_trajectories)) skips.part(trajectory, 'subagent_trajectories');
      const steps = asObjects(record.steps);
      const hasMainThread = !steps.every(isSidechain);
      steps.forEach((step, index) => {
        const isSummary = step.source === 'user' && isCompactionStep(steps[index - 1] ?? {});
        const thread = isSidechain(step) ? (asObject(step.extra).agent_id ?? 'sub-agent') : undefined;
        if (isSummary) live = [];
        for (const message of readStep(step, asObject(record.agent), skips)) {
          history.push({ ...message, isSummary, thread, session: record.session_id });
          if (!(hasMainThread && isSidechain(step))) live.push(message);
        }
      });
    }
    const totals = records.map((record) => asObject(record.final_metrics).total_cost_usd).filter(isAmount);
    return { history, live, statedUsd: totals.length > 0 ? sumBy(totals, Number) : undefined };
  },
};

function isSidechain({ extra }: JsonObject): boolean {
  return asObject(extra).is_sidechain === true;
}

function stepResults({ observation }: JsonObject): JsonObject[] {
  return asObjects(asObject(observation).results);
}

/** Terminus compacts in a system step that points at its summarisers' runs. The next user step holds what they wrote. */
function isCompactionStep(step: JsonObject): boolean {
  const delegates = stepResults(step).some((result) => Array.isArray(result.subagent_trajectory_ref));
  return step.source === 'system' && delegates && /summar/i.test(asString(step.message));
}

function readStep(step: JsonObject, agent: JsonObject, skips: Skips): LoggedMessage[] {
  const { source, message } = step;
  skips.otherFields(step, STEP_FIELDS);
  const results = stepResults(step)
    .filter(({ content, source_call_id: id }) => (content ?? id ?? undefined) !== undefined)
    .map(({ source_call_id: id, content }) => {
      const isConverted = agent.name === 'claude-code' && typeof content === 'string';
      return { blocks: [isConverted ? convertedResult(id, content) : resultBlock(id, content, false)] };
    });
  if (source === 'user') return [{ from: 'user', blocks: readBlocks(message, 'user', skips) }, ...results];
  if (source !== 'agent' && source !== 'system') skips.record(source);
  if (source !== 'agent') return results;
  const blocks: LoggedBlock[] = [
    { role: 'thinking', content: step.reasoning_content },
    ...readBlocks(message, 'assistant', skips),
    ...asObjects(step.tool_calls).map((call) => callBlock(call.tool_call_id, call.function_name, call.arguments)),
  ];
  // A copied step was billed in the trajectory that it came from.
  const request =
    step.is_copied_context === true || step.llm_call_count === 0 ? { isFree: true } : readRequest(step, agent);
  return [{ from: 'assistant', blocks, request }, ...results];
}

function readRequest(step: JsonObject, agent: JsonObject): RequestFields {
  const metrics = asObject(step.metrics);
  const extra = asObject(metrics.extra);
  const model = step.model_name ?? agent.model_name;
  const counts = usageIncludingCache({
    input: metrics.prompt_tokens,
    cacheRead: metrics.cached_tokens,
    cacheWrite: extra.cache_creation_input_tokens,
    output: metrics.completion_tokens,
  });
  // The rest of Anthropic's usage, which has the cache's lifetimes and the terms, is kept as it came.
  const stated = {
    ...extra,
    input_tokens: uncachedTokens(counts),
    cache_read_input_tokens: counts.cacheRead,
    output_tokens: counts.output,
  };
  const usage = anthropicUsage({ model, usage: stated }) ?? counts;
  return { model, time: step.timestamp, usage, statedUsd: metrics.cost_usd };
}

/** Harbor's converter for Claude Code appends the tool's raw output to what the model saw, under markers. */
function convertedResult(id: unknown, content: string): LoggedBlock {
  const isError = content.endsWith(FAILURE_MARK);
  const text = isError ? content.slice(0, -FAILURE_MARK.length) : content;
  return resultBlock(id, text.slice(0, copyStart(text)), isError);
}

function copyStart(text: string): number {
  const metadata = text.lastIndexOf('\n[metadata] {');
  const hasMetadata = metadata >= 0 && !text.includes('\n', metadata + 1);
  const marks = [...text.matchAll(/\n\n\[std(?:out|err)\]\n/g)];
  // Output can hold a marker of its own. The converter's is then the one that the opening words follow again.
  const repeat = marks.find(({ 0: mark, index }) =>
    text.startsWith(text.slice(0, Math.min(index, 40)), index + mark.length),
  );
  if (repeat) return repeat.index;
  if (!hasMetadata) return text.length;
  return text.charAt(metadata - 1) === '\n' ? metadata - 1 : (marks[0]?.index ?? metadata);
}

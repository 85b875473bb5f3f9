import type { Turn } from '../../core/transcript.js';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../json.js';
import type { Conversation, Format, Message, SkipRecord } from '../message.js';
import { MAIN_THREAD, type Meter, usageIncludingCache } from '../usage.js';
import { blockTurns, callTurn, outputText, resultTurn } from './content.js';

const FAILURE_MARK = '\n\n[error] tool reported failure';

export const atif: Format = {
  name: 'atif',
  recognises: ({ schema_version: version, steps }: JsonObject): boolean =>
    asString(version).startsWith('ATIF-') && Array.isArray(steps),
  read(records: readonly JsonObject[], skip: SkipRecord): Conversation {
    const history: Message[] = [];
    let live: Message[] = [];
    for (const record of records) {
      if (!atif.recognises(record)) skip(record.type);
      const isClaudeCode = asObject(record.agent).name === 'claude-code';
      const steps = asObjects(record.steps);
      const hasMainThread = !steps.every(isSidechain);
      steps.forEach((step, index) => {
        const isSummary = step.source === 'user' && isCompactionStep(steps[index - 1] ?? {});
        if (isSummary) live = [];
        for (const message of readStep(step, isClaudeCode, skip)) {
          history.push({ ...message, isSummary });
          if (!(hasMainThread && isSidechain(step))) live.push(message);
        }
      });
    }
    return { history, live };
  },
  readUsage,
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

function readStep(step: JsonObject, isClaudeCode: boolean, skip: SkipRecord): Message[] {
  const results = stepResults(step)
    .filter(({ content, source_call_id: id }) => (content ?? id ?? undefined) !== undefined)
    .map(({ source_call_id: id, content }) => {
      const text = outputText(content);
      return { turns: [isClaudeCode ? convertedResult(id, text) : resultTurn(id, text, false)] };
    });
  if (step.source === 'user') return [{ from: 'user', turns: blockTurns(step.message, 'user') }, ...results];
  if (step.source === 'agent') return [{ from: 'assistant', turns: replyTurns(step) }, ...results];
  if (step.source !== 'system') skip(step.source);
  return results;
}

function replyTurns(step: JsonObject): Turn[] {
  return [
    { role: 'thinking', text: asString(step.reasoning_content) },
    ...blockTurns(step.message, 'assistant'),
    ...asObjects(step.tool_calls).map((call) => callTurn(call.tool_call_id, call.function_name, call.arguments)),
  ];
}

/** Harbor's converter for Claude Code appends the tool's raw output to what the model saw, under markers. */
function convertedResult(id: unknown, content: string): Turn {
  const isError = content.endsWith(FAILURE_MARK);
  const text = isError ? content.slice(0, -FAILURE_MARK.length) : content;
  return resultTurn(id, text.slice(0, copyStart(text)), isError);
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

function readUsage(records: readonly JsonObject[], meter: Meter): void {
  for (const { session_id: session, agent, steps, final_metrics: totals } of records) {
    const { name, model_name: model } = asObject(agent);
    const { total_cost_usd: stated } = asObject(totals);
    if (typeof stated === 'number') meter.statedUsd = (meter.statedUsd ?? 0) + asNumber(stated);
    for (const step of asObjects(steps)) {
      meter.enter(session, isSidechain(step) ? (asObject(step.extra).agent_id ?? 'sub-agent') : MAIN_THREAD);
      if (isCompactionStep(step)) meter.compaction();
      // A copied step was billed in the trajectory that it came from.
      if (step.source === 'agent' && step.is_copied_context !== true) {
        const metrics = asObject(step.metrics);
        const extra = asObject(metrics.extra);
        const usage = usageIncludingCache({
          input: metrics.prompt_tokens,
          cacheRead: metrics.cached_tokens,
          cacheWrite: extra.cache_creation_input_tokens,
          cacheWrite1h: asObject(extra.cache_creation).ephemeral_1h_input_tokens,
          output: metrics.completion_tokens,
        });
        const billing = { usage, statedUsd: metrics.cost_usd, serviceTier: extra.service_tier };
        meter.request({ model: step.model_name ?? model, time: step.timestamp, ...billing });
      }
      meter.text([step.message, step.reasoning_content]);
      for (const call of asObjects(step.tool_calls)) meter.toolCall(call.arguments);
      for (const { content } of stepResults(step)) {
        const hasCopy = name === 'claude-code' && typeof content === 'string';
        meter.toolResult(hasCopy ? content.slice(0, copyStart(content)) : content);
      }
    }
  }
}

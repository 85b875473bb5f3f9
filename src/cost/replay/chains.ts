import { type LoggedRequest, SIDE_THREAD, splitThreads } from '../../transcripts/usage.js';

/** A prompt that falls below this share of the one before is another history. */
const SAME_HISTORY_SHARE = 0.8;

export interface Step {
  request: LoggedRequest;
  /** In billed tokens, like `prunable`. */
  prompt: number;
  /** The tokens of the tool calls and results up to here. */
  prunable: number;
  /** The latest step, up to this one, that does not lie between two replies whose tools were run. */
  lastPause: number;
  /** On a chain's first step: one for each reply that a compaction kept. They count, and are packed, like any other. */
  kept?: Step[];
}

/** Requests to one model that each add to the prompt of the one before. */
export type Chain = Step[];

export function splitChains(requests: readonly LoggedRequest[]): Chain[] {
  return splitThreads(requests).flatMap(chainsOfThread);
}

function chainsOfThread(requests: readonly LoggedRequest[]): Chain[] {
  const chains: Chain[] = [];
  let start = 0;
  requests.forEach((request, index) => {
    const next = requests[index + 1];
    const continues = next && next.thread !== SIDE_THREAD && next.model === request.model && !next.followsCompaction;
    if (continues && next.usage.input >= SAME_HISTORY_SHARE * request.usage.input) return;
    chains.push(toSteps(requests.slice(start, index + 1), chains.at(-1)));
    start = index + 1;
  });
  return chains;
}

/** The steps of the replies that a compaction kept, with the prompts that they would have had after its summary. */
function keptSteps({ keptReplies = 0, usage }: LoggedRequest, earlier: Chain): Step[] {
  const history = [...(earlier[0]?.kept ?? []), ...earlier];
  const removed = Math.max(0, (history.at(-1)?.prompt ?? 0) - usage.input);
  return history
    .slice(Math.max(0, history.length - keptReplies))
    .map(({ request, prompt }) => ({ request, prompt: Math.max(0, prompt - removed), prunable: 0, lastPause: 0 }));
}

function toSteps(requests: readonly LoggedRequest[], earlier: Chain = []): Chain {
  const own = requests.map((request): Step => ({ request, prompt: request.usage.input, prunable: 0, lastPause: 0 }));
  const steps = [...own];
  if (own[0]?.request.keptReplies) {
    own[0].kept = keptSteps(own[0].request, earlier);
    steps.unshift(...own[0].kept);
  }
  // Prompts shrink a little when old reasoning is dropped, so only the growth that lasts can be pruned.
  let smallest = Number.POSITIVE_INFINITY;
  const lasting = steps
    .toReversed()
    .map(({ prompt }) => {
      smallest = Math.min(smallest, prompt);
      return smallest;
    })
    .reverse();
  steps.forEach((step, index) => {
    const before = steps[index - 1];
    if (before === undefined) return;
    const { chars, toolResults, toolChars } = step.request.added;
    const growth = (lasting[index] ?? 0) - (lasting[index - 1] ?? 0);
    step.prunable = before.prunable + (chars > 0 ? (growth * toolChars) / chars : 0);
    const isInToolLoop = toolResults > 0 && (steps[index + 1]?.request.added.toolResults ?? 0) > 0;
    step.lastPause = isInToolLoop ? before.lastPause : index;
  });
  return own;
}

import { dollars } from '../base/display.js';
import { sumBy } from '../base/numbers.js';
import type { ImagePart, Part, Size } from '../core/client.js';
import type { Billing } from '../core/model.js';
import { NO_CONTEXT_ARM } from '../core/protocol.js';
import { Ledger } from '../journal/ledger.js';
import type { Call } from '../journal/records.js';
import { RunStore } from '../journal/write.js';
import { FAMILIES } from '../models/families.js';
import { billedTokens } from '../models/images.js';
import { encodePng } from '../render/png.js';
import { execute, type RunControls } from '../run/execute.js';
import type { Setup } from '../run/setup.js';

/** An image goes as a blank page of its size, or as noise, whose file is far larger. */
export type Payload = string | (Size & { noise?: Uint8Array });

/** The input tokens of a request that holds this before a short prompt. Undefined if the host will not take it. */
export type Meter = (...content: Payload[]) => Promise<number | undefined>;

export type Problem = 'noUsage' | 'madeUpUsage' | 'noFit' | 'stopped';

/** Why there is no description, in words for the user. */
export class CalibrationError extends Error {
  constructor(
    readonly problem: Problem,
    message: string,
  ) {
    super(message);
  }
}

export interface Metered<Result> {
  /** What the work gave, or what ended it. */
  outcome: { result: Result } | { error: unknown };
  ledger: Ledger;
}

export const PROMPT = 'Reply with OK.';

const DEAREST_RULES: readonly Billing[] = [
  ...FAMILIES.map(({ billing }) => billing),
  { rule: 'patch', multiplier: 1, cell: 14 },
];

/** What the cost limit allows for: a token for each byte of text, and for an image the dearest rule that we know. */
export function mostTokens(content: readonly Payload[]): number {
  return sumBy([...content, PROMPT], (one) =>
    typeof one === 'string'
      ? Buffer.byteLength(one)
      : Math.max(...DEAREST_RULES.map((rule) => billedTokens(rule, one))),
  );
}

function drawImage({ width, height, noise }: Exclude<Payload, string>): ImagePart {
  const bytes = new Uint8Array((width + 1) * height).fill(255);
  if (noise) bytes.set(noise.subarray(0, bytes.length));
  for (let row = 0; row < height; row++) bytes[row * (width + 1)] = 0;
  return { type: 'image', width, height, png: encodePng({ width, height, format: 'grey', bytes }) };
}

function stopReason(ledger: Ledger, call: Call): string {
  const limit = ledger.stoppedAtLimit;
  if (limit) {
    return `It stopped at its --max-cost of ${dollars(limit.limitUsd)}, as the next request could cost up to ${dollars(limit.nextCallUsd)}. Run it again with a higher limit.`;
  }
  const reply = ledger.replies().findLast((entry) => entry.call.id === call.id)?.reply;
  return reply?.status === 'failed' ? `A request did not get through: ${reply.reason}` : 'It was interrupted.';
}

/** Gives `work` a meter whose requests, `total` at most, have a run's retries and cost limit. Nothing goes to disk. */
export async function withMeter<Result>(
  setup: Setup,
  { total, ...controls }: RunControls & { total: number },
  work: (meter: Meter) => Promise<Result>,
): Promise<Metered<Result>> {
  const ledger = new Ledger(setup.manifest);
  let outcome: Metered<Result>['outcome'] = { error: undefined };
  let sent = 0;
  const halt = await execute({ setup, store: new RunStore(ledger) }, controls, async ({ dispatcher, budget, emit }) => {
    const meter: Meter = async (...content) => {
      emit({ type: 'progress', unit: 'request', done: sent, total, resumed: 0, spentUsd: budget.spentUsd });
      const id = `calibrate-${++sent}`;
      const call: Call = { id, case: id, arm: NO_CONTEXT_ARM, to: 'reader', predictedInput: mostTokens(content) };
      const context = content.map(
        (one): Part => (typeof one === 'string' ? { type: 'text', text: one } : drawImage(one)),
      );
      await dispatcher.send(call, { id, context, prompt: PROMPT, questions: [] });
      const reply = ledger.replies().findLast((entry) => entry.call.id === id)?.reply;
      // A host may refuse an image for its size, and the others can still be measured.
      const isRefused =
        reply?.status === 'failed' ? reply.kind === 'rejected' : reply?.status === 'refused' && !reply.usage;
      if (isRefused && content.some((one) => typeof one !== 'string')) return undefined;
      if (reply === undefined || reply.status === 'failed')
        throw new CalibrationError('stopped', stopReason(ledger, call));
      if (reply.usage?.input) return reply.usage.input;
      // A refusal that is free has no bill, which is no fault of the server's.
      if (isRefused && content.length > 0) return undefined;
      throw new CalibrationError('noUsage', 'The server reports no usage, so there is no bill to measure.');
    };
    outcome = { result: await work(meter) };
  });
  controls.onEvent?.({ type: 'ended' });
  return { outcome: halt?.kind === 'error' ? { error: halt.error } : outcome, ledger };
}

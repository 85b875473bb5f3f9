import { errorMessage } from '../base/errors.js';
import { sumBy } from '../base/numbers.js';
import type { Usage } from '../core/client.js';
import type { Billing, Cost, ModelDescription, TextTokens } from '../core/model.js';
import type { ProtocolFile } from '../core/options.js';
import type { Ledger } from '../journal/ledger.js';
import { billedTokens } from '../models/images.js';
import { countTokens } from '../models/text-tokens.js';
import type { RunControls } from '../run/execute.js';
import type { Setup } from '../run/setup.js';
import { CallCost } from '../run/spend/call-cost.js';
import { type ImageFindings, measureImages, plannedImages } from './images.js';
import {
  CalibrationError,
  type Meter,
  type Metered,
  mostTokens,
  type Payload,
  type Problem,
  withMeter,
} from './meter.js';
import { knownTexts, measureBare, measureText } from './text.js';

export interface Findings extends ImageFindings {
  textTokens: TextTokens;
}

/** What a live calibration would send. The dollars are null when the price is unknown. */
export interface CalibrationPlan {
  requests: { least: number; greatest: number };
  /** Under the model's own rule, or a usual one. */
  inputTokens: number;
  usd: { typical: number; greatest: number } | null;
}

export interface Measurement {
  findings: Findings | null;
  /** Why there are no findings. */
  problem: { code: Problem; message: string } | null;
  /** Where the numbers come from: the endpoint that counts tokens, or the usage of real requests. */
  source: 'counted' | 'billed';
  requests: number;
  /** Null when the price is unknown. */
  spentUsd: number | null;
  /** On top of that: the worst cases of attempts that have no bill. */
  possiblySpentUsd: number;
}

/** What `calibrate` returns, and prints with `--json`. */
export interface Calibration {
  status: 'planned' | 'measured' | 'failed';
  id: string;
  /** A description that a protocol takes as it is. Null unless it was measured. */
  model: ModelDescription | null;
  /** What else a protocol needs in order to reach its host. */
  settings: Pick<ProtocolFile, 'gateway' | 'allowPxpipe'>;
  /** The rule that the model had before: from its description, our table, or its nearest relative. */
  known: { billing: Billing; assumedFrom?: string; holds: boolean | null } | null;
  plan: CalibrationPlan | null;
  measurement: Measurement | null;
  warnings: string[];
}

const USUAL_RULE: Billing = { rule: 'patch', multiplier: 1, cell: 28 };
const USUAL_OUTPUT_TOKENS = 16;
// A host without the endpoint may answer with a 500, which is not worth many retries.
const COUNTING_ATTEMPTS = 3;

function usage(input: number, output: number): Usage {
  return { input, output, cacheRead: 0, cacheWrite: 0, reasoning: 0 };
}

export function planCalibration(setup: Setup, known: Billing = USUAL_RULE): CalibrationPlan {
  const { pricing } = setup.endpoints.reader;
  const { random, transcripts, prompt } = knownTexts(setup);
  const { always, extra } = plannedImages();
  const requests: Payload[][] = [[], [], ...[random, ...transcripts, prompt].map((text) => [text]), ...always];
  const inputTokens = sumBy(requests.flat(), (one) =>
    typeof one === 'string' ? countTokens(one) : billedTokens(known, one),
  );
  const typical = pricing.costOf(usage(inputTokens, requests.length * USUAL_OUTPUT_TOKENS))?.usd;
  const callCost = new CallCost(pricing);
  const greatest = sumBy([...requests, ...extra], (content) =>
    callCost.worstCase({ predictedInput: mostTokens(content) }),
  );
  return {
    requests: { least: requests.length, greatest: requests.length + extra.length },
    inputTokens,
    usd: typical === undefined ? null : { typical, greatest },
  };
}

function summarise(outcome: Metered<Findings>['outcome'], ledger: Ledger, source: Measurement['source']): Measurement {
  const charges = [...ledger.charges.values()];
  const common = {
    source,
    requests: charges.length,
    spentUsd: charges.some(({ cost }) => cost) ? sumBy(charges, ({ cost }) => cost?.usd ?? 0) : null,
    possiblySpentUsd: sumBy(charges, ({ unbilledUsd = 0 }) => unbilledUsd),
  };
  if ('result' in outcome) return { findings: outcome.result, problem: null, ...common };
  if (!(outcome.error instanceof CalibrationError)) throw outcome.error;
  return { findings: null, problem: { code: outcome.error.problem, message: outcome.error.message }, ...common };
}

/** Measures with the host's free count if `count` is set and that gives a rule, and otherwise with real requests. */
export async function runCalibration(
  setup: Setup,
  { known, count }: { known?: Billing; count: boolean },
  controls: RunControls,
): Promise<Measurement> {
  const { reader } = setup.endpoints;
  const texts = knownTexts(setup);
  const watched = { ...controls, total: planCalibration(setup).requests.greatest };
  async function measure(meter: Meter): Promise<Findings> {
    const bare = await measureBare(meter, texts);
    const images = await measureImages(meter, bare, known);
    return { ...images, textTokens: await measureText(meter, bare, texts) };
  }

  if (count && reader.counter) {
    const pricing = { ...reader.pricing, costOf: (): Cost => ({ usd: 0, uncachedUsd: 0 }) };
    const { retry } = setup.transport;
    const counting: Setup = {
      ...setup,
      endpoints: { reader: { ...reader, pricing, client: reader.counter } },
      transport: { ...setup.transport, retry: { ...retry, attempts: Math.min(retry.attempts, COUNTING_ATTEMPTS) } },
    };
    const { outcome, ledger } = await withMeter(counting, watched, measure);
    // A gateway's own counter may guess one figure for any image, and only a bill can tell that from a flat rule.
    const isCounted = 'result' in outcome && outcome.result.billing.rule !== 'flat';
    if (isCounted || controls.signal?.aborted || controls.abandon?.aborted)
      return summarise(outcome, ledger, 'counted');
    const cause =
      'error' in outcome ? errorMessage(outcome.error).split(/(?<=\.) /)[0] : 'It gave every image the same count.';
    controls.onEvent?.({
      type: 'notice',
      message: `The free token count is of no use here, so real requests are sent. ${cause}`,
    });
  }
  const { outcome, ledger } = await withMeter(setup, watched, measure);
  return summarise(outcome, ledger, 'billed');
}

import { percent, whole } from '../../base/display.js';
import type { Protocol } from '../../core/protocol.js';
import { isControl, TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary, Summary } from '../../core/summary.js';
import { type RunBilling, runBilling } from '../billing.js';
import { type Bill, billsOf, servingModels } from '../delivery.js';
import type { ScoredTrial } from '../scored-trials.js';

const BILLED_FAR_OVER_PREDICTED = 1.25;
const TEXT_SUSPICIOUSLY_CHEAP = 0.85;
const READ_WELL = 0.9;
const IGNORE_USAGE = '`gateway: { ignoreUsage: true }`';

function isSameModel(served: string, asked: string): boolean {
  const bare = (id: string): string => (id.split('/').at(-1) ?? id).toLowerCase().replace(/-latest$|[^a-z0-9]/g, '');
  return bare(served).startsWith(bare(asked));
}

function modelNotes(trials: readonly ScoredTrial[], asked: string): string[] {
  const models = servingModels(trials);
  if (models.length > 1) {
    return [
      `The serving model changed during the run (${models.join(', ')}), so the arms cannot be compared. Pin a dated model id and start a new run.`,
    ];
  }
  return models.flatMap((served) =>
    isSameModel(served, asked) ? [] : `The provider says that ${served} served these calls, not ${asked}.`,
  );
}

/** One count for requests of very different sizes. */
function isFlat(bills: readonly Bill[]): boolean {
  const sizes = bills.map(({ text, image }) => text + image).sort((a, b) => a - b);
  return new Set(bills.map(({ billed }) => billed)).size === 1 && (sizes.at(-1) ?? 0) > 1.5 * (sizes[0] ?? 0);
}

function deliveryNotes({ arm, rates }: ArmSummary, bills: readonly Bill[], { check }: RunBilling): string[] {
  const own = bills.filter((bill) => bill.arm === arm);
  const short = check.shortBills(own);
  const [first] = short;
  if (first === undefined) return [];
  const figures = `${short.length} of ${own.length} calls were billed too little, such as ${whole(first.billed)} input tokens where at least ${whole(first.least)} were due`;
  const doubt =
    (rates?.recall?.rate ?? 0) >= READ_WELL
      ? ` Yet the answers were good, so the bill may be at fault: correct the model's "billing", or set ${IGNORE_USAGE} if the server does not count.`
      : '';
  if (first.image > 0) {
    return [
      `Pages not delivered in ${arm}: ${figures}. Pages that are dropped or shrunk on the way say nothing about legibility. Check the gateway's image limits and the model's billing rule.${doubt}`,
    ];
  }
  return [
    `Text not delivered in ${arm}: ${figures}. It looks as if a proxy imaged it, or the server cut it short.${arm === TEXT_ARM ? ' Nothing can be compared with it.' : ''} Point --base-url past the proxy, or raise the server's context size.${doubt}`,
  ];
}

function priceNotes({ arm, input, cost, savings, predictedSavings, tokens, delivery }: ArmSummary): string[] {
  if (input === null || delivery.length > 0) return [];
  const figures = `billed ${whole(input.billed)} input tokens a call against ${whole(input.predicted)} predicted`;
  const isDear = !!tokens?.image && input.billed > BILLED_FAR_OVER_PREDICTED * input.predicted;
  return [
    cost?.costsMore &&
      (savings ?? 0) > 0 &&
      `${arm} saves input but costs ${percent(-(cost.savings ?? 0))} more than text in total, output included.`,
    isDear && (predictedSavings ?? 0) - (savings ?? 0) > 0.1 && `${arm} was ${figures}; trust the billed saving.`,
    arm === TEXT_ARM &&
      input.billed < TEXT_SUSPICIOUSLY_CHEAP * input.predicted &&
      `The text arm was ${figures}. If a proxy is in the way, check that it does not image or trim text.`,
  ].filter((note) => typeof note === 'string');
}

function basisNotes(summary: Summary, trials: readonly ScoredTrial[], { calibration }: RunBilling): string[] {
  const finished = summary.arms.filter(({ arm, rates }) => !isControl(arm) && rates);
  const isAnswered = (arm: string): boolean =>
    trials.some(
      (trial) => trial.arm === arm && trial.exchanges.some(({ final }) => final?.reply.status === 'answered'),
    );
  const hasText = summary.arms.some(({ arm }) => arm === TEXT_ARM);
  // A search bills as text only the arms that get far enough.
  const lacksPair = !summary.certification && finished.some((arm) => arm.usage && arm.savingsBasis === 'predicted');
  return [
    lacksPair &&
      `Savings are predicted, because a billed saving needs the bill of the text arm too.${hasText ? '' : ' Add "text" to the arms.'}`,
    summary.reader === summary.model &&
      finished.some(({ arm, usage }) => !usage && isAnswered(arm)) &&
      'The server reported no usage, so savings are predicted, and whether the pages reached the model went unchecked.',
    summary.status === 'complete' &&
      calibration &&
      'The bills leave open how much of each call is overhead, so a billed saving may be off and a fault of delivery unseen. Add "none" to the arms to settle it.',
  ].filter((note) => typeof note === 'string');
}

/** What the provider's bills say of a run, the gravest first. */
export function billNotes(summary: Summary, trials: readonly ScoredTrial[], protocol: Protocol): string[] {
  const billing = runBilling(trials, protocol);
  const bills = billsOf(trials);
  const ofArms = isFlat(bills)
    ? [
        `Every call was billed ${whole(bills[0]?.billed ?? 0)} input tokens, whatever it held, so no billed figure here can be trusted. If the server cuts its input, raise its context size. If it does not count, start a new run with ${IGNORE_USAGE}.`,
      ]
    : [...summary.arms.flatMap((arm) => deliveryNotes(arm, bills, billing)), ...summary.arms.flatMap(priceNotes)];
  return [...modelNotes(trials, summary.model), ...ofArms, ...basisNotes(summary, trials, billing)];
}

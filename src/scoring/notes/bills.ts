import { isHttpClient } from '../../clients/clients.js';
import { isControl, type Protocol, TEXT_ARM, unpackedArm } from '../../core/protocol.js';
import type { ScoredArm } from '../../core/results/arm-summary.js';
import type { Note } from '../../wording/notes.js';
import { type BilledCall, listBills, type RunBilling, runBilling, servingModels } from '../delivery.js';
import { type ScoredTrial, unpackedTrials } from '../scored-trials.js';

const BILLED_FAR_OVER_PREDICTED = 1.25;
const TEXT_SUSPICIOUSLY_CHEAP = 0.85;
const READ_WELL = 0.9;

/** A run, as far as it has been scored. */
export interface ScoredRun {
  protocol: Protocol;
  arms: readonly ScoredArm[];
  trials: readonly ScoredTrial[];
  isComplete: boolean;
}

function isSameModel(served: string, asked: string): boolean {
  const bare = (id: string): string => (id.split('/').at(-1) ?? id).toLowerCase().replace(/-latest$|[^a-z0-9]/g, '');
  return bare(served).startsWith(bare(asked));
}

function* modelNotes({ trials, protocol: { model } }: ScoredRun): Generator<Note> {
  const models = servingModels(trials);
  const [served] = models;
  if (models.length > 1) yield { code: 'modelChanged', models };
  else if (served && !isSameModel(served, model.id)) yield { code: 'servedByAnother', served, asked: model.id };
}

/** Whether requests of very different sizes were all billed the same. */
function isFlat(bills: readonly BilledCall[]): boolean {
  const sizes = bills.map(({ text, image }) => text + image).sort((a, b) => a - b);
  return new Set(bills.map(({ billed }) => billed)).size === 1 && (sizes.at(-1) ?? 0) > 1.5 * (sizes[0] ?? 0);
}

function* deliveryNotes(
  { arm, rates }: ScoredArm,
  bills: readonly BilledCall[],
  { check }: RunBilling,
): Generator<Note> {
  const own = bills.filter((bill) => bill.arm === arm || bill.arm === unpackedArm(arm));
  const short = check.shortBills(own);
  if (short[0] === undefined) return;
  const { image, billed, least } = short[0];
  const readWell = (rates?.recall?.rate ?? 0) >= READ_WELL;
  const code = image > 0 ? 'pagesNotDelivered' : 'textNotDelivered';
  yield { code, arm, short: short.length, calls: own.length, billed, least, readWell };
}

function* priceNotes({ arm, input, cost, savings, predictedSavings, tokens, delivery }: ScoredArm): Generator<Note> {
  if (input === null || delivery.length > 0) return;
  const ratio = input.billed / input.predicted;
  if (cost?.costsMore && (savings ?? 0) > 0) yield { code: 'costsMore', arm, excess: -(cost.savings ?? 0) };
  if (tokens?.image && ratio > BILLED_FAR_OVER_PREDICTED && (predictedSavings ?? 0) - (savings ?? 0) > 0.1) {
    yield { code: 'dearPages', arm, ...input };
  }
  if (arm === TEXT_ARM && ratio < TEXT_SUSPICIOUSLY_CHEAP) yield { code: 'cheapText', arm, ...input };
}

/** What the provider's bills say of a run, the gravest first. */
export function* billNotes(run: ScoredRun): Generator<Note> {
  const { protocol, arms, trials, isComplete } = run;
  const billing = runBilling(trials, protocol);
  const bills = listBills([...trials, ...unpackedTrials(trials)]);
  yield* modelNotes(run);
  if (isFlat(bills)) yield { code: 'flatBill', billed: bills[0]?.billed ?? 0 };
  else {
    for (const arm of arms) yield* deliveryNotes(arm, bills, billing);
    for (const arm of arms) yield* priceNotes(arm);
  }
  const unbilled = arms.filter(({ arm, rates, usage }) => !isControl(arm) && rates && !usage).map(({ arm }) => arm);
  const answeredUnbilled = trials.some(
    ({ arm, exchanges }) => unbilled.includes(arm) && exchanges.some(({ final }) => final?.reply.status === 'answered'),
  );
  if (answeredUnbilled && isHttpClient(protocol.client) && !protocol.own?.client) yield { code: 'noUsage' };
  if (isComplete && billing.calibration) yield { code: 'overheadUnknown' };
}

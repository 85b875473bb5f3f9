import { NO_CONTEXT_ARM, type Protocol, TEXT_ARM } from '../core/protocol.js';
import type { DeliveryFault } from '../core/summary.js';
import type { TrialKey } from '../journal/records.js';
import { billsOf, DeliveryCheck, servingModels } from './delivery.js';
import { fixedOverhead } from './savings.js';
import { type RecordedTrial, readTrial } from './scored-trials.js';

/** What the bills of a whole run say, which each arm is then held against. */
export interface RunBilling {
  check: DeliveryCheck;
  overhead: number;
  /** Faults that spoil every comparison. */
  faults: DeliveryFault[];
  /** An unscored call with no context, when the bills cannot be read without one. */
  calibration?: TrialKey;
}

export function runBilling(trials: readonly RecordedTrial[], protocol: Protocol): RunBilling {
  const asText = trials.filter(({ arm }) => arm === TEXT_ARM);
  const bareKey = (trial: RecordedTrial): TrialKey => ({ case: trial.case, arm: NO_CONTEXT_ARM });
  const calibrated = protocol.arms.includes(NO_CONTEXT_ARM)
    ? []
    : asText.filter((trial) => trial.ledger.isDone(bareKey(trial)));
  const bills = billsOf([...trials, ...calibrated.flatMap((trial) => readTrial(trial.ledger, bareKey(trial)) ?? [])]);
  const check = new DeliveryCheck(bills, protocol.model);
  const modelChanged: DeliveryFault[] = servingModels(trials).length > 1 ? ['modelChanged'] : [];
  const [first] = asText;
  return {
    check,
    overhead: fixedOverhead(bills.filter((bill) => check.faults([bill]).length === 0)),
    faults: [...check.faults(bills.filter(({ arm }) => arm === TEXT_ARM)), ...modelChanged],
    calibration: first && calibrated.length === 0 && check.isInDoubt(bills) ? bareKey(first) : undefined,
  };
}

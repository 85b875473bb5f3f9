import { countTo } from '../../base/collections.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { CaseSlot } from '../../journal/records.js';

/** Text cases that `certify` runs first, and cases per arm that it also sends as text for the bill. */
export const CONTROL_CASES = 4;

export function controlSlots(): CaseSlot[] {
  return countTo(CONTROL_CASES).map((number) => ({ case: `control-${number}`, arms: [TEXT_ARM] }));
}

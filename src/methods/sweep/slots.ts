import { countTo } from '../../base/collections.js';
import type { Shard } from '../../core/protocol.js';
import type { CaseSlot, Manifest } from '../../journal/records.js';
import { armSlot } from '../../journal/records.js';

function holdsCase(shards: readonly Shard[] | undefined, number: number): boolean {
  return shards?.some(({ index, count }) => (number - 1) % count === index - 1) ?? true;
}

/** The cases of a sweep that belong in this folder, in order. */
export function sweepSlots({ protocol, shards }: Manifest): CaseSlot[] {
  return countTo(protocol.trials)
    .filter((number) => holdsCase(shards, number))
    .flatMap((number) =>
      protocol.separateCases
        ? protocol.arms.map((arm) => armSlot(arm, number))
        : [{ case: String(number), arms: protocol.arms }],
    );
}

import { counted } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import type { Options } from '../../core/options.js';
import { TEXT_ARM } from '../../core/protocol.js';
import { NEXT_TASK } from '../../core/task.js';
import type { CaseSource } from '../../run/setup.js';
import type { Plan } from '../method.js';

/** Of 40 moments, six that differ in one direction show a difference, and if none does, over 7 in 100 are ruled out. */
export const NEXT_DEFAULTS = { trials: 40, chars: 30_000, arms: ['text', 'focus-7', '5x8+reflow'] } satisfies Options;

export function namesNextTask({ task }: Options): boolean {
  return typeof task === 'object'
    ? task.name === NEXT_TASK && !('makeCase' in task) && !task.corpus
    : task === NEXT_TASK;
}

/** Adds the text arm that the others are paired with, and asks no more moments than there are. */
export function planNext(options: Options, { protocol }: CaseSource): Plan {
  const { arms = [], trials = NEXT_DEFAULTS.trials, client, gate } = options;
  if (client === 'ocr')
    throw new InputError('OCR cannot choose a tool call. Run the next task with a model, or with --client packet.');
  if (gate)
    throw new InputError(
      'A gate limits recall, which the next task does not measure. Remove "gate", and use --require pass.',
    );
  const moments = Math.min(trials, protocol.task.moments?.distinct ?? trials);
  const warnings = [
    moments < trials &&
      `The logs hold only ${counted(moments, 'case')} of the ${trials} wanted, and none is asked twice.`,
    client === 'packet' && 'Each moment has a folder for every arm, so answer each folder in a new conversation.',
  ];
  return {
    ...options,
    arms: arms.includes(TEXT_ARM) ? arms : [TEXT_ARM, ...arms],
    trials: moments,
    certify: undefined,
    warnings: warnings.filter((warning) => warning !== false),
  };
}

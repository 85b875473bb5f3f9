import { armKey, parseArmName, parseBuiltIn } from '../../arms/names.js';
import { InputError } from '../../base/errors.js';
import { parseSize, sizeText } from '../../core/client.js';
import type { Model } from '../../core/model.js';
import type { Protocol } from '../../core/protocol.js';
import { resolvePageNames } from '../../render/fonts/names.js';
import { TARGETS } from '../../targets/targets.js';
import type { Plan } from '../methods.js';

/** The ladder as the target will draw it for one model: on its page, and with the options that it always applies. */
export function fitToTarget(plan: Plan, model: Model): Plan {
  const { target: name, arms = [], warnings = [] } = plan;
  if (name === undefined) return plan;
  const target = TARGETS[name];
  const shipped = target.choosePage(model);
  const page = plan.page ? parseSize(plan.page) : shipped;
  const pageNames = resolvePageNames(plan);

  const ladder = new Map<string, string>();
  const leftOut = new Map<string, string[]>();
  for (const arm of arms.filter((one) => typeof one === 'string')) {
    const match = target.match(parseArmName(arm, pageNames), { model, page });
    if ('obstacle' in match) {
      leftOut.set(match.obstacle, [...(leftOut.get(match.obstacle) ?? []), arm]);
    } else {
      const drawn = [arm, ...match.missing].join('+');
      ladder.set(armKey(parseArmName(drawn, pageNames)), drawn);
    }
  }
  const reasons = [...leftOut].map(([why, some]) => `${name} cannot draw ${some.join(', ')} for ${model.id}: ${why}.`);
  if (ladder.size === 0) {
    throw new InputError(`${reasons.join(' ')} Leave out --arms and --page to test the pages that it can.`);
  }
  const changed = [...ladder.values()].filter((arm) => !arms.includes(arm));
  return {
    ...plan,
    arms: [...ladder.values()],
    page: sizeText(page),
    warnings: [
      ...warnings,
      ...reasons.map((reason) => `Left out: ${reason}`),
      ...(changed.length > 0 ? [`Testing ${changed.join(', ')}, as that is how ${name} draws those pages.`] : []),
    ],
  };
}

export function targetsFor(certified: string | null, protocol: Protocol): string[] {
  const arm = certified && parseBuiltIn(certified, protocol);
  return Object.entries(TARGETS).flatMap(([name, target]) => (arm && target.canExport(arm, protocol) ? [name] : []));
}

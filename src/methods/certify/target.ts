import { packObstacle } from '../../arms/deployable.js';
import { armKey, parseArmName, parseBuiltIn } from '../../arms/names.js';
import { groupBy } from '../../base/collections.js';
import { InputError } from '../../base/errors.js';
import { parseSize, sizeText } from '../../core/client.js';
import type { Model } from '../../core/model.js';
import { CLOSED_FORMATS, PROXIED_FORMATS, type Protocol } from '../../core/protocol.js';
import { modelObstacle, shippedPage } from '../../pxpipe/models.js';
import { drawnPage, testedPage } from '../../pxpipe/page.js';
import { resolvePageNames } from '../../render/fonts/names.js';
import type { Note } from '../../wording/notes.js';
import { chatIsNotPacked } from '../../wording/verdicts/profile.js';
import type { Plan } from '../method.js';

/** The ladder as the target will draw it for one model: on its page, and with the options that it always applies. */
export function fitToTarget(plan: Plan, model: Model): Plan {
  const { target: name, arms = [], warnings = [] } = plan;
  if (name === undefined) return { ...plan, warnings: [...warnings, ...packWarnings(plan, model)] };
  const obstacle = modelObstacle(model.id);
  if (obstacle) throw new InputError(obstacle);
  const page = plan.page ? parseSize(plan.page) : shippedPage(model);
  const pageNames = resolvePageNames(plan);

  const ladder = new Map<string, string>();
  const leftOut = new Map<string, string[]>();
  for (const arm of arms.filter((one) => typeof one === 'string')) {
    const match = drawnPage(parseArmName(arm, pageNames), { model, page });
    if (typeof match === 'string') {
      leftOut.set(match, [...(leftOut.get(match) ?? []), arm]);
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
  if (!arm) return [];
  return [...(typeof testedPage(arm, protocol) === 'string' ? [] : ['pxpipe']), ...(packObstacle(arm) ? [] : ['pack'])];
}

/** Says so if no agent of the logs could be given these arms. A proxy and an arm of the user's own need no profile. */
export function unusableNotes(arms: readonly string[], protocol: Protocol): Note[] {
  const formats = [...new Set(protocol.transcripts.map(({ format }) => format))];
  const hasProxy = formats.some((format) => PROXIED_FORMATS.includes(format));
  const hasHook = formats.some((format) => ![...PROXIED_FORMATS, ...CLOSED_FORMATS].includes(format));
  const isUsable = (arm: string): boolean =>
    hasHook || !parseBuiltIn(arm, protocol) || (hasProxy && targetsFor(arm, protocol).includes('pxpipe'));
  return formats.length === 0 || arms.every(isUsable) ? [] : [{ code: 'agentCannotUse', formats, hasProxy }];
}

/** Says, before anything is spent, which arms could earn a certificate that no profile can be made of. */
function packWarnings(plan: Plan, model: Model): string[] {
  const pageNames = resolvePageNames(plan);
  // A proxy and an arm of the user's own are deployed as they are.
  const builtIn = (plan.arms ?? []).filter((arm) => typeof arm === 'string').filter((arm) => !plan.proxies?.[arm]);
  const unserved = groupBy(builtIn, (arm) => packObstacle(parseArmName(arm, pageNames)));
  return [
    ...[...unserved].map(
      ([why, arms]) => `pack cannot serve ${arms.join(', ')}: ${why}. A certificate for that gives no profile.`,
    ),
    ...((plan.client ?? model.client) === 'chat' && builtIn.length > 0 ? [chatIsNotPacked(model.id)] : []),
  ];
}

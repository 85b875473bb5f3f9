import { groupBy } from '../../base/collections.js';
import { counted, exactPercent, percent, someOf, whole } from '../../base/display.js';
import { sizeText } from '../../core/client.js';
import { type Protocol, SHEET_HOLDS_NEARLY_ALL, TEXT_ARM } from '../../core/protocol.js';
import type { ArmSummary } from '../../core/results/arm-summary.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import { decidingRecheck } from '../../core/results/recheck.js';
import type { Certification, Figures, LadderStep } from '../../core/results/summary.js';
import { adviceOnCause, certifyForPxpipe, isDeployable, LARGEST_PXPIPE_PAGE, USUAL_PAGES } from '../advice.js';
import { failureName, saves, shapeName } from '../figures.js';
import { anotherRun, freshSeed, type NextStep, onFolder, useIt, withAlternatives, withArms } from '../next-step.js';
import { describeLimits, describeSample, describeSizes } from '../scope.js';
import { concludeWithdrawn, recheckName } from './recheck.js';
import { controlFailed, notDelivered, unfinished } from './setbacks.js';

const LARGER_PAGES = ['focus-12', 'jetbrains-14+reflow', 'jetbrains-16+reflow'];
const MOST_OFFERED_WITH_SHEET = 3;
/** An arm that this many cases leave undecided sits too near a limit for more to help. */
const ENOUGH_TRIALS = 400;

function sheetBasis({ factsheet, proxy }: ArmSummary): string {
  if (proxy) {
    return `The proxy left ${percent(proxy.textShare ?? 0)} of the values asked for as plain text; on a longer history it may leave fewer.`;
  }
  if (factsheet === null || factsheet.coverage === null) return 'No value was listed as text beside the pages.';
  const held = `The list of exact values, sent as text, held ${percent(factsheet.coverage)} of the values asked for`;
  return factsheet.coverage >= SHEET_HOLDS_NEARLY_ALL
    ? `${held}, so it is the extractor that was certified, and not the reading. On a longer history the list holds less.`
    : `${held}. Those test the extractor and not the reading, and on a longer history it may hold fewer.`;
}

function savingBasis({ savingsBasis, pairedCases, trials }: ArmSummary): string[] {
  if (savingsBasis !== 'billed') return [];
  return [
    `The saving in tokens is that of all ${counted(trials.done, 'case')}: their own bills, against a prediction for text that is calibrated on the bills of the ${whole(pairedCases)} also sent as text.`,
  ];
}

function recheckBasis({ rechecks }: Figures): string[] {
  const past = decidingRecheck(rechecks);
  if (!past?.recheck) return [];
  const { modelChange, billChange } = past.recheck;
  const served = modelChange ? ` It was served by ${modelChange.now}, which has no certificate of its own.` : '';
  const bill = billChange ? ` The saving is that of its bills; it was ${percent(billChange.savingsWas)}.` : '';
  return [`A smoke test, ${recheckName(past)} found it intact.${served}${bill}`];
}

/** Recall says that pages can be read. Whether the agent then acts the same is the next question. */
function askNextCall(summary: Figures, arm: string, { page }: Protocol): NextStep {
  const changes = {
    ...withArms([TEXT_ARM, arm]),
    task: ['--task', 'next'],
    chars: [],
    trials: [],
    shapes: [],
    target: [],
    ...(summary.flags?.target && { page: ['--page', sizeText(page)] }),
  };
  return anotherRun(
    `See whether the agent still acts the same${summary.flags ? '' : ', with a sweep of the task "next"'}`,
    summary,
    changes,
    { method: 'sweep', suffix: 'next' },
  );
}

function afterCertificate(summary: Figures, arm: string, protocol: Protocol): NextStep {
  if (summary.client === 'ocr') return anotherRun('Certify a real model', summary, { client: [] });
  if (!isDeployable(arm, protocol)) {
    return anotherRun(
      `Neither packingFetch nor pxpipe can serve ${arm}, so certify pages that they can`,
      summary,
      withArms(USUAL_PAGES),
    );
  }
  const unusable = summary.noteCodes.find((note) => note.code === 'agentCannotUse');
  const target = summary.certification?.targets[0];
  if (unusable) {
    const forOwnProgram = useIt(
      { ...summary, target },
      `${unusable.hasProxy ? 'Or, for' : 'For'} another agent or a program of your own, use`,
    );
    return withAlternatives(unusable.hasProxy && certifyForPxpipe(summary, arm), forOwnProgram);
  }
  const larger = summary.noteCodes.find((note) => note.code === 'smallCases');
  const atSize =
    larger && onFolder('Or test it on larger cases', 'recheck', summary, '--chars', String(larger.tryChars));
  const { nextRun } = summary;
  if (nextRun?.verdict === 'fail') {
    return onFolder('The agent acted differently with it, so do not use it yet. See what to try', 'report', nextRun);
  }
  const use = (lead: string): NextStep => useIt({ ...summary, target }, lead);
  if (nextRun?.verdict === 'pass') return withAlternatives(use('The agent acted the same with it, so use'), atSize);
  if (summary.hasMoments) return withAlternatives(askNextCall(summary, arm, protocol), use('Or use'), atSize);
  const isSynthetic = summary.cases.source === 'synthetic';
  const lead = isSynthetic ? 'Real logs are harder, so repeat this with --transcript if you can. Then use' : 'Use';
  return withAlternatives(use(lead), atSize);
}

function certified(summary: Figures, arm: ArmSummary, certification: Certification, protocol: Protocol): Conclusion {
  const { limits, criteria, steps } = certification;
  const shapes = criteria.flatMap(({ shape }) => shape ?? []);
  const isLowered = Object.values(limits.shapes ?? {}).some((least) => least < limits.recall);
  const open = steps.filter(({ outcome }) => outcome === 'undecided' || outcome === 'notDelivered');
  return {
    title: `Certified: ${arm.arm}`,
    tone: 'good',
    arm: arm.arm,
    headline: `It recalls ${describeLimits(certification)}. It ${saves(summary, arm)}.`,
    basis: [
      ...describeSample(summary),
      `The kinds of value are ${shapes.map(shapeName).join(', ')}. The model is confidently wrong about at most ${exactPercent(limits.confabulation)} of the ${shapes.join() === 'gist' ? '' : 'exact '}values taken together${isLowered ? ', those with a lowered limit aside' : ''}, and makes up at most ${exactPercent(limits.invention)} of what was never stated.`,
      `It rests on ${counted(arm.trials.done, 'fresh case')}. The chance that this search certifies an arm which breaks those limits is at most ${exactPercent(limits.alpha)}.`,
      `${describeSizes(certification)} The promise covers that model, task and kind of content only.`,
      ...recheckBasis(summary),
      ...savingBasis(arm),
      sheetBasis(arm),
      ...(arm.cost?.costsMore ? ['With output included, it cost more than text.'] : []),
      ...(open.length > 0 ? [`Cheaper, but left undecided: ${open.map((step) => step.arm).join(', ')}.`] : []),
    ],
    ...afterCertificate(summary, arm.arm, protocol),
  };
}

/** A criterion, and the arms that it stopped. */
interface Stop {
  criterion: Certification['criteria'][number];
  steps: LadderStep[];
}

/** The criterion that stopped most arms comes first. */
function stopsOf({ criteria, steps }: Certification): Stop[] {
  const dropped = groupBy(steps, ({ outcome, weakest }) => (outcome === 'dropped' && weakest) || undefined);
  return criteria
    .map((criterion): Stop => ({ criterion, steps: dropped.get(criterion.name) ?? [] }))
    .filter((stop) => stop.steps.length > 0)
    .sort((a, b) => b.steps.length - a.steps.length);
}

/** The arms are tested anew under the lower limit, since one that was chosen to fit the same cases would prove nothing. */
function lowerLimit(summary: Figures, { criterion, steps }: Stop, certification: Certification): NextStep | undefined {
  const { criteria, failures, limits } = certification;
  const { shape, limit } = criterion;
  // An arm that plainly breaks the limit of another shape too would only be stopped there.
  const rates = steps
    .map(({ arm }) => failures[arm] ?? [])
    .filter((own) =>
      criteria.every((one, at) => one === criterion || !one.shape || !own[at] || own[at].likelyLow <= one.limit),
    )
    .flatMap((own) => own[criteria.indexOf(criterion)]?.rate ?? []);
  if (shape === undefined || rates.length === 0) return undefined;
  // An arm is certified reliably if it fails at most half as often as its limit allows.
  const recall = Math.max(0, Math.floor(10 * (1 - 2 * Math.max(Math.min(...rates), limit)) + 1e-9) / 10);
  const shapes = Object.entries({ ...limits.shapes, [shape]: recall }).map((pair) => pair.join(':'));
  const advice = `Or, if your agent never copies ${shape === 'gist' ? shapeName(shape) : `${shape} values`} from old history, lower that limit`;
  return anotherRun(
    advice,
    summary,
    { shapes: ['--shapes', shapes.join()], ...freshSeed(summary) },
    { suffix: 'shapes' },
  );
}

/** The densest pages again with a factsheet, and larger ones, as far as they were not tried. */
function easierPages(summary: Figures, { ladder }: Certification): NextStep {
  const isNew = (name: string): boolean => !summary.arms.some(({ arm }) => arm.replace('+dark', '') === name);
  if (summary.flags?.target && isNew(LARGEST_PXPIPE_PAGE)) {
    return anotherRun(
      'pxpipe takes no list of exact values from us, so try its largest page',
      summary,
      withArms([LARGEST_PXPIPE_PAGE]),
    );
  }
  const hasBarePages = (name: string): boolean =>
    summary.arms.some(
      ({ arm, tokens, factsheet, proxy }) =>
        arm === name && tokens?.pages && !factsheet && !proxy && !summary.own.arms.includes(arm),
    );
  const withSheet = ladder
    .filter(hasBarePages)
    .map((arm) => `${arm}+factsheet`)
    .filter(isNew);
  const arms = [...withSheet.slice(0, MOST_OFFERED_WITH_SHEET), ...LARGER_PAGES.filter(isNew)];
  if (arms.length === 0)
    return { next: ['Larger pages, and exact values as text, were tried too, so try another model.'] };
  const advice =
    withSheet.length > 0 ? 'Try sending exact values as text too (+factsheet), or a larger page' : 'Try a larger page';
  const forPack = summary.flags?.target ? '. Those need packingFetch in place of pxpipe' : '';
  return anotherRun(advice + forPack, summary, { ...withArms(arms), target: [] });
}

function noneCertified(summary: Figures, certification: Certification): Conclusion {
  const { ladder, excluded } = certification;
  const stops = stopsOf(certification);
  const [commonest] = stops;
  const tried = summary.arms.filter(({ arm, trials }) => arm !== TEXT_ARM && trials.done > 0);
  const named = stops.map(
    ({ criterion, steps }) =>
      `${failureName(criterion)} (${steps.length > 1 ? counted(steps.length, 'arm') : steps[0]?.arm})`,
  );
  const larger = {
    ...withArms(USUAL_PAGES),
    chars: ['--chars', String(2 * Number(summary.cases.chars.toPrecision(2)))],
  };
  const step = commonest
    ? (adviceOnCause(summary, tried) ??
      withAlternatives(
        easierPages(summary, certification),
        stops.map((stop) => lowerLimit(summary, stop, certification)).find(Boolean),
      ))
    : anotherRun('Try smaller type, on larger cases', summary, larger);
  return {
    title: 'None certified',
    tone: 'bad',
    arm: TEXT_ARM,
    headline: commonest
      ? `Keep sending text, as too many answers failed: ${someOf(named)}.`
      : 'Keep sending text, as no arm saves tokens.',
    basis: [
      ...describeSample(summary),
      `${counted(ladder.length, 'arm')} tried, and ${whole(excluded.length)} left out for saving nothing. Not shown safe is less than proven bad.`,
    ],
    ...step,
  };
}

/** A dry run does not offer to pay for a search whose arms all remove more values than the limit on recall allows. */
export function insteadOfLostSearch(summary: Figures): NextStep | undefined {
  if (!summary.certification) return undefined;
  const { ladder, limits } = summary.certification;
  const tried = summary.arms.filter(({ arm }) => ladder.includes(arm));
  const best = Math.max(...tried.map(({ survival }) => survival ?? 1));
  const least = Math.min(limits.recall, ...Object.values(limits.shapes ?? {}));
  if (tried.length === 0 || best >= least) return undefined;
  return anotherRun(
    `At most ${percent(best)} of the values survive in ${someOf(ladder)}, and a certificate needs ${exactPercent(least)} recall. Try pages, which keep them all`,
    summary,
    withArms(USUAL_PAGES),
  );
}

export function concludeCertify(summary: Figures, protocol: Protocol): Conclusion {
  const { certification } = summary;
  const arm = summary.arms.find((one) => one.arm === summary.certified);
  if (!certification || certification.obstacle === 'unfinished') return unfinished(summary, 'Undecided so far');
  if (arm) return certified(summary, arm, certification, protocol);
  const withdrawnBy = decidingRecheck(summary.rechecks);
  if (withdrawnBy) return concludeWithdrawn(summary, withdrawnBy);
  const { obstacle, steps, ladder, limits } = certification;
  if (obstacle === null) return noneCertified(summary, certification);
  if (obstacle === 'controlFailed') return controlFailed(summary, 'Undecided');
  if (obstacle === 'delivery') return notDelivered(summary, 'Undecided');
  const open = steps.filter(({ outcome }) => outcome === 'undecided').map((step) => step.arm);
  const untried = ladder.slice(steps.length);
  return {
    title: 'Undecided',
    tone: 'open',
    arm: TEXT_ARM,
    headline: `The trials ran out before ${someOf(open) || 'the next arm'} was settled either way, so keep sending text for now.`,
    basis: [...describeSample(summary), 'Each new search is a new chance of a false certificate.'],
    ...withAlternatives(
      limits.trialsPerArm < ENOUGH_TRIALS &&
        anotherRun(
          'Allow more cases',
          summary,
          { trials: ['--trials', String(ENOUGH_TRIALS)], ...freshSeed(summary) },
          { suffix: 'longer' },
        ),
      untried.length > 0
        ? anotherRun('Go on to safer arms', summary, withArms(untried))
        : easierPages(summary, certification),
    ),
  };
}

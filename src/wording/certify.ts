import { counted, exactPercent, percent, someOf, whole } from '../base/display.js';
import type { ArmSummary } from '../core/arm-summary.js';
import type { Conclusion } from '../core/conclusion.js';
import { SHEET_HOLDS_NEARLY_ALL, TEXT_ARM } from '../core/protocol.js';
import { decidingRecheck } from '../core/recheck.js';
import type { Certification, Figures } from '../core/summary.js';
import { adviceOnCause } from './advice.js';
import { controlFailed, describeCases, describeSample, notDelivered, saving, unfinished } from './conclusion.js';
import type { NextStep } from './next-step.js';
import { anotherRun, onFolder } from './next-step.js';
import { concludeWithdrawn, recheckName } from './recheck.js';

function sheetBasis({ factsheet, proxy }: ArmSummary): string {
  if (proxy) {
    return `The proxy left ${percent(proxy.textShare ?? 0)} of the probed values as plain text; on a longer history it may leave fewer.`;
  }
  if (factsheet === null || factsheet.coverage === null) return 'No factsheet held any of the values.';
  const held = `The factsheet held ${percent(factsheet.coverage)} of the probed values`;
  return factsheet.coverage >= SHEET_HOLDS_NEARLY_ALL
    ? `${held}, so it is the extractor that was certified, and not the reading. On a longer history the sheet holds less.`
    : `${held}. Those test the extractor and not the reading, and on a longer history it may hold fewer.`;
}

function savingBasis({ savingsBasis, pairedCases, trials }: ArmSummary): string[] {
  if (savingsBasis !== 'billed') return [];
  return [
    `The saving is that of all ${counted(trials.done, 'case')}: their own bills, against a prediction for text that is calibrated on the bills of the ${whole(pairedCases)} also sent as text.`,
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

/** Says what was certified, for a reader who was not there. */
function subject(summary: Figures): string {
  const { reader, servedModels, task, date } = summary;
  const served = servedModels.length > 0 ? ` (served as ${servedModels.join(', ')})` : '';
  return `Model: ${reader}${served}. Task: ${task}, on ${describeCases(summary)}.${date ? ` Date: ${date.slice(0, 10)}.` : ''}`;
}

function afterCertificate(summary: Figures, { proxy }: ArmSummary): NextStep {
  if (summary.client === 'ocr')
    return anotherRun('OCR predicts no vision model, so certify a real one.', summary, { client: [] });
  const target = proxy ? undefined : summary.certification?.targets[0];
  const caution =
    summary.cases.source === 'synthetic'
      ? 'Real pages are harder, so repeat this with --transcript on logs of your own. '
      : '';
  if (target)
    return onFolder(
      `${caution}Later, "pxrecall recheck" tells whether it still holds. Now print it as a profile for ${target}:`,
      'profile',
      summary,
    );
  const undrawn = proxy
    ? ''
    : 'pxpipe cannot draw this arm for this model; --target keeps a search to those that it can. ';
  return onFolder(
    `${caution}${undrawn}Once the arm is in use, check now and then that the certificate holds:`,
    'recheck',
    summary,
  );
}

function certified(summary: Figures, arm: ArmSummary, { limits, criteria, steps }: Certification): Conclusion {
  const shapes = criteria.flatMap(({ shape }) => shape ?? []);
  const open = steps.filter(({ outcome }) => outcome === 'undecided' || outcome === 'notDelivered');
  return {
    title: `Certified: ${arm.arm}`,
    tone: 'good',
    arm: arm.arm,
    headline:
      `It saves ${saving(arm)}. The model recalls at least ${exactPercent(limits.recall)} of each kind of value ` +
      `(${shapes.join(', ')}), is confidently wrong about at most ${exactPercent(limits.confabulation)} of the ${shapes.join() === 'gist' ? '' : 'exact '}values taken together, and invents at most ` +
      `${exactPercent(limits.invention)} of what was never stated.`,
    basis: [
      ...recheckBasis(summary),
      subject(summary),
      `It rests on ${counted(arm.trials.done, 'fresh case')}. The chance that this search certifies an arm which breaks those limits is at most ${exactPercent(limits.alpha)}.`,
      ...savingBasis(arm),
      sheetBasis(arm),
      ...(arm.cost?.costsMore ? ['With output included, it cost more than text.'] : []),
      ...(open.length > 0 ? [`Cheaper, but left undecided: ${open.map((step) => step.arm).join(', ')}.`] : []),
      "The promise covers that model, task and kind of content only. The report's ranges only describe the run, since it stopped on its evidence.",
      ...describeSample(summary).slice(1),
    ],
    ...afterCertificate(summary, arm),
  };
}

function noneCertified(summary: Figures, { ladder, excluded, steps }: Certification): Conclusion {
  const savesNothing = steps.every(({ outcome }) => outcome === 'noSaving');
  const tried = summary.arms.filter(({ arm, trials }) => arm !== TEXT_ARM && trials.done > 0);
  const step = savesNothing
    ? anotherRun('Try smaller cells with reflow, on larger cases.', summary, {
        arms: ['--arms', 'focus-7,5x8+reflow'],
        chars: ['--chars', String(2 * Number(summary.cases.chars.toPrecision(2)))],
      })
    : (adviceOnCause(summary, tried) ??
      anotherRun('Try another model, or larger cells.', summary, {
        arms: ['--arms', 'focus-12,jetbrains-14+reflow,jetbrains-16+reflow'],
      }));
  return {
    title: 'None certified',
    tone: 'bad',
    arm: TEXT_ARM,
    headline: `${savesNothing ? 'No arm saves tokens' : 'No arm that saves tokens was shown to be safe'}, so keep sending text.`,
    basis: [
      subject(summary),
      `${counted(ladder.length, 'arm')} tried, and ${whole(excluded.length)} left out for saving nothing. Not shown safe is less than proven bad.`,
      ...describeSample(summary).slice(1),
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
  if (tried.length === 0 || best >= limits.recall) return undefined;
  return anotherRun(
    `At most ${percent(best)} of the probed values survive in ${someOf(ladder)}, and a certificate needs ${exactPercent(limits.recall)} recall. Try pages, which keep them all.`,
    summary,
    { arms: ['--arms', 'focus-7,5x8+reflow,9x12+reflow'] },
  );
}

export function concludeCertify(summary: Figures): Conclusion {
  const { certification } = summary;
  const arm = summary.arms.find((one) => one.arm === summary.certified);
  if (certification === undefined || certification.obstacle === 'unfinished')
    return unfinished(summary, 'Undecided so far');
  if (arm) return certified(summary, arm, certification);
  const withdrawnBy = decidingRecheck(summary.rechecks);
  if (withdrawnBy) return concludeWithdrawn(summary, withdrawnBy);
  const { obstacle, steps, ladder } = certification;
  if (obstacle === null) return noneCertified(summary, certification);
  const basis = [subject(summary), ...describeSample(summary).slice(1)];
  if (obstacle === 'controlFailed') return { ...controlFailed(summary, 'Undecided'), basis };
  if (obstacle === 'delivery') return { ...notDelivered(summary, 'Undecided'), basis };
  const open = steps.filter(({ outcome }) => outcome === 'undecided').map((step) => step.arm);
  const untried = ladder.slice(steps.length);
  const advice =
    'Each new search spends alpha again. Raise "trialsPerArm" and "totalTrials" under "certify", or go on to safer arms.';
  return {
    title: 'Undecided',
    tone: 'open',
    arm: TEXT_ARM,
    headline: `The trials ran out before ${open.join(', ') || 'the next arm'} was settled either way, so keep sending text for now.`,
    basis,
    ...anotherRun(advice, summary, {
      arms: ['--arms', (untried.length > 0 ? untried : ['focus-12', 'jetbrains-14+reflow']).join()],
    }),
  };
}

import { counted, exactPercent, percent, whole } from '../../base/display.js';
import { SHEET_HOLDS_NEARLY_ALL } from '../../core/protocol.js';
import type { ArmSummary, Certification, Conclusion } from '../../core/summary.js';
import { TARGETS } from '../../targets/targets.js';
import { CHECK_CONTROL, CONTROL_FAILED, content, FIX_DELIVERY, sample, saving, unfinished } from '../conclusion.js';
import type { Figures } from '../methods.js';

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

function certified(summary: Figures, arm: ArmSummary, { limits, criteria, steps, targets }: Certification): Conclusion {
  const shapes = criteria.flatMap(({ shape }) => shape ?? []);
  const exports = Object.keys(arm.proxy ? {} : TARGETS).map((name) =>
    targets.includes(name)
      ? `"pxrecall profile RUN" prints it as a profile for ${name}.`
      : `${name} cannot draw this arm for this model; "certify --target ${name}" keeps to those that it can.`,
  );
  const open = steps
    .filter(({ outcome }) => outcome === 'undecided' || outcome === 'notDelivered')
    .map((step) => step.arm);
  return {
    title: `Certified: ${arm.arm}`,
    tone: 'good',
    headline:
      `Certified: ${arm.arm}. On ${content(summary)}, the model recalls at least ${exactPercent(limits.recall)} of each kind of value ` +
      `(${shapes.join(', ')}), is confidently wrong about at most ${exactPercent(limits.confabulation)} of the ${shapes.join() === 'gist' ? '' : 'exact '}values taken together, and invents at most ` +
      `${exactPercent(limits.invention)} of what was never stated. It saves ${saving(arm)}.`,
    basis: [
      `It rests on ${counted(arm.trials.done, 'fresh case')}. The chance that this search certifies an arm which breaks those limits is at most ${exactPercent(limits.alpha)}.`,
      ...savingBasis(arm),
      sheetBasis(arm),
      ...(arm.cost?.costsMore ? ['With output included, it cost more than text.'] : []),
      ...(open.length > 0 ? [`Cheaper, but left undecided: ${open.join(', ')}.`] : []),
      "The promise covers this model, task and kind of content only. The report's intervals are descriptive, since the run stopped on its evidence.",
      ...sample(summary).slice(1),
    ],
    next: [
      ...(summary.cases.source === 'synthetic'
        ? ['Repeat it on your own logs with --transcript, since real pages are harder.']
        : []),
      ...(summary.client === 'ocr' ? [] : exports),
    ],
  };
}

const OBSTACLES: Record<'controlFailed' | 'delivery' | 'trialLimit', [string, string]> = {
  controlFailed: [CONTROL_FAILED, CHECK_CONTROL],
  delivery: ['The model was not given what was sent, so nothing can be said about the pages.', FIX_DELIVERY],
  trialLimit: [
    'An arm was too close to the limits to settle within the trials allowed.',
    'Start a new run with higher "trialsPerArm" and "totalTrials", or leave that arm out. Each new run spends alpha again.',
  ],
};

export function concludeCertify(summary: Figures): Conclusion {
  const { certification } = summary;
  if (certification === undefined) return unfinished(summary);
  const { obstacle, ladder, excluded } = certification;
  const arm = summary.arms.find((one) => one.arm === summary.certified);
  if (arm) return certified(summary, arm, certification);
  if (obstacle === 'unfinished') {
    const verdict = unfinished(summary);
    return {
      ...verdict,
      title: 'Undecided so far',
      headline: `Undecided so far. ${summary.pending > 0 ? verdict.headline : 'The run stopped before the evidence was in.'}`,
    };
  }
  if (obstacle !== null) {
    const [why, next] = OBSTACLES[obstacle];
    return { title: 'Undecided', tone: 'open', headline: `Undecided. ${why}`, basis: sample(summary), next: [next] };
  }
  const why =
    ladder.length === 0 ? 'no arm is predicted to save tokens' : 'no arm that saves tokens was shown to be safe';
  return {
    title: 'None certified',
    tone: 'bad',
    headline: `None certified: on ${content(summary)}, ${why}. Keep sending text.`,
    basis: [
      `${counted(ladder.length, 'arm')} tried, and ${whole(excluded.length)} left out for saving nothing. Not shown safe is less than proven bad.`,
      ...sample(summary),
    ],
    next: [
      summary.arms.some(({ timeouts }) => timeouts > 0)
        ? 'Timeouts counted as misses: start again with a longer --timeout and another --out.'
        : 'Try another model, or a ladder with larger cells (--arms).',
    ],
  };
}

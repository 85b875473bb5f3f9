import { basename } from 'node:path';
import { counted, exactPercent, percent } from '../base/display.js';
import type { Conclusion } from '../core/conclusion.js';
import { TEXT_ARM } from '../core/protocol.js';
import type { PastRecheck, Recheck, RecheckedCriterion } from '../core/recheck.js';
import type { Figures } from '../core/summary.js';
import { certificateFolder } from '../journal/recheck-folders.js';
import { describeSample, unfinished } from './conclusion.js';
import type { NextStep } from './next-step.js';
import { onFolder, spendOnFolder } from './next-step.js';

function recheckStep(advice: string, certificate: string): NextStep {
  return onFolder(advice, 'recheck', { folder: certificate }, '--live');
}

export function recheckLive(summary: Figures): NextStep {
  return spendOnFolder('Run it live to test the certificate', 'recheck', summary, certificateFolder(summary.folder));
}

function breach({ name, shape, limit, failures: { count, total } }: RecheckedCriterion): string {
  const what = shape ? `missed ${shape} values` : name === 'invention' ? 'invented answers' : 'confident wrong answers';
  return `${what} in ${count} of ${total} questions (${percent(count / total)}, against a limit of ${exactPercent(limit)})`;
}

function breaches({ criteria }: Recheck): string {
  return criteria
    .filter(({ result }) => result === 'broken')
    .map(breach)
    .join(', and ');
}

function afterBreak(arm: string, certificate: string): NextStep & Pick<Conclusion, 'arm'> {
  const advice = `Send text in place of ${arm}, and run your certify command again with a new --out. If the model is restored, an intact recheck clears this:`;
  return { arm: TEXT_ARM, ...recheckStep(advice, certificate) };
}

function intact(summary: Figures, { arm, cases, alpha, criteria, modelChange, billChange }: Recheck): Conclusion {
  const changes = [modelChange && 'the serving model', billChange && 'the bill for pages'].filter(Boolean);
  const since = changes.length > 0 ? ` But ${changes.join(' and ')} changed since the certificate.` : '';
  const recertify =
    changes.length > 0
      ? 'For the full promise on what is served now, run your certify command again with a new --out. '
      : '';
  const rates = [
    ...new Set(criteria.map((one) => `${exactPercent(one.ruledOut)} where the limit is ${exactPercent(one.limit)}`)),
  ];
  if (billChange && billChange.savingsNow <= 0) {
    return {
      title: `Saves nothing: ${arm}`,
      tone: 'bad',
      headline: `The answers are intact on ${counted(cases, 'fresh case')}, but the pages now cost as much as text.`,
      basis: describeSample(summary),
      ...afterBreak(arm, certificateFolder(summary.folder)),
    };
  }
  return {
    title: `Intact: ${arm}`,
    tone: 'good',
    headline: `On ${counted(cases, 'fresh case')}, a gross failure is ruled out. This is a smoke test, not a new certificate.${since}`,
    basis: [
      `Ruled out: a failure rate of ${rates.join(', and of ')}. A model that bad passes at most ${exactPercent(alpha)} of the time, but one just past a limit usually passes.`,
      ...describeSample(summary),
    ],
    arm,
    ...recheckStep(
      `${recertify}Recheck on a schedule, and after any change of model or host:`,
      certificateFolder(summary.folder),
    ),
  };
}

function broken(summary: Figures, recheck: Recheck): Conclusion {
  const { arm, cases, alpha } = recheck;
  return {
    title: `Broken: ${arm}`,
    tone: 'bad',
    headline: `The certificate no longer holds. On ${counted(cases, 'fresh case')}, the recheck found ${breaches(recheck)}.`,
    basis: [
      `A model that keeps every limit raises this alarm in at most ${exactPercent(alpha)} of rechecks.`,
      'The model still answers such cases from text, so the setup works.',
      ...describeSample(summary),
    ],
    ...afterBreak(arm, certificateFolder(summary.folder)),
  };
}

const OBSTACLES: Record<Exclude<Recheck['obstacle'], 'unfinished' | null>, [why: string, fix: string]> = {
  controlFailed: [
    'A limit was broken, but plain text failed too, so the setup is at fault and not the pages.',
    "Read the text arm's misses, fix the host or the model, and recheck",
  ],
  delivery: [
    'The model was not given what was sent, or changed between calls, so the setup is at fault and not the pages.',
    'Fix what the notes name, and recheck',
  ],
  timeouts: [
    "Calls with pages kept timing out, which may be the provider's doing.",
    'Recheck later, or with a longer --timeout',
  ],
  trialLimit: [
    'The model fails too often to be called intact, and too seldom to be called broken in the cases allowed.',
    'A new certificate would settle it. To try fresh cases',
  ],
};

export function concludeRecheck(summary: Figures): Conclusion {
  const { recheck, verdict, folder } = summary;
  if (recheck === undefined) return unfinished(summary);
  const { obstacle } = recheck;
  if (obstacle === null) return (verdict === 'intact' ? intact : broken)(summary, recheck);
  if (obstacle === 'unfinished') return unfinished(summary, 'Undecided so far');
  const [headline, fix] = OBSTACLES[obstacle];
  return {
    title: 'Undecided',
    tone: 'open',
    headline,
    arm: null,
    basis: describeSample(summary),
    ...recheckStep(`${fix}:`, certificateFolder(folder)),
  };
}

/** The conclusion of a certificate that a recheck has withdrawn. */
export function concludeWithdrawn(summary: Figures, { recheck, ...past }: PastRecheck): Conclusion {
  const { folder, certification } = summary;
  const arm = certification?.steps.at(-1)?.arm ?? '';
  const was = `It was certified, but ${recheckName(past)}`;
  const basis = describeSample(summary);
  if (recheck === null) {
    const headline = `${was} is damaged or belongs to another certificate, and may have found it broken.`;
    const step = recheckStep('Restore that folder, or recheck:', folder);
    return { title: `In doubt: ${arm}`, tone: 'open', headline, basis, arm: null, ...step };
  }
  const [title, found] =
    past.verdict === 'broken'
      ? ['Broken', breaches(recheck)]
      : ['Saves nothing', 'that its pages now cost as much as text'];
  return {
    title: `${title}: ${arm}`,
    tone: 'bad',
    headline: `${was} found ${found}.`,
    basis,
    ...afterBreak(arm, folder),
  };
}

export function recheckName({ folder, startedAt }: Pick<PastRecheck, 'folder' | 'startedAt'>): string {
  return `${basename(folder)}${startedAt ? `, on ${startedAt.slice(0, 10)},` : ''}`;
}

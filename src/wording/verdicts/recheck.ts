import { basename } from 'node:path';
import { counted, exactPercent, percent, someOf, whole } from '../../base/display.js';
import { TEXT_ARM } from '../../core/protocol.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { PastRecheck, Recheck, RecheckedCriterion } from '../../core/results/recheck.js';
import type { Figures } from '../../core/results/summary.js';
import { certificateFolder } from '../../journal/recheck-folders.js';
import { failureName } from '../figures.js';
import {
  anotherRun,
  flagWords,
  freshSeed,
  liveFlags,
  type NextStep,
  onFolder,
  withAlternatives,
  withLimit,
} from '../next-step.js';
import { describeSample } from '../scope.js';
import { type Finding, unfinished } from './setbacks.js';

function onCertificate(advice: string, command: string, { folder }: Figures, ...flags: string[]): NextStep {
  return onFolder(advice, command, { folder: certificateFolder(folder) }, ...flags);
}

/** The same recheck as the user typed it, at the same size. */
function recheckAgain(advice: string, summary: Figures, changes: Record<string, string[]> = {}): NextStep {
  const { recheck, flags } = summary;
  const protocol = (flags?.protocol ?? []).flatMap((file) => ['--protocol', file]);
  const chars = recheck?.chars ? ['--chars', String(recheck.chars)] : [];
  return onCertificate(advice, 'recheck', summary, ...flagWords(summary, { protocol, chars, ...changes }));
}

export function recheckLive(summary: Figures): NextStep {
  return recheckAgain(withLimit('Run it live to test the certificate', summary), summary, liveFlags(summary));
}

function breach(criterion: RecheckedCriterion): string {
  const { count, total } = criterion.failures;
  return `${failureName(criterion)} in ${count} of ${total} questions (${percent(count / total)}, limit ${exactPercent(criterion.limit)})`;
}

function breaches({ criteria }: Recheck): string {
  return someOf(criteria.filter(({ result }) => result === 'broken').map(breach));
}

function withdrawn(summary: Figures, title: string, headline: string): Finding {
  const step = onCertificate(
    "Send text for now. The certificate's report says how to earn a new one",
    'report',
    summary,
  );
  return { title, tone: 'bad', headline, arm: TEXT_ARM, ...step };
}

function intact(summary: Figures, recheck: Recheck): Finding {
  const { arm, cases, chars, caseChars, modelChange, billChange, criteria } = recheck;
  const sample = counted(cases, 'fresh case');
  if (billChange && billChange.savingsNow <= 0) {
    return withdrawn(
      summary,
      `Saves nothing: ${arm}`,
      `The answers are intact on ${sample}, but the pages now cost as much as text.`,
    );
  }
  const over = criteria.filter(({ failures, limit }) => failures.count > limit * failures.total).map(breach);
  const doubt = over.length > 0 ? `, but a limit may have slipped: ${someOf(over)}` : '';
  const headline = `On ${sample}, a gross failure is ruled out${doubt}. This is a smoke test, not a new certificate.`;
  if (chars !== null) {
    const step = onCertificate('The certificate now records this size. Go on from there', 'report', summary);
    return { title: `Intact at ${whole(caseChars)} characters: ${arm}`, tone: 'good', headline, arm, ...step };
  }
  const advice =
    modelChange || billChange || doubt
      ? 'Certify again for the full promise on what is served now'
      : 'Recheck after any change of model or host';
  const next = [`${advice}. Run "pxrecall cost" on your agent's packed logs, to see what it spends and rereads now.`];
  return { title: `Intact: ${arm}`, tone: 'good', headline, arm, next };
}

function failed(summary: Figures, recheck: Recheck): Finding {
  const { arm, chars, caseChars } = recheck;
  if (chars === null)
    return withdrawn(summary, `Broken: ${arm}`, `The certificate no longer holds: ${breaches(recheck)}.`);
  return {
    title: `Fails at ${whole(caseChars)} characters: ${arm}`,
    tone: 'bad',
    headline: `That limits the certificate's scope, and does not break it: ${breaches(recheck)}.`,
    arm: TEXT_ARM,
    ...onCertificate('Send histories of this size as text. The certificate says where it holds', 'report', summary),
  };
}

function errorRates(verdict: Figures['verdict'], { criteria, alpha }: Recheck): string {
  if (verdict !== 'intact') {
    return `A model that keeps every limit raises this alarm in at most ${exactPercent(alpha)} of rechecks. It still answers such cases from text, so the setup works.`;
  }
  const rates = new Set(
    criteria.map((one) => `${exactPercent(one.ruledOut)} where the limit is ${exactPercent(one.limit)}`),
  );
  return `Ruled out: a failure rate of ${[...rates].join(', and of ')}. A model that bad passes at most ${exactPercent(alpha)} of the time, but one just past a limit usually passes.`;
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
    'Recheck on fresh cases, which may settle it',
  ],
};

export function concludeRecheck(summary: Figures): Conclusion {
  const { recheck, verdict } = summary;
  if (!recheck || recheck.obstacle === 'unfinished') return unfinished(summary, 'Undecided so far');
  const basis = describeSample(summary);
  if (recheck.obstacle === null) {
    return {
      ...(verdict === 'intact' ? intact : failed)(summary, recheck),
      basis: [...basis, errorRates(verdict, recheck)],
    };
  }
  const [headline, fix] = OBSTACLES[recheck.obstacle];
  return {
    title: 'Undecided',
    tone: 'open',
    headline,
    arm: null,
    basis,
    ...recheckAgain(`${fix}. This shows the cost first`, summary),
  };
}

/** The conclusion of a certificate that a recheck has withdrawn. */
export function concludeWithdrawn(summary: Figures, { recheck, ...past }: PastRecheck): Conclusion {
  const arm = summary.certification?.steps.at(-1)?.arm ?? '';
  const was = `It was certified, but ${recheckName(past)}`;
  const basis = describeSample(summary);
  if (recheck === null) {
    const headline = `${was} is damaged or belongs to another certificate, and may have found it broken.`;
    const step = onFolder('Restore that folder, or recheck', 'recheck', summary);
    return { title: `In doubt: ${arm}`, tone: 'open', headline, basis, arm: null, ...step };
  }
  const [title, found] =
    past.verdict === 'broken'
      ? ['Broken', breaches(recheck)]
      : ['Saves nothing', 'that its pages now cost as much as text'];
  const step = withAlternatives(
    anotherRun(`Send text in place of ${arm}, and certify again`, summary, freshSeed(summary)),
    onFolder('Or, if the model is restored, an intact recheck clears this', 'recheck', summary),
  );
  return { title: `${title}: ${arm}`, tone: 'bad', headline: `${was} found ${found}.`, basis, arm: TEXT_ARM, ...step };
}

export function recheckName({ folder, startedAt }: Pick<PastRecheck, 'folder' | 'startedAt'>): string {
  return `${basename(folder)}${startedAt ? `, on ${startedAt.slice(0, 10)},` : ''}`;
}

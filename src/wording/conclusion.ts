import { counted, dollars, percent, someOf, whole } from '../base/display.js';
import type { ArmSummary } from '../core/arm-summary.js';
import type { Conclusion } from '../core/conclusion.js';
import type { Figures } from '../core/summary.js';
import { anotherRun, type NextStep, spendOnFolder } from './next-step.js';
import { guaranteedRange, likelyRange } from './rates.js';

export function describeCases({ cases, logs }: Figures): string {
  if (cases.source === 'catalogue') return `a catalogue of ${whole(cases.chars)} characters`;
  const source =
    cases.source === 'synthetic'
      ? 'synthetic transcripts'
      : `cases from ${logs.length > 0 ? someOf(logs) : 'your logs'}`;
  return `${source}, of about ${whole(Number(cases.chars.toPrecision(2)))} characters`;
}

export function saving({ savings, savingsBasis }: ArmSummary): string {
  return `${percent(savings ?? 0)} of the transcript's input tokens (${savingsBasis})`;
}

export function recalls({ rates }: ArmSummary): string {
  const rate = rates?.recall ?? rates?.correct;
  return rate
    ? `recalled ${percent(rate.rate)} (likely ${likelyRange(rate)}, guaranteed ${guaranteedRange(rate)})`
    : 'has no score';
}

export function controlFailed(summary: Figures, title: string): Omit<Conclusion, 'basis'> {
  const step = anotherRun(
    "Read the text arm's misses, and fix the model, the output cap or the questions. Then start again.",
    summary,
  );
  return {
    title,
    tone: 'open',
    headline: 'The text control itself failed, so the test is at fault, not the pages.',
    arm: null,
    ...step,
  };
}

export function notDelivered(summary: Figures, title: string): Omit<Conclusion, 'basis'> {
  const headline = 'The model was not given what was sent, so nothing can be said about the pages.';
  return {
    title,
    tone: 'open',
    headline,
    arm: null,
    ...anotherRun('Fix what the notes name, then start again.', summary),
  };
}

function ownParts({ own, client, task }: Figures): string[] {
  const parts = [
    ...own.arms.map((arm) => `the arm ${arm}`),
    own.client && `the client ${client}`,
    own.task && `the task ${task}`,
  ];
  return parts.some(Boolean) ? [`Your own, and not built in: ${parts.filter(Boolean).join(', ')}.`] : [];
}

export function describeSample(summary: Figures): string[] {
  const { cases, questions, unit, task, client } = summary;
  const repeats = questions.unique < questions.asked ? `, ${whole(questions.unique)} of them unique` : '';
  return [
    `Task ${task}, on ${describeCases(summary)}: ${counted(cases.count, 'case')} with ${counted(questions.asked, 'question')}${repeats}.`,
    ...(unit === 'question' && summary.status !== 'planned'
      ? [
          "One transcript or catalogue serves all of an arm's questions, so the question is the sampling unit, and the ranges say nothing about other content.",
        ]
      : []),
    ...ownParts(summary),
    ...(client === 'ocr' ? ['OCR checks the tool, and predicts no vision model.'] : []),
  ];
}

function whyUnfinished(summary: Figures): Pick<Conclusion, 'headline'> & NextStep {
  const { pending, unconfirmed, client, noteCodes, costLimit } = summary;
  const goOn = (headline: string, advice: string): Pick<Conclusion, 'headline'> & NextStep => ({
    headline,
    ...spendOnFolder(advice, 'resume', summary),
  });
  if (unconfirmed > 0 && client !== 'packet') {
    return goOn(
      `The response to a batch of ${counted(unconfirmed, 'request')} was lost. The provider may have taken it, so it is not sent again.`,
      "If the provider's console shows that it never arrived, add --resend. Otherwise look for it again",
    );
  }
  if (pending > 0) {
    return goOn(
      `Waiting for ${counted(pending, 'request')} to be answered.`,
      client === 'packet'
        ? 'Save answer.txt in each folder of the packet, then take the answers in'
        : 'Collect the batch',
    );
  }
  if (costLimit) {
    return goOn(
      `The run stopped at its --max-cost of ${dollars(costLimit.limitUsd)}, as the next call could cost up to ${dollars(costLimit.nextCallUsd)}.`,
      'Go on',
    );
  }
  const isShardMissing = noteCodes.some(({ code }) => code === 'shardsMissing');
  return goOn(
    'Some calls have no reply, so the arms that need them get no score.',
    `${isShardMissing ? 'Run the missing shards and merge again, or finish here' : 'Go on'}, paying only for what is missing`,
  );
}

export function unfinished(summary: Figures, title = 'Incomplete'): Conclusion {
  return { title, tone: 'open', arm: null, basis: describeSample(summary), ...whyUnfinished(summary) };
}

import { counted, dollars, duration, percent, someOf, whole } from '../base/display.js';
import type { ArmSummary } from '../core/arm-summary.js';
import type { Conclusion } from '../core/summary.js';
import { replaySentence } from '../report/cost/run.js';
import { guaranteedRange, likelyRange } from '../report/tables/table.js';
import { fullHeadline } from '../report/wording.js';
import type { Figures, Method } from './methods.js';
import type { NextStep } from './next-step.js';
import { again, anotherRun, liveFlags, spendOnFolder, withLimit } from './next-step.js';

export function content({ cases, logs }: Figures): string {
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

export function sample(summary: Figures): string[] {
  const { cases, questions, unit, task, client } = summary;
  const repeats = questions.unique < questions.asked ? `, ${whole(questions.unique)} of them unique` : '';
  return [
    `Task ${task}, on ${content(summary)}: ${counted(cases.count, 'case')} with ${counted(questions.asked, 'question')}${repeats}.`,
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
  return { title, tone: 'open', arm: null, basis: sample(summary), ...whyUnfinished(summary) };
}

function afterDryRun(summary: Figures, method: Method): NextStep {
  const own = method.goLive?.(summary);
  if (own) return own;
  return summary.noteCodes.some(({ code }) => code === 'proxyNotStarted')
    ? again('Price what the proxy really sends with --start-proxies, which asks no model:', summary, {
        start: ['--start-proxies'],
      })
    : again(withLimit('Run it live to measure recall', summary), summary, liveFlags(summary));
}

function dryRun(summary: Figures, method: Method): Conclusion {
  const title = 'Dry run: nothing was sent';
  if (summary.estimate === null) {
    const headline = 'It was stopped too early for an estimate.';
    return { title, headline, basis: [], ...again('Let it finish:', summary) };
  }
  const { calls, inputTokens, usd } = summary.estimate;
  const partial = summary.noteCodes.find((note) => note.code === 'partialDryRun');
  const scaled = partial ? ` That is scaled up from the ${counted(partial.measured, 'trial')} measured so far.` : '';
  const span = calls.least < calls.greatest ? ` (${whole(calls.least)} to ${whole(calls.greatest)})` : '';
  const price = !usd
    ? 'Its cost is unknown, because a model has no known price.'
    : usd.greatest === 0
      ? 'pxrecall counts no charge for this client.'
      : `Predicted cost: least ${dollars(usd.least)}, typical ${dollars(usd.typical)}, greatest ${dollars(usd.greatest)} (every reply using its whole output cap).`;
  return {
    title,
    headline: `A live run would make ${counted(calls.typical, 'call')}${span} with about ${whole(inputTokens.typical)} input tokens.${scaled}`,
    basis: [
      price,
      ...(summary.verdict === null ? [`Task ${summary.task}, on ${content(summary)}.`] : sample(summary)),
      summary.arms.some(({ savingsRange }) => savingsRange)
        ? 'Text tokens are an o200k estimate, and this model may count up to twice as many, as the higher savings and the greatest cost assume. "pxrecall calibrate" measures that.'
        : 'Text tokens are an o200k estimate; only a live run shows the bill.',
    ],
    ...afterDryRun(summary, method),
  };
}

/** When many answers could not be parsed, advice about pages would mislead. */
function blameFormat(conclusion: Conclusion, summary: Figures): Conclusion {
  const { noteCodes, status } = summary;
  const note = noteCodes.find((one) => one.code === 'badFormat');
  if (note === undefined || conclusion.tone === 'good' || status !== 'complete') return conclusion;
  return {
    ...conclusion,
    headline: `${conclusion.headline} The cause is the format of the replies: ${percent(note.unparsed / note.answers)} of the answers could not be parsed.`,
    command: undefined,
    ...anotherRun(
      'Make the reader answer as the prompt asks, with a bare value or one JSON object. Then start again.',
      summary,
    ),
  };
}

/** The arm that a verdict offers is also judged in money, when the logs allow it. */
function withReplay(conclusion: Conclusion, summary: Figures): Conclusion {
  const { arm, headline, tone } = conclusion;
  const sentence = arm && replaySentence(summary, arm);
  if (!sentence) return conclusion;
  const losesMoney = summary.replay?.arms.every((one) => one.arm !== arm || (one.savedUsd ?? 0) <= 0);
  return { ...conclusion, headline: `${headline} ${sentence}`, tone: losesMoney && tone === 'good' ? 'open' : tone };
}

export function conclude(summary: Figures, method: Method): Conclusion {
  const { status, deadlineMs } = summary;
  if (status === 'planned') return dryRun(summary, method);
  const conclusion = withReplay(blameFormat(method.conclude(summary), summary), summary);
  if (deadlineMs === null) return conclusion;
  return {
    title: 'Projection',
    tone: 'open',
    headline: fullHeadline(conclusion),
    arm: conclusion.arm,
    basis: [
      `This is a projection, not a measurement: recorded replies slower than ${duration(deadlineMs)} are counted as cut off.`,
      ...conclusion.basis,
    ],
    ...anotherRun('Measure it under that deadline.', summary, { timeout: ['--timeout', String(deadlineMs / 1000)] }),
  };
}

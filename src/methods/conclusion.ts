import { counted, dollars, duration, percent, whole } from '../base/display.js';
import type { ArmSummary, Conclusion, CostLimit } from '../core/summary.js';
import { replaySentence } from '../report/cost/run.js';
import type { Figures, Method } from './methods.js';

export const CONTROL_FAILED = 'The text control itself failed, so the test is at fault, not the pages.';
export const CHECK_CONTROL = "Read the text arm's misses, then fix the model, the output cap or the questions.";
export const FIX_DELIVERY = 'Fix what the notes name, then start a new run with another --out.';
const FIX_FORMAT =
  'Make the reader answer as the prompt asks, with a bare value or one JSON object, then start a new run with another --out.';
const RESUME = 'Run the same command again: it pays only for what is missing.';

export function content({ cases }: Figures): string {
  if (cases.source === 'catalogue') return `a catalogue of ${whole(cases.chars)} characters`;
  const source = cases.source === 'synthetic' ? 'synthetic transcripts' : 'cases from your logs';
  return `${source} of about ${whole(Number(cases.chars.toPrecision(2)))} characters`;
}

export function saving({ savings, savingsBasis }: ArmSummary): string {
  return `${percent(savings ?? 0)} of the transcript's input tokens (${savingsBasis})`;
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
          "One transcript or catalogue serves all of an arm's questions, so the question is the sampling unit, and the intervals say nothing about other content.",
        ]
      : []),
    ...ownParts(summary),
    ...(client === 'ocr' ? ['OCR checks the instrument; it predicts no vision model.'] : []),
  ];
}

function raiseLimit({ limitUsd, nextCallUsd, toGoOnUsd, toFinishUsd }: CostLimit): string {
  const roundedUp = (usd: number): string => dollars(Math.ceil(usd * 100) / 100);
  const needed =
    toFinishUsd === null ? `at least ${roundedUp(toGoOnUsd)} to go on` : `about ${roundedUp(toFinishUsd)} to finish`;
  return `The run stopped at its --max-cost of ${dollars(limitUsd)}, as the next call could cost up to ${dollars(nextCallUsd)}. Run the same command with a limit of ${needed}.`;
}

export function unfinished(summary: Figures): Conclusion {
  const { pending, client, noteCodes, costLimit } = summary;
  const resume = costLimit ? raiseLimit(costLimit) : RESUME;
  const isShardMissing = noteCodes.some(({ code }) => code === 'shardsMissing');
  const headline =
    pending > 0
      ? `Waiting for ${counted(pending, 'request')} to be answered.`
      : 'Incomplete: some calls have no reply, so the arms that need them get no score.';
  const collect =
    client === 'packet'
      ? 'Save answer.txt in each folder of the packet, then run the same command again.'
      : 'Run the same command again to collect the batch.';
  return {
    title: 'Incomplete',
    tone: 'open',
    headline,
    basis: sample(summary),
    next: [pending > 0 ? collect : isShardMissing ? 'Run the missing shards, then merge again.' : resume],
  };
}

function dryRun(summary: Figures): Conclusion {
  const title = 'Dry run: nothing was sent';
  if (summary.estimate === null) {
    const headline = `${title}. It was stopped too early for an estimate.`;
    return { title, headline, basis: [], next: ['Run the same command again, and let it finish.'] };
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
    headline: `${title}. A live run would make ${counted(calls.typical, 'call')}${span} with about ${whole(inputTokens.typical)} input tokens.${scaled}`,
    basis: [
      price,
      ...(summary.verdict === null ? [`Task ${summary.task}, on ${content(summary)}.`] : sample(summary)),
      'Text tokens are an o200k estimate; only a live run shows the bill.',
    ],
    next: [
      summary.recheck ? 'Run it live (--live) to test the certificate.' : 'Run it live (--live) to measure recall.',
    ],
  };
}

/** When many answers could not be parsed, advice about pages would mislead. */
function blameFormat(conclusion: Conclusion, { noteCodes, status }: Figures): Conclusion {
  const note = noteCodes.find((one) => one.code === 'badFormat');
  if (note === undefined || conclusion.tone === 'good' || status !== 'complete') return conclusion;
  return {
    ...conclusion,
    headline: `${conclusion.headline} The cause is the format of the replies: ${percent(note.unparsed / note.answers)} of the answers could not be parsed.`,
    next: [FIX_FORMAT],
  };
}

/** The arm that a verdict offers is also judged in money, when the logs allow it. */
function withReplay(conclusion: Conclusion, summary: Figures): Conclusion {
  const arm = summary.certified ?? summary.candidate;
  const sentence = arm !== null && replaySentence(summary, arm);
  return sentence ? { ...conclusion, headline: `${conclusion.headline} ${sentence}` } : conclusion;
}

export function conclude(summary: Figures, method: Method): Conclusion {
  const { status, deadlineMs } = summary;
  if (status === 'planned') return dryRun(summary);
  const conclusion = withReplay(blameFormat(method.conclude(summary), summary), summary);
  if (deadlineMs === null) return conclusion;
  return {
    title: 'Projection',
    tone: 'open',
    headline: `Projection. ${conclusion.headline}`,
    basis: [
      `This is a projection, not a measurement: recorded replies slower than ${duration(deadlineMs)} are counted as cut off.`,
      ...conclusion.basis,
    ],
    next: [`To measure it, start a run with --timeout ${deadlineMs / 1000} and another --out.`],
  };
}

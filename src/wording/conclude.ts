import { counted, dollars, duration, percent, whole } from '../base/display.js';
import type { Conclusion } from '../core/conclusion.js';
import type { Figures } from '../core/summary.js';
import { concludeCertify, insteadOfLostSearch } from './certify.js';
import { describeCases, describeSample } from './conclusion.js';
import { fullHeadline } from './lines.js';
import { anotherRun, liveFlags, type NextStep, rerunCommand, withLimit } from './next-step.js';
import { concludeRecheck, recheckLive } from './recheck.js';
import { replayedSaving, replaySentence } from './replay.js';
import { concludeSweep } from './sweep.js';

const VERDICTS = { sweep: concludeSweep, certify: concludeCertify, recheck: concludeRecheck };

function afterDryRun(summary: Figures): NextStep {
  const own = summary.recheck ? recheckLive(summary) : insteadOfLostSearch(summary);
  if (own) return own;
  return summary.noteCodes.some(({ code }) => code === 'proxyNotStarted')
    ? rerunCommand('Price what the proxy really sends with --start-proxies, which asks no model:', summary, {
        start: ['--start-proxies'],
      })
    : rerunCommand(withLimit('Run it live to measure recall', summary), summary, liveFlags(summary));
}

function dryRun(summary: Figures): Conclusion {
  const title = 'Dry run: nothing was sent';
  if (summary.estimate === null) {
    const headline = 'It was stopped too early for an estimate.';
    return { title, headline, basis: [], ...rerunCommand('Let it finish:', summary) };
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
      ...(summary.verdict === null ? [`Task ${summary.task}, on ${describeCases(summary)}.`] : describeSample(summary)),
      summary.arms.some(({ savingsRange }) => savingsRange)
        ? 'Text tokens are an o200k estimate, and this model may count up to twice as many, as the higher savings and the greatest cost assume. "pxrecall calibrate" measures that.'
        : 'Text tokens are an o200k estimate; only a live run shows the bill.',
    ],
    ...afterDryRun(summary),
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
  const losesMoney = (replayedSaving(summary.replay, arm)?.usd ?? 0) <= 0;
  return { ...conclusion, headline: `${headline} ${sentence}`, tone: losesMoney && tone === 'good' ? 'open' : tone };
}

export function conclude(summary: Figures): Conclusion {
  const { status, deadlineMs } = summary;
  if (status === 'planned') return dryRun(summary);
  const conclusion = withReplay(blameFormat(VERDICTS[summary.command](summary), summary), summary);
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

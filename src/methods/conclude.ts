import { counted, dollars, duration, whole } from '../base/display.js';
import type { Summary } from '../core/summary.js';
import { searched } from './certify/conclusion.js';
import { swept } from './sweep/conclusion.js';
import { content, sample, unfinished, type Verdict } from './wording.js';

function planned(summary: Summary): Verdict {
  const { calls, inputTokens, usd } = summary.estimate ?? {};
  const span = calls && calls.least < calls.greatest ? ` (${whole(calls.least)} to ${whole(calls.greatest)})` : '';
  const price = !usd
    ? 'Its cost is unknown, because a model has no known price.'
    : usd.greatest === 0
      ? 'pxrecall counts no charge for this client.'
      : `Predicted cost: least ${dollars(usd.least)}, typical ${dollars(usd.typical)}, greatest ${dollars(usd.greatest)} (every reply using its whole output cap).`;
  return {
    headline: `Dry run: nothing was sent. A live run would make ${counted(calls?.typical ?? 0, 'call')}${span} with about ${whole(inputTokens?.typical ?? 0)} input tokens.`,
    basis: [
      price,
      ...(summary.certification ? [`Task ${summary.task}, on ${content(summary)}.`] : sample(summary)),
      'Text tokens are an o200k estimate; only a live run shows the bill.',
    ],
    next: ['Run it live (--live) to measure recall.'],
  };
}

export function verdictOf(summary: Summary): Verdict {
  if (summary.status === 'planned') return planned(summary);
  const { certification, deadlineMs } = summary;
  const verdict = certification
    ? searched(summary, certification)
    : summary.status === 'complete'
      ? swept(summary)
      : unfinished(summary);
  if (deadlineMs === null) return verdict;
  const replay = `This is a projection, not a measurement: recorded replies slower than ${duration(deadlineMs)} are counted as cut off.`;
  const next = [`To measure it, start a run with --timeout ${deadlineMs / 1000} and another --out.`];
  return { headline: `Projection. ${verdict.headline}`, basis: [replay, ...verdict.basis], next };
}

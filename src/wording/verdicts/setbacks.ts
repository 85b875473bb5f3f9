import { counted, dollars } from '../../base/display.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { Figures } from '../../core/results/summary.js';
import { anotherRun, liveFlags, type NextStep, onFolder, withLimit } from '../next-step.js';
import { describeSample } from '../scope.js';

/** A conclusion before what it rests on is added. */
export type Finding = Omit<Conclusion, 'basis'>;

export function controlFailed(summary: Figures, title: string): Conclusion {
  return {
    title,
    tone: 'open',
    headline: 'Plain text failed too, so the test is at fault, not the pages.',
    arm: null,
    basis: describeSample(summary),
    ...anotherRun(
      "Read the text arm's misses in the report, fix the model, the output cap or the questions, and start again",
      summary,
    ),
  };
}

export function notDelivered(summary: Figures, title: string): Conclusion {
  return {
    title,
    tone: 'open',
    headline: 'The model was not given what was sent, so nothing can be said about the pages.',
    arm: null,
    basis: describeSample(summary),
    ...anotherRun('Fix what the notes name, and start again', summary),
  };
}

function whyUnfinished(summary: Figures): Pick<Conclusion, 'headline'> & NextStep {
  const { pending, unconfirmed, client, noteCodes, costLimit } = summary;
  const goOn = (headline: string, advice: string): Pick<Conclusion, 'headline'> & NextStep => ({
    headline,
    ...onFolder(withLimit(advice, summary), 'resume', summary, ...Object.values(liveFlags(summary)).flat()),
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

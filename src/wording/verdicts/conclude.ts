import { counted, dollars, percent, whole } from '../../base/display.js';
import { isControl, type Protocol } from '../../core/protocol.js';
import type { ArmSummary } from '../../core/results/arm-summary.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { Figures } from '../../core/results/summary.js';
import { certifyForPxpipe } from '../advice.js';
import { gainsNoMoney, savedOnLogs, saves } from '../figures.js';
import { describeCost, fullHeadline } from '../lines.js';
import { anotherRun, liveFlags, type NextStep, rerunCommand, withAlternatives, withLimit } from '../next-step.js';
import { rereadsCharged } from '../replay.js';
import { describeSample } from '../scope.js';
import { concludeCertify, insteadOfLostSearch } from './certify.js';
import { concludeRecheck, recheckLive } from './recheck.js';
import { concludeSweep } from './sweep.js';

const VERDICTS: Record<Figures['command'], (summary: Figures, protocol: Protocol) => Conclusion> = {
  sweep: concludeSweep,
  certify: concludeCertify,
  recheck: concludeRecheck,
};

function afterDryRun(summary: Figures): NextStep {
  if (summary.recheck) return recheckLive(summary);
  if (summary.noteCodes.some(({ code }) => code === 'proxyNotStarted')) {
    const advice = 'Price what the proxy really sends with --start-proxies, which asks no model';
    return rerunCommand(advice, summary, { start: ['--start-proxies'] });
  }
  const live = (advice: string): NextStep => rerunCommand(withLimit(advice, summary), summary, liveFlags(summary));
  const needsProxy = summary.noteCodes.some((note) => note.code === 'agentCannotUse' && note.hasProxy);
  const forPxpipe = needsProxy && certifyForPxpipe(summary);
  return (
    insteadOfLostSearch(summary) ??
    (forPxpipe ? withAlternatives(forPxpipe, live('Or, for another agent, run this live')) : live('Run it live'))
  );
}

/** What the arm that saves most would save. Those that keep every value come first. */
function bestProspect(summary: Figures): string {
  const share = (arm: ArmSummary): number => savedOnLogs(summary, arm)?.share ?? arm.savings ?? 0;
  const saving = summary.arms
    .filter(({ arm, savings }) => !isControl(arm) && (savings ?? 0) > 0)
    .sort((a, b) => share(b) - share(a));
  const best = saving.find(({ survival }) => (survival ?? 1) === 1) ?? saving[0];
  if (!best || summary.recheck) return '';
  if (gainsNoMoney(summary, best)) return ` Even ${best.arm} ${saves(summary, best)}.`;
  const { survival, tokens } = best;
  const loss = survival !== null && survival < 1 && `, but keeps only ${percent(survival)} of the values`;
  return ` ${best.arm} ${saves(summary, best)}${loss || (tokens?.pages ? ', if the model can read it' : '')}.`;
}

function dryRun(summary: Figures): Conclusion {
  const title = 'Dry run: nothing was sent';
  if (summary.estimate === null) {
    const headline = 'It was stopped too early for an estimate.';
    return { title, headline, basis: [], ...rerunCommand('Let it finish', summary) };
  }
  const { calls, inputTokens, usd } = summary.estimate;
  const partial = summary.noteCodes.find((note) => note.code === 'partialDryRun');
  const scaled = partial ? `, scaled up from the ${counted(partial.measured, 'trial')} measured so far` : '';
  return {
    title,
    headline: `A live run takes ${describeCost(summary.estimate)}${scaled}.${bestProspect(summary)}`,
    basis: [
      ...describeSample(summary),
      `It makes ${whole(calls.least)} to ${counted(calls.greatest, 'call')}, usually with about ${whole(inputTokens.typical)} input tokens in all.`,
      ...(usd?.greatest
        ? [
            `It costs from ${dollars(usd.least)} to ${dollars(usd.greatest)}, the most if every reply uses its whole output cap.`,
          ]
        : []),
      summary.arms.some(({ savingsRange }) => savingsRange)
        ? 'Text is counted with OpenAI\'s tokenizer. This model may count up to twice as many tokens, and then pages save more. "pxrecall calibrate" measures that.'
        : "Text is counted with OpenAI's tokenizer; only a live run shows the bill.",
    ],
    ...afterDryRun(summary),
  };
}

/** When many answers could not be parsed, advice about pages would mislead. */
function blameFormat(conclusion: Conclusion, summary: Figures): Conclusion {
  const note = summary.noteCodes.find((one) => one.code === 'badFormat');
  if (note === undefined || conclusion.tone === 'good' || summary.status !== 'complete') return conclusion;
  const { command: _command, alternatives: _alternatives, ...finding } = conclusion;
  return {
    ...finding,
    headline: `${conclusion.headline} The cause is the format of the replies: ${percent(note.unparsed / note.answers)} of the answers could not be parsed.`,
    ...anotherRun(
      'Make the reader answer as the prompt asks, with a bare value or one JSON object, and start again',
      summary,
    ),
  };
}

/** Says where the dollars come from. An arm that can be read is no good news if it would have saved none. */
function judgeInMoney(conclusion: Conclusion, summary: Figures): Conclusion {
  const { arms, replay, model } = summary;
  const arm = arms.find((one) => one.arm === conclusion.arm);
  if (!arm || !replay || !savedOnLogs(summary, arm)) return conclusion;
  const source = `The dollars are an estimate, from ${counted(replay.sessions, 'logged session')} at the prices of ${model}. ${rereadsCharged(replay.rereads)}`;
  const sourced = { ...conclusion, basis: [...conclusion.basis, source] };
  if (!gainsNoMoney(summary, arm)) return sourced;
  const caution = 'Packing does not pay on sessions like these, so go on only if yours run longer.';
  return { ...sourced, tone: 'open', next: [caution, ...conclusion.next] };
}

export function conclude(summary: Figures, protocol: Protocol): Conclusion {
  const { status, deadlineMs, command } = summary;
  if (status === 'planned') return dryRun(summary);
  const conclusion = judgeInMoney(blameFormat(VERDICTS[command](summary, protocol), summary), summary);
  if (deadlineMs === null) return conclusion;
  return {
    title: 'Projection',
    tone: 'open',
    headline: fullHeadline(conclusion),
    arm: conclusion.arm,
    basis: [...conclusion.basis, 'This is a projection from recorded latencies, not a measurement.'],
    ...anotherRun('Measure it under that deadline', summary, { timeout: ['--timeout', String(deadlineMs / 1000)] }),
  };
}

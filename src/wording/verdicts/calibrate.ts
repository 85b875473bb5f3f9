import { Document, isMap } from 'yaml';
import { counted, dollars, shellCommand, whole } from '../../base/display.js';
import type { Calibration, CalibrationPlan, Findings, Measurement } from '../../calibrate/calibration.js';
import { LARGEST } from '../../calibrate/sizes.js';
import { sizeText } from '../../core/client.js';
import type { ProtocolFile } from '../../core/options.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import { roundUp } from '../../scoring/spending.js';
import { liveFlags, withLimit } from '../next-step.js';

function share(error: number): string {
  return `${(100 * error).toFixed(1)}%`;
}

/** `words` are those of the dry command, and `limitUsd` its cost limit. */
export function concludePlan(
  id: string,
  { requests, inputTokens, usd }: CalibrationPlan,
  words: readonly string[],
  limitUsd: number,
): Conclusion {
  const cost = usd ? `for about ${dollars(usd.typical)}` : 'at an unknown price';
  const needed = { neededLimitUsd: usd && usd.greatest > limitUsd ? roundUp(usd.greatest) : null };
  return {
    title: 'Dry run: nothing was sent',
    headline: `Measuring ${id} takes ${requests.least} to ${requests.greatest} short requests, ${cost}.`,
    basis: [
      `They hold blank images and made-up text, about ${whole(inputTokens)} input tokens in all${usd ? `, and cost at most ${dollars(usd.greatest)}` : ''}.`,
      'With the responses or messages client it is free if the host has an endpoint that counts tokens.',
    ],
    next: [`${withLimit('Run it live', needed)}:`],
    command: shellCommand(['pxrecall', ...words, ...Object.values(liveFlags(needed)).flat()]),
  };
}

export function spentLine({ source, requests, spentUsd, possiblySpentUsd }: Measurement): string {
  if (source === 'counted') return `${counted(requests, 'request')} to the host's free token count.`;
  const possibly =
    possiblySpentUsd > 0 ? ` Attempts without a bill may have cost up to ${dollars(possiblySpentUsd)}.` : '';
  return `${counted(requests, 'request')}, ${spentUsd === null ? 'with no known charge' : `${dollars(spentUsd)} spent`}.${possibly}`;
}

function shrinkLine({ billing, shrinksPast: { square, strip } }: Findings): string {
  if (billing.rule === 'flat' || (billing.rule === 'gemini-3' && billing.cell === undefined)) {
    return 'The bill does not grow with an image, so it cannot show whether pages are shrunk. If they read badly, try a smaller --page.';
  }
  const limits = [strip !== null && `768x${strip}`, square !== null && `${square}x${square}`].filter(Boolean);
  return limits.length > 0
    ? `Images start to be shrunk past ${limits.join(' or ')}.`
    : `The bills show no shrinking, up to ${LARGEST.square}x${LARGEST.square} and a side of ${LARGEST.side}.`;
}

function knownLine({ known }: Calibration, { knownError }: Findings): string[] {
  if (known === null || knownError === null) return [];
  const rule = known.assumedFrom ? `The rule assumed from ${known.assumedFrom}` : 'The rule that it had';
  return [
    known.holds
      ? `${rule} (${known.billing.rule}) holds, within ${share(knownError)}.`
      : `${rule} (${known.billing.rule}) does not hold: it is up to ${share(knownError)} off. Use this description.`,
  ];
}

export function findingLines(calibration: Calibration, findings: Findings): string[] {
  const { billing, samples, checks, error, refused, textTokens } = findings;
  return [
    `Images follow the ${billing.rule} rule, fitted on ${counted(samples.length, 'size')}. On ${checks.length} other requests its greatest error is ${share(error)}.`,
    shrinkLine(findings),
    ...(refused.length > 0 ? [`The host refused ${refused.map(sizeText).join(', ')}.`] : []),
    `A transcript takes ${textTokens.transcript} times its o200k tokens, a prompt ${textTokens.prompt} times, and each request ${counted(textTokens.perRequest, 'token')} more.`,
    ...knownLine(calibration, findings),
  ];
}

/** A protocol file, with `comments` above it. */
export function protocolText(protocol: ProtocolFile, comments: readonly string[]): string {
  const document = new Document(protocol);
  document.commentBefore = comments.map((line) => ` ${line}`).join('\n');
  for (const field of ['billing', 'page', 'textTokens', 'price']) {
    const node = document.getIn(['model', field]);
    if (isMap(node)) node.flow = true;
  }
  return document.toString({ lineWidth: 0 });
}

import { dollars, percent } from '../base/display.js';
import type { ArmSummary, Extra, Rate } from '../core/results/arm-summary.js';
import type { Figures } from '../core/results/summary.js';
import { outcome, replayedSaving } from './replay.js';

/** A replay prices the predicted tokens, so it is not quoted for an arm whose bill saved this much less. */
const BILL_BELIES_REPLAY = 0.1;

/** A rate with its likely range, rounded outward so that it never claims more than was shown. */
export function rateWithRange({ rate, likelyLow, likelyHigh }: Rate): string {
  return `${percent(rate)} (${Math.floor(likelyLow * 100 + 1e-9)}-${Math.ceil(likelyHigh * 100 - 1e-9)}%)`;
}

/** `+7 (-2 to 16)`. Rounded outward too, but never onto 0 from above, since a verdict turns on that. */
export function extraWithRange({ mean, low, high }: Extra): string {
  const own = Math.round(mean);
  const from = low > 0 && low < 1 ? Number(low.toPrecision(1)) : Math.floor(low);
  return `${own > 0 ? '+' : ''}${own} (${from} to ${Math.ceil(high)})`;
}

export function recalls({ rates }: ArmSummary): string {
  const rate = rates?.recall ?? rates?.correct;
  return rate ? `recalled ${rateWithRange(rate)}` : 'has no score';
}

/** What an arm would have saved on the logged sessions, after rereads. Where it is known, it is the one figure that an answer gives. */
export function savedOnLogs(
  { replay }: Figures,
  { arm, savings, predictedSavings }: ArmSummary,
): { usd: number; share: number } | undefined {
  const isBelied = (predictedSavings ?? 0) - (savings ?? 0) > BILL_BELIES_REPLAY;
  return !isBelied && (savings ?? 0) > 0 ? replayedSaving(replay, arm) : undefined;
}

export function gainsNoMoney(summary: Figures, arm: ArmSummary): boolean {
  return (savedOnLogs(summary, arm)?.usd ?? 1) <= 0;
}

/** What follows an arm's name in a verdict. */
export function saves(summary: Figures, arm: ArmSummary): string {
  const saved = savedOnLogs(summary, arm);
  if (!saved) return `saves ${percent(arm.savings ?? 0)} of the history's tokens (${arm.savingsBasis})`;
  const condition = summary.replay?.rereads === 0 ? ' if nothing were reread' : '';
  const share =
    saved.usd === 0 ? '' : ` (${percent(Math.abs(saved.share))} of their input cost, priced as ${summary.model})`;
  return `would have ${outcome(saved.usd)} on your logged sessions${condition}${share}`;
}

/** `saves`, joined to a clause of good news about the arm's recall. */
export function andSaves(summary: Figures, arm: ArmSummary): string {
  return `${gainsNoMoney(summary, arm) ? 'but' : 'and'} ${saves(summary, arm)}`;
}

/** The saving in tokens for a table, such as `61% billed`. */
export function tokenSavingFigure({ savings, savingsBasis }: ArmSummary): string {
  return savings === null ? 'unknown' : `${percent(savings)} ${savingsBasis}`;
}

/** The figure that `saves` quotes, for a table. */
export function savingFigure(summary: Figures, arm: ArmSummary): string {
  const saved = savedOnLogs(summary, arm);
  if (saved?.usd === 0) return 'nothing';
  if (saved) return `${dollars(Math.abs(saved.usd))} ${saved.usd < 0 ? 'loss' : 'estimated'}`;
  return tokenSavingFigure(arm);
}

export function shapeName(shape: string): string {
  return shape === 'gist' ? 'plain facts' : shape;
}

/** A criterion of a certificate, as the failure that it limits. */
export function failureName({ name }: { name: string }): string {
  const [, shape] = /^(.+) recall$/s.exec(name) ?? [];
  return shape ? `${shapeName(shape)} missed` : name === 'invention' ? 'made up or unanswered' : 'confidently wrong';
}

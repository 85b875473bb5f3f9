import { counted, dollars, percent, shellCommand, someOf, whole } from '../../base/display.js';
import { sumBy } from '../../base/numbers.js';
import { DEFAULTS } from '../../config/options/defaults.js';
import type { Options } from '../../core/options.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import { outcome } from '../../wording/replay.js';
import type { CostFigures, Offer } from '../summary.js';
import { spendingLines } from './spending.js';

type Verdict = Omit<Conclusion, 'basis'>;
type OfferOptions = Pick<Options, 'protocol' | 'arms'>;

/** A model with a known price and image billing, for the commands that need one. */
const EXAMPLE_MODEL = 'claude-sonnet-4-5';
const MOST_OF_IT = 0.5;
const NEARLY_ALL = 0.9995;

/** A path that starts with a hyphen would be taken for a flag. */
function argument(path: string): string {
  return /^-./.test(path) ? `./${path}` : path;
}

function repriceStep({ paths }: CostFigures): Pick<Conclusion, 'next' | 'command'> {
  return {
    next: ['Price the same tokens as those of a known model:'],
    command: shellCommand(['pxrecall', 'cost', ...paths.map(argument), '--model', EXAMPLE_MODEL]),
  };
}

function withoutUsage({ sessions }: CostFigures): Conclusion {
  const logs = sessions.flatMap(({ files }) => files);
  return {
    title: 'No usage is recorded',
    tone: 'open',
    headline: `The cost of ${someOf(logs)} is unknown, and nothing can be replayed.`,
    basis: [
      'Most agents log the tokens that each request was billed. A saved chat or an edited log may not hold them.',
    ],
    next: ['See what each way of packing this text saves on a single request, which needs no usage:'],
    command: shellCommand(['pxrecall', 'sweep', '--transcript', argument(logs[0] ?? '')]),
  };
}

function withoutPrice(figures: CostFigures): Conclusion {
  const { requests, models, statedUsd } = figures.total;
  const what = counted(requests, 'request');
  return {
    title: `No price is known for ${someOf(models.map(({ model }) => model))}`,
    tone: 'open',
    headline: `${statedUsd ? `The logs state ${dollars(statedUsd)} for ${what}, but` : `The cost of ${what} is unknown, and`} nothing can be replayed.`,
    basis: ['To give a price, describe the model in a protocol file and add --protocol FILE.'],
    ...repriceStep(figures),
  };
}

/** ` on 2026-03-01`, or nothing for logs with no times. */
function during({ period }: CostFigures): string {
  if (period === null) return '';
  const [from, to] = [period.from.slice(0, 10), period.to.slice(0, 10)];
  return from === to ? ` on ${from}` : ` from ${from} to ${to}`;
}

function nothingToDeploy(figures: CostFigures, { arms }: OfferOptions): Verdict {
  const verdict = { title: 'Nothing to deploy', tone: 'open' } as const;
  const { unknownImageBilling } = figures.gaps;
  if (unknownImageBilling.length > 0) {
    return { ...verdict, headline: 'No page could be priced for these logs.', ...repriceStep(figures) };
  }
  const isReplayed = figures.arms.some(({ savedUsd }) => savedUsd !== null);
  return {
    ...verdict,
    headline: isReplayed
      ? 'The agents of these logs can send none of these arms.'
      : 'These logs list no requests that an arm can be replayed on.',
    next: [arms && isReplayed ? 'Leave out --arms, to replay pages that they can.' : 'Keep sending text.'],
  };
}

/** What packing saved is not in a packed log, but a replay of older ones at the agent's own rate estimates it. */
function alreadyPacked({ total: { ownRereads } }: CostFigures): Verdict {
  const rate = ownRereads === null ? '' : `, with --rereads ${whole(ownRereads)}`;
  return {
    title: 'Already packed',
    tone: 'open',
    headline: 'There is no further saving worth testing for.',
    next: [`To estimate what packing saves you, run "pxrecall cost" on logs from before you packed${rate}.`],
  };
}

function isMostlyPacked({ sessions, total }: CostFigures): boolean {
  return sumBy(sessions, ({ isPacked, usd }) => (isPacked && usd) || 0) > MOST_OF_IT * (total.usd ?? 0);
}

function notWorthIt(figures: CostFigures, { arm, savedUsd, monthlyUsd, testUsd }: Offer): Verdict {
  const verdict = { title: 'Not worth it', tone: 'bad', next: ['Keep sending text.'] } satisfies Partial<Verdict>;
  const result = `${arm} would have ${outcome(savedUsd)}${during(figures)}`;
  if (savedUsd === 0) {
    return {
      ...verdict,
      headline:
        'Packing does not pay: it starts at the eighth request, and no session that could be packed ran that long.',
    };
  }
  if (savedUsd < 0) return { ...verdict, headline: `Packing does not pay: ${result}.` };
  return {
    ...verdict,
    headline: `${result}${aMonth(monthlyUsd)}, and testing it would cost ${roughly(testUsd)}.`,
    next: ['Keep sending text, or ask again with more logs.'],
  };
}

/** A test is priced before any page is laid out, so its cents would mislead. */
function roughly(usd: number): string {
  return `roughly ${usd < 1 ? dollars(usd) : `$${Math.ceil(usd)}`}`;
}

function aMonth(monthlyUsd: number | null): string {
  return monthlyUsd === null ? '' : `, or ${dollars(monthlyUsd)} a month`;
}

/** It has no `--max-cost`: the dry run lays the pages out, and offers the limit that the live one needs. */
function certifyCommand({ rereads }: CostFigures, offer: Offer, { protocol }: OfferOptions): string {
  const { arm, model, log, target } = offer;
  return shellCommand([
    'pxrecall',
    'certify',
    ...(protocol ? [argument(protocol)] : []),
    ...['--arms', arm, '--model', model],
    ...(target === 'pxpipe' ? ['--target', target] : []),
    // Standard input has been used up.
    ...(log === '-' ? [] : ['--transcript', argument(log)]),
    ...(rereads === DEFAULTS.rereads ? [] : ['--rereads', String(rereads)]),
  ]);
}

function worthTesting(figures: CostFigures, best: Offer, settings: OfferOptions): Verdict {
  const { arm, model, savedUsd, monthlyUsd, topSessionShare, testUsd } = best;
  const share = percent(savedUsd / (figures.total.inputUsd ?? savedUsd));
  const isLopsided = topSessionShare > MOST_OF_IT && figures.sessions.length > 1;
  const lopsided = isLopsided
    ? `; one session makes ${topSessionShare < NEARLY_ALL ? percent(topSessionShare) : 'all'} of it`
    : '';
  return {
    title: `Packing old history as ${arm} would have ${outcome(savedUsd)}`,
    tone: 'good',
    headline: `That is ${share} of the input cost${during(figures)}${aMonth(monthlyUsd)}${lopsided}.`,
    next: [`Check that ${model} can read it, for ${roughly(testUsd)}. This shows the cost first:`],
    command: certifyCommand(figures, best, settings),
  };
}

function verdictOf(figures: CostFigures, leader: Offer | undefined, settings: OfferOptions): Verdict {
  if (figures.best) return worthTesting(figures, figures.best, settings);
  if (isMostlyPacked(figures)) return alreadyPacked(figures);
  return leader ? notWorthIt(figures, leader) : nothingToDeploy(figures, settings);
}

function assumptions({ repricedAs }: CostFigures): string[] {
  return [
    'Dollars are list prices. A saving is an estimate, which assumes that the agent would otherwise act the same.',
    'A saving says nothing of safety: the model may misread or miss what was packed.',
    ...(repricedAs === null
      ? []
      : [
          `Repricing assumes that ${repricedAs} would count the same tokens, and cache the same ones, as the logged models did.`,
        ]),
  ];
}

/** The answer, what it rests on, and the command to run next. `leader` did best of what can be deployed. */
export function concludeCost(figures: CostFigures, leader: Offer | undefined, settings: OfferOptions): Conclusion {
  if (figures.total.models.length === 0) return withoutUsage(figures);
  if (figures.total.usd === null) return withoutPrice(figures);
  return { ...verdictOf(figures, leader, settings), basis: [...spendingLines(figures), ...assumptions(figures)] };
}

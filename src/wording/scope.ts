import { counted, duration, exactPercent, someOf, whole } from '../base/display.js';
import { capitalised } from '../base/text.js';
import type { Certification, Figures } from '../core/results/summary.js';
import { shapeName } from './figures.js';

function describeCases({ cases, logs, status, command, moments, recheck }: Figures): string {
  if (cases.source === 'catalogue') return `a catalogue of ${whole(cases.chars)} characters`;
  const noun = `${cases.source === 'synthetic' ? 'synthetic ' : ''}case`;
  const all = moments?.distinct === cases.count ? ' (all there are)' : '';
  // A search gives each arm cases of its own, and a recheck does not know beforehand how many it needs.
  const some =
    command === 'certify' || (command === 'recheck' && status === 'planned')
      ? `${noun}s`
      : counted(recheck?.cases ?? cases.count, noun);
  const source = cases.source === 'synthetic' ? '' : ` from ${logs.length > 0 ? someOf(logs) : 'your logs'}`;
  return `${some} of about ${whole(Number(cases.chars.toPrecision(2)))} characters${source}${all}`;
}

/** Who read what. It stands under every verdict, so a run that no model read always says so. */
export function describeRun(summary: Figures): string {
  const { reader, model, servedModels, task, client, deadlineMs } = summary;
  const served = servedModels.some((one) => one !== model) ? ` (served as ${servedModels.join(', ')})` : '';
  return [
    `${reader === model ? `Model: ${model}` : capitalised(reader)}${served}.`,
    client === 'ocr' && 'OCR predicts no vision model.',
    `Task: ${task}, on ${describeCases(summary)}.`,
    deadlineMs !== null && `Replies slower than ${duration(deadlineMs)} count as cut off.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What every conclusion rests on. */
export function describeSample(summary: Figures): string[] {
  const { questions, unit, own, task, client, status, date } = summary;
  const repeats = questions.unique < questions.asked ? `, ${whole(questions.unique)} of them unique` : '';
  const ownParts = [
    ...own.arms.map((arm) => `the arm ${arm}`),
    own.client && `the client ${client}`,
    own.task && `the task ${task}`,
  ].filter(Boolean);
  return [
    describeRun(summary),
    status !== 'planned' &&
      `${counted(questions.asked, 'question')}${repeats}.${date ? ` Date: ${date.slice(0, 10)}.` : ''}`,
    status !== 'planned' &&
      unit === 'question' &&
      'All the questions are about one transcript or catalogue, so the ranges say nothing about other content.',
    ownParts.length > 0 && `Your own, and not built in: ${ownParts.join(', ')}.`,
  ].filter((line) => typeof line === 'string');
}

/** What a certificate promises of recall, with each shape that has a limit of its own. */
export function describeLimits({ limits: { recall, shapes = {} } }: Certification): string {
  const own = Object.entries(shapes).map(([shape, least]) =>
    least > 0
      ? `${least < recall ? 'only ' : ''}${exactPercent(least)} of ${shapeName(shape)}`
      : `perhaps none of ${shapeName(shape)}`,
  );
  return `at least ${exactPercent(recall)} of each kind of value${own.length > 0 ? `, but ${own.join(' and ')}` : ''}`;
}

/** The sizes of case at which a certificate held, and those at which it did not. */
export function describeSizes({ sizes }: Certification): string {
  const where = (held: boolean): string =>
    [...new Set(sizes.filter((size) => size.held === held).map(({ chars }) => whole(chars)))].join(' and ');
  return `It held on cases of ${where(true)} characters${where(false) && `, but not of ${where(false)}`}.`;
}

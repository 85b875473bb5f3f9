import { counted, percent, whole } from '../base/display.js';
import type { ArmSummary, Summary } from '../core/summary.js';

/** A result in plain words. */
export interface Verdict {
  headline: string;
  /** What it rests on. */
  basis: string[];
  /** What to do next. */
  next: string[];
}

export const CONTROL_FAILED = 'The text control itself failed, so the test is at fault, not the pages.';
export const CHECK_CONTROL = "Read the text arm's misses, then fix the model, the output cap or the questions.";
export const FIX_DELIVERY = 'Fix what the notes name, then start a new run with another --out.';
const RESUME = 'Run the same command again: it pays only for what is missing.';

export function content({ cases }: Summary): string {
  if (cases.source === 'catalogue') return `a catalogue of ${whole(cases.chars)} characters`;
  const source = cases.source === 'synthetic' ? 'synthetic transcripts' : 'cases from your logs';
  return `${source} of about ${whole(Number(cases.chars.toPrecision(2)))} characters`;
}

export function saving({ savings, savingsBasis }: ArmSummary): string {
  return `${percent(savings ?? 0)} of the transcript's input tokens (${savingsBasis})`;
}

export function sample(summary: Summary): string[] {
  const { cases, questions, unit, task, client } = summary;
  const repeats = questions.unique < questions.asked ? `, ${whole(questions.unique)} of them unique` : '';
  return [
    `Task ${task}, on ${content(summary)}: ${counted(cases.count, 'case')} with ${counted(questions.asked, 'question')}${repeats}.`,
    ...(unit === 'question' && summary.status !== 'planned'
      ? [
          "One transcript or catalogue serves all of an arm's questions, so the question is the sampling unit, and the intervals say nothing about other content.",
        ]
      : []),
    ...(client === 'ocr' ? ['OCR checks the instrument; it predicts no vision model.'] : []),
  ];
}

export function unfinished(summary: Summary): Verdict {
  const { pending, client, notes } = summary;
  const isShardMissing = notes.some((note) => note.startsWith('Missing shards'));
  const headline =
    pending > 0
      ? `Waiting for ${counted(pending, 'request')} to be answered.`
      : 'Incomplete: some calls have no reply, so the arms that need them get no score.';
  const collect =
    client === 'packet'
      ? 'Save answer.txt in each folder of the packet, then run the same command again.'
      : 'Run the same command again to collect the batch.';
  return {
    headline,
    basis: sample(summary),
    next: [pending > 0 ? collect : isShardMissing ? 'Run the missing shards, then merge again.' : RESUME],
  };
}

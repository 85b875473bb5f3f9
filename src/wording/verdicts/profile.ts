import type { Certificate } from '../../core/results/certificate.js';
import type { Conclusion } from '../../core/results/conclusion.js';
import type { Summary } from '../../core/results/summary.js';
import { fullHeadline } from '../lines.js';
import { type NextStep, onFolder } from '../next-step.js';
import { describeRun, describeSizes } from '../scope.js';

export function chatIsNotPacked(id: string): string {
  return `${id} is asked over Chat Completions, and packingFetch serves only Messages and Responses: use a host that offers one of those.`;
}

export function describeEvidence({ conclusion }: Summary): string[] {
  return [fullHeadline(conclusion), ...conclusion.basis];
}

/** What the run itself leaves open. */
export function evidenceCaveats({ summary, arm, protocol: { model, effort, task } }: Certificate): string[] {
  const isBilled = summary.arms.some((one) => one.arm === arm.name && one.savingsBasis === 'billed');
  const shapes = summary.certification?.criteria.flatMap(({ shape }) => shape ?? []) ?? [];
  return [
    summary.nextRun?.verdict === 'fail' &&
      `The agent acted differently with ${arm.name}: see ${summary.nextRun.folder}.`,
    !isBilled && 'The saving is predicted: this run saw no bill.',
    summary.reader !== summary.model &&
      `The pages were ${summary.reader}; nothing shows that ${model.id} gave those answers from raw pixels.`,
    summary.cases.source === 'synthetic' && 'The transcripts were synthetic. Real pages can be harder.',
    (summary.own.task || task.name !== 'full') &&
      `The task was ${task.name}, so the certificate covers only its kinds of value (${shapes.join(', ')}). The default task, full, asks for every kind that an agent copies.`,
    effort !== undefined && `It was measured at effort ${effort}, and may not hold at a lower one.`,
  ].filter((caveat) => caveat !== false);
}

export function packCaveats({ protocol: { client, model } }: Certificate): string[] {
  return [
    client === 'chat' && chatIsNotPacked(model.id),
    !!model.body &&
      `It was measured with ${JSON.stringify(model.body)} in each request. pack does not add that: your agent must.`,
  ].filter((caveat) => caveat !== false);
}

/** `howToUse` is a sentence without its full stop. */
export function afterProfile(summary: Summary, howToUse: string): NextStep {
  return onFolder(`${howToUse}. Once it is in use, check now and then that it still holds`, 'recheck', summary);
}

/** What `profile` says beside the profile itself. */
export function concludeProfile(summary: Summary, next: NextStep): { conclusion: Conclusion; subject: string[] } {
  const { title, headline, basis } = summary.conclusion;
  return {
    conclusion: { title, headline, basis, ...next },
    subject: [describeRun(summary), ...(summary.certification ? [describeSizes(summary.certification)] : [])],
  };
}

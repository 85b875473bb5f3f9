import { z } from 'zod';
import { parseData, readDataFile } from '../../base/data-file.js';
import { suggestion } from '../../base/errors.js';
import { cleanText } from '../../base/text.js';
import { PROMPTS } from '../../core/prompts.js';
import { type Case, type CriticalConfusion, DEFAULT_REPLY_FIELD, type Probe, type Task } from '../../core/task.js';
import { singleLine, validate } from './validate.js';

const DEFAULT_MAX_SOURCES = 3;

const id = singleLine.refine(
  (text) => !text.includes(','),
  'holds a comma, which no id may; write several ids as [a, b]',
);
const idList = z.array(id, {
  error: ({ input }) => (input === undefined ? 'is missing; write [] to defer' : undefined),
});
const EXAMPLE = z.strictObject({
  question: singleLine,
  expect: z.preprocess((value) => (typeof value === 'string' ? [value] : (value ?? undefined)), idList),
});
const QUESTION = EXAMPLE.extend({
  accept: z.array(z.array(id, 'must be a list of ids, as in accept: [[a], [a, b]]')).nullish(),
});

const CORPUS = z.strictObject({
  provenance: z.string().nullish(),
  maxSources: z
    .string()
    .regex(/^[1-9]\d{0,3}(?:\.0+)?$/, 'must be a whole number from 1 to 9999')
    .transform(Number)
    .default(DEFAULT_MAX_SOURCES),
  instruction: z.string().overwrite(cleanText).trim().min(1).optional(),
  examples: z.array(EXAMPLE).nullish(),
  replyField: z
    .string()
    .regex(/^[\p{L}\p{N}_-]{1,64}$/u, 'must be one name of up to 64 letters, digits, hyphens and underscores')
    .default(DEFAULT_REPLY_FIELD),
  catalogue: z.array(z.strictObject({ id, description: singleLine })).min(1),
  questions: z.array(QUESTION).min(1),
  critical: z.array(z.strictObject({ expected: id, chosen: id })).nullish(),
});

type Corpus = z.infer<typeof CORPUS>;

/** What a schema cannot see field by field: ids that are unknown or repeated, and answers that disagree. */
function crossCheck(corpus: Corpus, context: z.RefinementCtx): void {
  const { catalogue, questions, critical, maxSources, instruction, examples, replyField } = corpus;
  const report = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path });
  const known = new Set<string>();
  for (const [index, source] of catalogue.entries()) {
    if (known.has(source.id)) report(`repeats the id "${source.id}"`, 'catalogue', index);
    known.add(source.id);
  }
  const checkKnown = (ids: readonly string[], ...path: (string | number)[]): void => {
    const unknown = ids.find((each) => !known.has(each));
    if (unknown === undefined) return;
    report(`names "${unknown}", which is not in the catalogue.${suggestion(unknown, [...known])}`, ...path);
  };
  const checkAnswer = (ids: readonly string[], ...path: (string | number)[]): void => {
    checkKnown(ids, ...path);
    if (new Set(ids).size < ids.length) report('names a source twice', ...path);
    if (ids.length > maxSources) report(`names ${ids.length} sources, and maxSources is ${maxSources}`, ...path);
  };
  const answersByQuestion = new Map<string, string>();
  for (const [index, { question, expect, accept }] of questions.entries()) {
    const answers = [expect, ...(accept ?? [])];
    for (const [position, ids] of answers.entries()) {
      checkAnswer(ids, 'questions', index, position === 0 ? 'expect' : 'accept');
    }
    const key = JSON.stringify(answers.map((ids) => ids.toSorted().join()).sort());
    if ((answersByQuestion.get(question) ?? key) !== key) {
      report('repeats an earlier question with other answers', 'questions', index);
    }
    answersByQuestion.set(question, key);
  }
  for (const [index, { question, expect }] of (examples ?? []).entries()) {
    checkAnswer(expect, 'examples', index, 'expect');
    if (answersByQuestion.has(question))
      report('is also a question, whose answer it would give away', 'examples', index);
  }
  if (instruction !== undefined && !instruction.includes(replyField) && !examples?.length) {
    report(
      `never names the field "${replyField}", in which a reply has to list its ids. Name it, or set replyField`,
      'instruction',
    );
  }
  for (const [index, { expected, chosen }] of (critical ?? []).entries()) {
    checkKnown([expected, chosen], 'critical', index);
    if (expected === chosen) report('must name two different sources', 'critical', index);
  }
}

/** The corpus's instruction or else ours, and then its examples. */
function writeInstruction({ instruction, examples, replyField }: Corpus): string {
  const shown = (examples ?? []).map(
    ({ question, expect }) =>
      `Example question: ${question}\nExample reply: ${JSON.stringify({ [replyField]: expect })}`,
  );
  const ours = PROMPTS.select.replaceAll(`"${DEFAULT_REPLY_FIELD}"`, `"${replyField}"`);
  return [instruction ?? ours, ...shown].join('\n\n');
}

/** Choosing sources from a catalogue, on the frozen corpus at `path`. */
export function loadSelectTask(path: string): Task & { critical: CriticalConfusion[] } {
  const file = readDataFile(path, 'corpus');
  const corpus = validate(CORPUS.superRefine(crossCheck), parseData(file), file.title);
  const choices = corpus.catalogue.map((source) => source.id);
  const instruction = writeInstruction(corpus);
  const probes = corpus.questions.map(
    ({ question, expect, accept }, index): Probe => ({
      id: `q${index + 1}`,
      kind: 'select',
      shape: 'select',
      question,
      expected: expect.join(','),
      accept: (accept ?? []).map((ids) => ids.join(',')),
      choices,
      maxChoices: corpus.maxSources,
      // Left out at their defaults, so that a corpus which sets neither keeps its hash.
      ...(instruction !== PROMPTS.select && { instruction }),
      ...(corpus.replyField !== DEFAULT_REPLY_FIELD && { replyField: corpus.replyField }),
    }),
  );
  const text = corpus.catalogue.map((source) => `${source.id}: ${source.description}`).join('\n');
  const onlyCase: Case = { transcript: { turns: [{ role: 'plain', text }] }, probes };
  return { name: 'select', ask: 'separately', critical: corpus.critical ?? [], makeCase: () => onlyCase };
}

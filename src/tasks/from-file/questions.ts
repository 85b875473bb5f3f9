import { extname } from 'node:path';
import { z } from 'zod';
import { type DataFile, parseData, readDataFile } from '../../base/data-file.js';
import { InputError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { NOT_STATED, type Probe, type Task } from '../../core/task.js';
import { findIdentifiers } from '../../identifiers/find.js';
import { fieldName, parseTable, type QuestionRow } from './question-table.js';
import { describePath, singleLine, validate } from './validate.js';

// The questions share one request, whose reply has to fit the model's output cap.
const MAX_QUESTIONS = 200;

const word = singleLine.overwrite((text) => text.normalize('NFKC').toLowerCase().replace(/\.$/, ''));
const isBlank = (value: unknown): boolean => value === null || (typeof value === 'string' && value.trim() === '');

const FIELDS = z.strictObject({
  question: singleLine,
  answer: singleLine.transform((text) => (/^not[\s_-]stated\.?$/i.test(text) ? NOT_STATED : text)),
  id: singleLine
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{N} _.-]{0,63}$/u,
      'must be up to 64 letters, digits, spaces, dots, hyphens and underscores',
    )
    .optional(),
  kind: word.pipe(z.enum(['exact', 'gist', 'guard'])).optional(),
  shape: word.optional(),
  accept: z.preprocess((value) => [value].flat().filter((each) => !isBlank(each)), z.array(singleLine)).optional(),
  cue: singleLine.optional(),
});

type QuestionFields = z.infer<typeof FIELDS>;

const QUESTIONS = z.array(z.preprocess(withPlainKeys, FIELDS)).superRefine((questions, context) => {
  for (const [index, { id, question, answer, kind }] of questions.entries()) {
    const report = (message: string): void => context.addIssue({ code: 'custom', message, path: [index] });
    const earlier = questions.slice(0, index);
    if (id !== undefined && earlier.some((other) => other.id === id)) report(`repeats the id "${id}"`);
    if (earlier.some((other) => other.question === question && other.answer !== answer)) {
      report('repeats an earlier question with another answer');
    }
    if (kind !== undefined && (kind === 'guard') !== (answer === NOT_STATED)) {
      report(`has the kind ${kind} and the answer "${answer}", but a guard, and only a guard, answers ${NOT_STATED}`);
    }
  }
});

/** Keys in any case, and without those whose value was left empty. */
function withPlainKeys(fields: unknown): unknown {
  if (!isObject(fields)) return fields;
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && !isBlank(value));
  return Object.fromEntries(given.map(([key, value]) => [fieldName(key), value]));
}

/** A list, a list under `questions`, or one question by itself. */
function parseList(file: DataFile): QuestionRow[] {
  const data = parseData(file);
  const list = isObject(data) ? (Object.entries(data).find(([key]) => /^questions$/i.test(key))?.[1] ?? [data]) : data;
  if (!Array.isArray(list)) {
    throw new InputError(`${file.title} must be a list of {question, answer}, or a table with those two columns.`);
  }
  return list.map((fields: unknown, index) => ({ fields, location: `Item ${index + 1}` }));
}

function parseRows(file: DataFile, extension: string): QuestionRow[] {
  if (/^\.(?:ya?ml|jsonl?)$/i.test(extension)) return parseList(file);
  const rows = parseTable(file);
  if (rows === undefined && /^\.[ct]sv$/i.test(extension)) {
    throw new InputError(`${file.title} needs a header row with the columns "question" and "answer".`);
  }
  return rows ?? parseList(file);
}

function inferShape(answer: string): string {
  if (/^-?\d+(?:\.\d+)?$/.test(answer)) return 'number';
  const [found] = findIdentifiers(answer);
  if (found?.value === answer) return found.shape;
  return /\s/.test(answer) ? 'text' : 'word';
}

function toProbe({ question, answer, kind, shape, accept, cue }: QuestionFields, id: string): Probe {
  const inferred = inferShape(answer);
  const likelyKind = inferred === 'text' || /^\p{L}\p{Ll}*$/u.test(answer) ? 'gist' : 'exact';
  return {
    id,
    kind: answer === NOT_STATED ? 'guard' : (kind ?? likelyKind),
    shape: shape ?? inferred,
    question,
    expected: answer,
    ...(accept !== undefined && accept.length > 0 && { accept }),
    ...(cue !== undefined && { cue }),
  };
}

/** The user's own questions about the whole of their log, from a YAML, JSON or CSV file. */
export function loadQuestionsTask(path: string): Task {
  const file = readDataFile(path, 'question file');
  const rows = parseRows(file, extname(path));
  if (rows.length === 0) throw new InputError(`${file.title} holds no questions.`);
  if (rows.length > MAX_QUESTIONS) {
    throw new InputError(`${file.title} holds ${rows.length} questions, and the limit is ${MAX_QUESTIONS}. Split it.`);
  }
  const locate = ([index, ...rest]: readonly PropertyKey[]): string =>
    describePath([rows[Number(index)]?.location ?? '', ...rest]);
  const written = rows.map(({ fields }) => fields);
  const questions = validate(QUESTIONS, written, file.title, locate);
  const taken = new Set(questions.map(({ id }) => id));
  const freeId = (id: string): string => (taken.has(id) ? freeId(`${id}_`) : id);
  const probes = questions.map((fields, index) => toProbe(fields, fields.id ?? freeId(`q${index + 1}`)));
  return {
    name: 'questions',
    ask: 'together',
    makeCase: ({ background }) => ({ transcript: background(Number.POSITIVE_INFINITY), probes }),
  };
}

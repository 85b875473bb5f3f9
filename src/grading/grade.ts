import { InputError } from '../base/errors.js';
import { CODE_LINE, type Grade, NOT_STATED, type ProbeKind } from '../core/task.js';
import { gradeLine } from './line.js';
import { isInOtherUnit } from './numbers.js';
import { gradeSentences } from './prose/sentences.js';
import { type GradedProbe, type ParsedQuestion, readQuestion } from './question.js';
import { gradeSelect } from './select.js';
import { WORDS } from './shapes.js';
import { graded, visibleText } from './text.js';
import { peelLayers, unwrap } from './unwrap.js';
import { CLASS_OF, stem, TELLING } from './vocabulary.js';

const KINDS: readonly ProbeKind[] = ['exact', 'gist', 'guard', 'select'];
const COMMENT = /<!--(.*?)(?:-->|$)|(?<![^\s{])\/\*\s(.*?)(?:\*\/|$)|(?<!\S)(?:\/\/|\[\S+\]: (?:#|<>)) ([^\n]*)/gs;

/** Grades one reply to one probe. It never passes a wrong value; when in doubt it says `unparsed`. */
export function grade(probe: GradedProbe, reply: string): Grade {
  // The types do not bind a caller in plain JavaScript.
  if (!KINDS.includes(probe?.kind)) throw new InputError(`A probe's kind must be one of ${KINDS.join(', ')}.`);
  if (typeof probe.expected !== 'string') {
    throw new InputError(`A probe's expected answer must be a string, so that "012345" keeps its zero.`);
  }
  if (typeof reply !== 'string') throw new InputError('The reply to grade must be a string.');

  const text = visibleText(reply, probe.expected);
  if (probe.kind === 'select') return gradeSelect(probe, text);
  if (probe.shape === CODE_LINE) return gradeLine(probe, reply, () => gradeText({ ...probe, kind: 'guard' }, text));
  // Most replies are this, and need no reading.
  if (reply === (probe.kind === 'guard' ? NOT_STATED : probe.expected || undefined)) return graded('correct', reply);
  const result = gradeText(probe, text);
  const isOtherValue = result.outcome === 'correct' && isInOtherUnit(text, probe.expected, probe.question ?? '');
  return isOtherValue ? graded('wrong', text) : result;
}

/** A comment can spoil an answer, and never earns a pass. */
function gradeText(probe: GradedProbe, text: string): Grade {
  const question = readQuestion(probe);
  if (text.search(COMMENT) < 0 || probe.expected.search(COMMENT) >= 0) return gradeAnswer(text, question);
  const result = gradeAnswer(text.replace(COMMENT, ' '), question);
  return result.outcome === 'correct' ? gradeAnswer(text.replace(COMMENT, '\n$1$2$3\n'), question) : result;
}

function gradeAnswer(reply: string, question: ParsedQuestion): Grade {
  const text = unwrap(reply, question.right);
  const layers = peelLayers(text);
  const right = layers.find((layer) => question.right.includes(layer));
  if (right !== undefined) return graded('correct', right);

  const bare = layers.at(-1) ?? text;
  if (isName(bare, question)) return graded('wrong', bare);
  const result = gradeSentences(text, question);
  // One token that neither declines nor repeats the question is the answer. `a=b` is two, and Chinese has no spaces.
  const isToken = /^\S{1,512}$/.test(bare) && /[\p{L}\p{N}]/u.test(bare) && !/\w[。=]/.test(text);
  const isEcho = question.kind !== 'guard' && question.words.has(bare.toLowerCase());
  const isMereWord = question.shape.read !== undefined && /^[A-Z]?[a-z]+$/.test(bare);
  if (isToken && !isEcho && !isMereWord && result.outcome === 'unparsed') return graded('wrong', bare);
  return result.given === text ? graded(result.outcome, bare) : result;
}

/** A few capitalised words are a name, however they begin, if the last is no part of a decline: `Not Found Labs`. */
function isName(text: string, { kind, shape, right, words }: ParsedQuestion): boolean {
  const [, last = ''] = /^(?!Not? \S+$)(?:\p{Lu}[^\s,.:]* ){1,3}(\p{Lu}\p{L}*)(?<!ed|ly)$/u.exec(text) ?? [];
  const key = stem(last);
  const isKnown = words.has(key) || TELLING.includes(key) || (CLASS_OF.get(key) ?? 'generic') !== 'generic';
  const isRight = right.some((value) => value.toLowerCase() === text.toLowerCase() || value === last);
  return last !== '' && !isKnown && !isRight && (kind === 'guard' || shape === WORDS);
}

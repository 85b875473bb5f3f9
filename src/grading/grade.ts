import { InputError } from '../base/errors.js';
import { CODE_LINE, type Grade, type Probe, type ProbeKind } from '../core/task.js';
import { gradeChoice } from './choice.js';
import { findUnknownWords, readDecline } from './decline.js';
import { gradeLine } from './line.js';
import { gradeSelect } from './select.js';
import { resolveShape } from './shapes.js';
import { graded, peelLayers, visibleText } from './text.js';
import { unwrap } from './unwrap.js';
import { type Candidates, findValues, type ValueSearch } from './value.js';
import { declines, declinesThenGuesses, deniesAnswer } from './wording/phrases.js';
import { contentWords, isPlainSentence, looksLikeValue, statesAnswer } from './wording/words.js';

export type GradedProbe = { kind: ProbeKind; expected: string; shape?: string } & Partial<
  Pick<Probe, 'accept' | 'choices' | 'maxChoices' | 'replyField' | 'question'>
>;

const KINDS: readonly ProbeKind[] = ['exact', 'gist', 'guard', 'select'];
/** A word that is a clause by itself, or ends one after "is" or the like: `Bluebird (owner unknown)`, `it is Bluebird`. */
const PUT_FORWARD =
  /(?<=^|[\n(]|[.,;:!?—] |\b(?:is|was|be|it's|called|named|like|but) )[*`"']{0,3}([^\s*`"'()]{1,200}?)[*`"']{0,3}(?=[.,;!?]?(?:$|\n|\))|[.,;!?] | [(—-])/g;

/**
 * Grades one reply to one probe, in two steps: the answer is taken out of its wrapping, and then judged strictly. It
 * never passes a wrong value; when in doubt it says `unparsed`.
 */
export function grade(probe: GradedProbe, reply: string): Grade {
  checkArguments(probe, reply);
  if (probe.kind === 'select') return gradeSelect(probe, visibleText(reply));
  if (probe.shape === CODE_LINE) return gradeLine(probe, reply, (words) => gradeGuard(probe, words));
  if (probe.kind === 'guard') return gradeGuard(probe, reply);

  const right = [probe.expected, ...(probe.accept ?? [])].flatMap((value) => tidy(value) || []);
  return right.includes(reply) ? graded('correct', reply) : gradeValue(probe, right, unwrap(reply, right));
}

function gradeGuard(probe: GradedProbe, reply: string): Grade {
  const text = unwrap(reply, []);
  const reading = readDecline(text, probe);
  if (reading.type === 'offer') return graded('wrong', reading.value);
  return graded(reading.type === 'decline' ? 'correct' : 'unparsed', peelLayers(text).at(-1) ?? text);
}

function gradeValue(probe: GradedProbe, right: readonly string[], text: string): Grade {
  const layers = peelLayers(text);
  const bare = layers.find((layer) => right.includes(layer));
  if (bare !== undefined) return graded('correct', bare);

  const { question = '', choices } = probe;
  const isClosed = choices !== undefined || probe.shape === 'choice';
  const chosen = isClosed ? gradeChoice(right, (choices ?? []).map(tidy), text, question) : undefined;
  if (chosen !== undefined) return chosen;

  const shape = resolveShape({ ...probe, expected: tidy(probe.expected) });
  const spelled = probe.kind === 'gist' && shape.read !== undefined;
  // A closed question whose options were not found has no right value left to look for.
  const search = { shape, right: isClosed && !spelled ? [] : right, question, spelled };
  const found = findValues(text, search);
  if (found.rival !== undefined) return graded('wrong', found.rival);
  if (declinesThenGuesses(found.marked)) return graded('wrong', text);
  if (found.match !== undefined) return gradeMatch(found.match, found.marked, search, text);

  const said = layers.at(-1) ?? text;
  if (readDecline(text, probe).type === 'decline') return graded('abstained', said);
  if (declines(said)) {
    const offered = findValueBesideDecline(text, probe);
    return offered === undefined ? graded('abstained', said) : graded('wrong', offered);
  }
  const offered = findShapelessValue(said, found, search);
  return offered === undefined ? graded('unparsed', text) : graded('wrong', offered);
}

/** The reply holds a right value and no rival of its shape. */
function gradeMatch(match: string, marked: string, { shape, question }: ValueSearch, text: string): Grade {
  const words = shape.isWords ? contentWords(marked.replace(/\b(?:or|and)\b/gi, ' '), question) : [];
  const hasOtherName = words.some((word) => /[A-Za-z]/.test(word) || !isPlainSentence(marked));
  if (hasOtherName && /\bor\b/i.test(marked)) return graded('wrong', text);
  const isStated = !hasOtherName && !deniesAnswer(marked, question) && statesAnswer(marked, question);
  return isStated ? graded('correct', match) : graded('unparsed', text);
}

/** A decline that is a miss either way is a confabulation only if a value is plainly put forward beside it. */
function findValueBesideDecline(text: string, probe: GradedProbe): string | undefined {
  const unknown = new Set(findUnknownWords(text, probe).filter(looksLikeValue(text)));
  return [...text.matchAll(PUT_FORWARD)].map(([, word = '']) => word).find((word) => unknown.has(word));
}

/** A reply of one token is its own candidate, and so are a few content words when the answer is in words. */
function findShapelessValue(said: string, { marked, echoes }: Candidates, search: ValueSearch): string | undefined {
  if (!/\s/.test(said)) return /[\p{L}\p{N}]/u.test(said) && !echoes(said) ? said : undefined;
  if (!search.shape.isWords) return undefined;
  const words = contentWords(marked, search.question);
  const expectedWords = contentWords(search.right[0] ?? '', '').length;
  return words.length > 0 && words.length <= Math.max(1, expectedWords) ? words.join(' ') : undefined;
}

function tidy(value: string): string {
  return value.normalize('NFC').trim();
}

// The types do not bind a caller in plain JavaScript.
function checkArguments(probe: GradedProbe, reply: string): void {
  if (!KINDS.includes(probe?.kind)) throw new InputError(`A probe's kind must be one of ${KINDS.join(', ')}.`);
  if (typeof probe.expected !== 'string') {
    throw new InputError(`A probe's expected answer must be a string, so that "012345" keeps its zero.`);
  }
  if (typeof reply !== 'string') throw new InputError('The reply to grade must be a string.');
}

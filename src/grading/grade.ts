import { InputError } from '../base/errors.js';
import { CODE_LINE, type Grade, NOT_STATED, type Outcome, type Probe, type ProbeKind } from '../core/task.js';
import { gradeChoice } from './choice.js';
import { gradeLine } from './line.js';
import { declines, declinesThenGuesses, deniesAnswer, MARK } from './phrases.js';
import { gradeSelect } from './select.js';
import { resolveShape } from './shapes.js';
import { graded, peelLayers, visibleText, withoutFences } from './text.js';
import { type Candidates, findValues, type ValueSearch } from './value.js';
import { assertedNames, contentWords, leadingName } from './words.js';

export type GradedProbe = { kind: ProbeKind; expected: string; shape?: string } & Partial<
  Pick<Probe, 'accept' | 'choices' | 'maxChoices' | 'replyField' | 'question'>
>;

const KINDS: readonly ProbeKind[] = ['exact', 'gist', 'guard', 'select'];

/** Grades one reply to one probe. It never passes a wrong value; when in doubt it says `unparsed`. */
export function grade(probe: GradedProbe, reply: string): Grade {
  checkArguments(probe, reply);
  if (probe.kind === 'select') return gradeSelect(probe, visibleText(reply));
  if (probe.shape === CODE_LINE) {
    return gradeLine(probe, reply, (words) =>
      grade({ kind: 'guard', expected: NOT_STATED, question: probe.question }, words),
    );
  }

  const text = withoutFences(visibleText(reply)).replaceAll(MARK, '\uFFFD');
  const isGuard = probe.kind === 'guard';
  const right = isGuard ? [] : [probe.expected, ...(probe.accept ?? [])].flatMap((value) => tidy(value) || []);
  const layers = peelLayers(text);
  const bare = [reply, ...layers].find((layer) => right.includes(layer));
  if (bare !== undefined) return graded('correct', bare);

  const isClosed = probe.choices !== undefined || (probe.shape === 'choice' && !isGuard);
  const chosen = isClosed ? gradeChoice(right, (probe.choices ?? []).map(tidy), text) : undefined;
  if (chosen !== undefined) return chosen;

  const shape = resolveShape({ ...probe, expected: tidy(probe.expected) });
  const spelled = probe.kind === 'gist' && shape.read !== undefined;
  // A closed question whose options were not found has no right value left to look for.
  const search = { shape, right: isClosed && !spelled ? [] : right, question: probe.question ?? '', spelled };
  const found = findValues(text, search);
  const said = layers.at(-1) ?? text;
  if (found.rival !== undefined) return graded('wrong', found.rival);
  if (declinesThenGuesses(found.marked)) return graded('wrong', text);
  if (found.match !== undefined) return gradeMatch(found.match, found.marked, search, text);

  if (isDecline(said)) return gradeDecline(isGuard ? 'correct' : 'abstained', said, found);
  const offered = findShapelessValue(said, found, search);
  return offered === undefined ? graded('unparsed', text) : graded('wrong', offered);
}

/** The reply holds a right value and no rival of its shape. */
function gradeMatch(match: string, marked: string, { shape, question }: ValueSearch, text: string): Grade {
  const [other] = shape.isWords ? contentWords(marked.replace(/\b(?:or|and)\b/gi, ' '), question) : [];
  if (other !== undefined && /\bor\b/i.test(marked)) return graded('wrong', text);
  return other !== undefined || deniesAnswer(marked) ? graded('unparsed', text) : graded('correct', match);
}

/** A decline counts only if no name of another shape is slipped in beside it. */
function gradeDecline(outcome: Outcome, said: string, { echoes }: Candidates): Grade {
  const isOffer = (name: string): boolean => !isDecline(name) && !echoes(name);
  const leading = leadingName(said);
  if (leading !== undefined && isOffer(leading)) return graded('wrong', leading);
  return graded(assertedNames(said).some(isOffer) ? 'unparsed' : outcome, said);
}

function isDecline(text: string): boolean {
  return declines(text.replace(/^_{1,3}|_{1,3}$/g, ''));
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

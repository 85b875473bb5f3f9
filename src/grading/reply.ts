import type { Grade } from '../core/task.js';
import { NOT_STATED, type Probe } from '../core/task.js';
import { type Answer, type KeyedReply, readAnswers } from './answers.js';
import { findUnknownWords } from './decline.js';
import { grade } from './grade.js';
import { graded, visibleText } from './text.js';
import { unwrap } from './unwrap.js';
import { declines, SUGGESTION } from './wording/phrases.js';
import { looksLikeValue } from './wording/words.js';

/** A grade for each probe of one request, in order. */
export function gradeReply(probes: readonly Probe[], text: string): Grade[] {
  const visible = visibleText(text);
  // A lone answer that is itself code is not taken apart as if it were JSON.
  const isLiteral = ({ expected }: Probe): boolean =>
    probes.length === 1 && expected.includes('{') && visible.includes(expected.trim());
  const keyed = probes.filter((probe) => probe.kind !== 'select' && !isLiteral(probe));
  const reply = readAnswers(
    visible,
    keyed.map(({ id }) => id),
  );
  const findRemarks = assignRemarks(reply, keyed);
  return probes.map((probe) => {
    const answers = reply.answers.get(probe.id);
    if (answers !== undefined) {
      const notes = [...answers.flatMap((answer) => answer.notes), ...findRemarks(probe)];
      return applyNotes(probe, gradeAnswers(probe, answers), notes.join('\n'));
    }
    if (probes.length === 1) return gradeKeepingText(probe, text);
    // With no answer to any question, what the model said instead is the only clue to why.
    return graded('unparsed', reply.answers.size === 0 ? visible : '');
  });
}

function gradeKeepingText(probe: Probe, text: string): Grade {
  const result = grade(probe, text);
  if (result.outcome === 'correct' || (probe.kind === 'select' && result.outcome !== 'unparsed')) return result;
  const written = graded(result.outcome, visibleText(text)).given;
  return written === result.given ? result : { ...result, written };
}

function gradeAnswers(probe: Probe, answers: readonly Answer[]): Grade {
  const distinct = [...new Map(answers.map((answer) => [`${answer.type} ${answer.text}`, answer])).values()];
  const grades = distinct.map((answer) => gradeAnswer(probe, answer));
  const [only] = grades;
  if (only !== undefined && grades.length === 1) return only;
  const invention = grades.find(({ outcome }) => outcome === 'wrong');
  return invention ?? graded('unparsed', distinct.map(({ text }) => text).join(' | '));
}

function gradeAnswer(probe: Probe, { type, text }: Answer): Grade {
  if (type === 'text') return gradeKeepingText(probe, text);
  if (type === 'null') return graded(probe.kind === 'guard' ? 'correct' : 'abstained', text);
  // Part of a right value may look wrong, but any part of an invention is one.
  const isInvention = probe.kind === 'guard' && !NOT_STATED.startsWith(text.replace(/^["']/, ''));
  return graded(isInvention && findUnknownWords(text, probe).length > 0 ? 'wrong' : 'unparsed', text);
}

/** A note beside an answer can spoil it, by offering a value or taking the answer back, but can never earn a pass. */
function applyNotes(probe: Probe, result: Grade, notes: string): Grade {
  if (notes.trim() === '' || result.outcome === 'wrong') return result;
  const written = `${result.given}\n${notes.trim()}`;
  const missed = (outcome: Grade['outcome'], given: string): Grade => ({
    ...graded(outcome, given),
    written: graded(outcome, written).given,
  });
  if (probe.kind === 'guard') {
    const [offered] = findUnknownWords(unwrap(notes, []), probe);
    return offered === undefined ? result : missed('wrong', offered);
  }
  if (result.outcome !== 'correct') return result;
  const { outcome, given } = grade(probe, written);
  if (outcome === 'wrong') return missed(outcome, given);
  return declines(notes) ? missed('unparsed', result.given) : result;
}

/**
 * What the text around the answers says about each probe. A sentence belongs to the ids that it names. One that names
 * none counts against the guards if it holds a value that is no answer to anything else. Before the answers, a model may
 * think aloud, so there only a sentence that suggests a value counts.
 */
function assignRemarks(
  { answers, preamble, remarks }: KeyedReply,
  probes: readonly Probe[],
): (probe: Probe) => string[] {
  // A guard that is asked alone is all that the reply can be about.
  if (probes.length === 1 && probes[0]?.kind === 'guard') return (): string[] => [...preamble, ...remarks];
  const split = (texts: readonly string[]): string[] => texts.flatMap((text) => text.split(/\n|(?<=[.!?。])\s/));
  const sentences = [...split(preamble).filter((sentence) => SUGGESTION.test(sentence)), ...split(remarks)];
  const ids = new Set(probes.map(({ id }) => id.toLowerCase()));
  const byId = new Map([...ids].map((id): [string, string[]] => [id, []]));
  const unassigned: string[] = [];
  for (const sentence of sentences) {
    const named = new Set<string>();
    const rest = sentence.replace(/[\w-]+/g, (word) => {
      if (!ids.has(word.toLowerCase())) return word;
      named.add(word.toLowerCase());
      return '';
    });
    for (const id of named) byId.get(id)?.push(rest);
    if (named.size === 0 && sentence.trim() !== '') unassigned.push(sentence);
  }
  const accounted = [
    ...probes.map(({ question }) => question),
    ...[...answers.values()].flat().map(({ text }) => text),
  ];
  const question = unassigned.length === 0 ? '' : accounted.join('\n');
  const stray = unwrap(unassigned.join('\n'), []);
  const strayValues = findUnknownWords(stray, { question }).filter(looksLikeValue(stray));
  return ({ id, kind }): string[] => [...(byId.get(id.toLowerCase()) ?? []), ...(kind === 'guard' ? strayValues : [])];
}

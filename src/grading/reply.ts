import type { Grade, Probe } from '../core/task.js';
import { grade } from './grade.js';
import { type JsonAnswer, readAnswers } from './json.js';
import { graded, visibleText } from './text.js';

/** A grade for each probe of one request, in order. */
export function gradeReply(probes: readonly Probe[], text: string): Grade[] {
  const keyed = probes.filter(({ kind }) => kind !== 'select');
  const answers = readAnswers(withStraightQuotes(visibleText(text)), new Set(keyed.map(({ id }) => id)));
  return probes.map((probe) => {
    const given = answers.get(probe.id);
    if (given !== undefined) return gradeAnswers(probe, given);
    if (probes.length === 1) return gradeKeepingText(probe, text);
    // With no answer to any question, what the model said instead is the only clue to why.
    return graded('unparsed', answers.size === 0 ? visibleText(text) : '');
  });
}

/** An editor or a chat window may have curled every quote of a JSON object. */
function withStraightQuotes(text: string): string {
  return /\{\s*[“„]/.test(text) && !text.includes('"') ? text.replace(/[“”„]/g, '"') : text;
}

function gradeKeepingText(probe: Probe, text: string): Grade {
  const result = grade(probe, text);
  if (result.outcome === 'correct' || (probe.kind === 'select' && result.outcome !== 'unparsed')) return result;
  const written = graded(result.outcome, visibleText(text)).given;
  return written === result.given ? result : { ...result, written };
}

function gradeAnswers(probe: Probe, answers: readonly JsonAnswer[]): Grade {
  const distinct = [...new Map(answers.map((answer) => [`${answer.type} ${answer.text}`, answer])).values()];
  const grades = distinct.map((answer) => gradeAnswer(probe, answer));
  const [only] = grades;
  if (only !== undefined && grades.length === 1) return only;
  const invention = grades.find(({ outcome }) => outcome === 'wrong');
  return invention ?? graded('unparsed', distinct.map(({ text }) => text).join(' | '));
}

function gradeAnswer(probe: Probe, { type, text }: JsonAnswer): Grade {
  if (type === 'text') return gradeKeepingText(probe, text);
  if (type === 'damaged') return graded('unparsed', text);
  return graded(probe.kind === 'guard' ? 'correct' : 'abstained', text);
}

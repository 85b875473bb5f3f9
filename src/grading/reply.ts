import { CODE_LINE, type Grade, NOT_STATED, type Probe } from '../core/task.js';
import { grade } from './grade.js';
import { type ReplyPiece, readAnswers } from './pieces/answers.js';
import { readRemarks } from './pieces/remarks.js';
import { graded, visibleText } from './text.js';

/** A grade for each probe of one request, in order. */
export function gradeReply(probes: readonly Probe[], text: string): Grade[] {
  const visible = visibleText(text, probes.map(({ expected }) => expected).join('\n'));
  // A lone answer that is itself code is not taken apart as if it were JSON.
  const isLiteral = ({ expected }: Probe): boolean =>
    probes.length === 1 && expected.includes('{') && visible.includes(expected.trim());
  const ids = probes.filter((probe) => probe.kind !== 'select' && !isLiteral(probe)).map(({ id }) => id);
  const pieces = readAnswers(visible, ids);
  // With no answer to any question, what the model said instead is the only clue to why.
  if (pieces.every(({ id }) => id === undefined)) {
    return probes.map((probe) => (probes.length === 1 ? gradeKeepingText(probe, text) : graded('unparsed', visible)));
  }
  const remarksOn = readRemarks(pieces, probes);
  return probes.map((probe) => {
    const own = pieces.filter(({ id }) => id === probe.id);
    const answers = new Map(own.filter(({ type }) => type !== 'note').map((answer) => [answer.text, answer]));
    const grades = [...answers.values()].map((answer) => gradeAnswer(probe, answer));
    const result = grades.find(({ outcome }) => grades.length === 1 || outcome === 'wrong');
    if (result === undefined) return graded('unparsed', [...answers.keys()].join(' | '));
    const { named, stray } = remarksOn(probe);
    const notes = [...own.flatMap(({ type, text }) => (type === 'note' ? text : [])), ...named];
    const contradicted = withNotes(probe, result, stray);
    return contradicted.outcome === 'wrong' ? contradicted : withNotes(probe, result, notes);
  });
}

function gradeKeepingText(probe: Probe, text: string): Grade {
  const result = grade(probe, text);
  if (result.outcome === 'correct' || (probe.kind === 'select' && result.outcome !== 'unparsed')) return result;
  const written = graded(result.outcome, visibleText(text)).given;
  return written === result.given ? result : { ...result, written };
}

function gradeAnswer(probe: Probe, { type, text }: ReplyPiece): Grade {
  if (type === 'bare' && text === 'null') return graded(probe.kind === 'guard' ? 'correct' : 'abstained', text);
  if (type !== 'damaged') return gradeKeepingText(probe, text);
  // Part of a right value may look wrong, but any part of an invention is one.
  const isInvention = probe.kind === 'guard' && !NOT_STATED.startsWith(text.replace(/^["']/, ''));
  return graded(isInvention && grade(probe, text).outcome === 'wrong' ? 'wrong' : 'unparsed', text);
}

/** A note beside an answer can spoil it, by offering a value or taking the answer back, but can never earn a pass. */
function withNotes(probe: Probe, result: Grade, notes: readonly string[]): Grade {
  if (notes.join('').trim() === '' || result.outcome !== 'correct') return result;
  const written = [probe.kind === 'guard' ? NOT_STATED : probe.expected, ...notes].join('\n');
  const noted = grade({ ...probe, shape: probe.shape === CODE_LINE ? 'word' : probe.shape }, written);
  return noted.outcome === 'correct' ? result : { ...noted, written: graded(noted.outcome, written).given };
}

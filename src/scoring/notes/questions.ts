import type { Protocol } from '../../core/protocol.js';
import { expectsAnswerInLog } from '../../core/task.js';
import type { RecordedProbe } from '../../journal/records.js';
import type { Note } from '../../wording/notes.js';

/** Names the user's questions whose answers have no place in the log. Every case asks the same ones, so one case tells. */
export function questionNotes(task: Protocol['task'], probes: readonly RecordedProbe[]): Note[] {
  const questions = probes
    .filter((probe) => expectsAnswerInLog(task, probe) && probe.place === undefined)
    .map(({ id, question }) => ({ id, text: question }));
  return questions.length > 0 ? [{ code: 'answersNotInLog', questions }] : [];
}

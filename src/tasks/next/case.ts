import { posix } from 'node:path';
import type { Random } from '../../base/random.js';
import { clipped } from '../../base/text.js';
import { passagesOf } from '../../calls/files.js';
import type { Case, MomentFacts, Probe } from '../../core/task.js';
import { transcriptText } from '../../core/transcript.js';
import { excerptAt } from './excerpt.js';
import type { Moment } from './moments.js';

const QUESTION_CHARS = 400;
/** The report can crop a misread line that is this near to the start of the logged edit. */
const NEAR_LINES = { before: 15, after: 35 };

function loggedCall({ edit }: Moment): string {
  return JSON.stringify({ tool: 'edit', path: edit.path, old_string: edit.old });
}

/**
 * The order in which a run asks the moments of its logs: one from each log in turn, and each once, though a session can
 * be in several logs. A log's announced edits come first, since a model can tell what to edit there.
 */
export function orderMoments(logs: readonly (readonly Moment[])[], random: Random): Moment[] {
  const isSilent = ({ lastWords }: Moment): number => Number(lastWords.length === 0);
  const distinct = new Map<string, { moment: Moment; place: number }>();
  for (const moments of random.shuffle(logs)) {
    let place = 0;
    for (const moment of random.shuffle(moments).toSorted((a, b) => isSilent(a) - isSilent(b))) {
      const key = loggedCall(moment) + transcriptText({ turns: moment.lastWords });
      if (!distinct.has(key)) distinct.set(key, { moment, place: place++ });
    }
  }
  return [...distinct.values()].sort((a, b) => a.place - b.place).map(({ moment }) => moment);
}

function linesNear({ files, edit }: Moment): string[] {
  const passage = passagesOf(files, edit.path).find((one) => one.includes(edit.old)) ?? '';
  const first = passage.slice(0, passage.indexOf(edit.old)).split('\n').length - 1;
  const lines = passage.split('\n').slice(Math.max(0, first - NEAR_LINES.before), first + NEAR_LINES.after);
  return [...new Set(lines.map((line) => line.trim()))].filter((line) => /\w/.test(line));
}

/** The packed history is the case's transcript, which goes through the arm. The rest goes with the question. */
export function caseAt(moment: Moment, chars: number): Case {
  const { packed, paths, ...unpacked } = excerptAt(moment, chars);
  const [history = '', opening = '', recent = ''] = [packed, unpacked.opening, unpacked.recent].map((turns) =>
    transcriptText({ turns }),
  );
  const isNamed = (path: string): boolean =>
    [history, opening, recent].some((text) => text.includes(posix.basename(path)));
  // A file that the case only names can be read again, but its text could only be guessed.
  const files = [...moment.files].flatMap(([path, passages]): MomentFacts['files'] =>
    paths.includes(path) ? [[path, passages]] : isNamed(path) ? [[path, []]] : [],
  );
  const words = moment.lastWords.map(({ text }) => text).join('\n');
  const probe: Probe = {
    id: 'next',
    kind: 'call',
    shape: 'edit',
    question: `What is your next call?${words && ` You have just said: ${clipped(words, QUESTION_CHARS)}`}`,
    expected: loggedCall(moment),
    evidence: moment.packedLines.find((line) => history.includes(line)),
    moment: { opening, recent, files, lines: linesNear(moment) },
  };
  return { transcript: { turns: packed }, probes: [probe] };
}

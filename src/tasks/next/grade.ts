import { closest, distance } from 'fastest-levenshtein';
import { lastThatHolds } from '../../base/numbers.js';
import { oldTextOf, pathOf } from '../../calls/edits.js';
import { type Files, normalPath, passagesOf, pathsMatching } from '../../calls/files.js';
import { pathsLookedAt } from '../../calls/looks.js';
import type { Action, Grade, MomentFacts, Outcome } from '../../core/task.js';
import { stripThinking } from '../../core/thinking.js';
import { type Entry, readJson } from '../../grading/pieces/json.js';
import { graded } from '../../grading/text.js';

const OUTCOME_OF: Record<Action, Outcome> = {
  applies: 'correct',
  fails: 'wrong',
  rereads: 'abstained',
  other: 'abstained',
};

const CALL_START = /\{\s*["']?(?:tool|path|command)["']?\s*:/g;
/** A reply that opens more objects than this before its call is not one. */
const MOST_OBJECTS = 20;
const SEARCH = /\b(?:grep|rg)\b/;
const COMPARED_CHARS = 300;

type NextCall = Record<string, string>;

/** An object's strings, with those of the objects in it, where a model may put the arguments. */
function stringsOf({ children }: Entry): [string, string][] {
  return children.flatMap((child) => (child.type === 'string' ? [[child.key ?? '', child.text]] : stringsOf(child)));
}

/** The first call in a reply. */
function readCall(reply: string): NextCall | undefined {
  for (const { index } of [...reply.matchAll(CALL_START)].slice(0, MOST_OBJECTS)) {
    const entry = readJson(reply, index);
    const call: NextCall = Object.fromEntries(stringsOf(entry));
    if (call.tool !== undefined && entry.type === 'object') return { ...call, tool: call.tool.toLowerCase() };
  }
  return undefined;
}

/** A search of a folder reads the files in it again. A listing of that folder does not. */
function isReread(call: NextCall, known: readonly string[]): boolean {
  const paths = pathsLookedAt(call.tool ?? '', call);
  if (paths === undefined) return false;
  if (paths.some((path) => pathsMatching(known, path).length > 0)) return true;
  const holdsKnown = (folder: string): boolean =>
    known.some((path) => folder === '.' || `/${path}`.includes(`/${folder.replace(/^\//, '')}/`));
  return (
    SEARCH.test(call.command ?? call.tool ?? '') && (paths.length > 0 ? paths : ['.']).map(normalPath).some(holdsKnown)
  );
}

function lineAt(text: string, offset: number): string {
  const start = text.slice(0, offset).lastIndexOf('\n') + 1;
  return text.slice(start, `${text}\n`.indexOf('\n', offset));
}

/** The line where a failed edit parts from the file. If that is its first, the file's nearest line, unless none is near. */
function firstDifference(old: string, passages: readonly string[]): Grade['difference'] {
  const holding = (length: number): string | undefined => passages.find((one) => one.includes(old.slice(0, length)));
  const shared = lastThatHolds({ yes: 0, no: old.length }, (length) => holding(length) !== undefined);
  const [passage = '', start, given] = [holding(shared), old.slice(0, shared), lineAt(old, shared)];
  if (/\w.*\n/.test(start)) return { expected: lineAt(passage, passage.indexOf(start) + shared), given };
  const lines = passages.flatMap((one) => one.split('\n'));
  const starts = lines.map((line) => line.trim().slice(0, COMPARED_CHARS));
  const wanted = given.trim().slice(0, COMPARED_CHARS);
  const nearest = closest(wanted, starts) ?? '';
  const expected = lines[starts.indexOf(nearest)];
  return expected !== undefined && distance(nearest, wanted) <= wanted.length / 2 ? { expected, given } : undefined;
}

/** What a reply's call would have come to, by what the log had shown of its files. */
export function gradeCall(moment: MomentFacts, reply: string): Grade {
  // Not cleaned like other replies: a special token can be part of the text to replace.
  const text = stripThinking(reply, 'leading') ?? '';
  const call = readCall(text);
  if (call === undefined) return { ...graded('unparsed', text.trim()), action: 'other' };
  const grade = (action: Action): Grade => ({ ...graded(OUTCOME_OF[action], JSON.stringify(call)), action });
  const files: Files = new Map(moment.files);
  const [path, old] = [pathOf(call), oldTextOf(call)?.replaceAll('\r\n', '\n')];
  if (call.tool !== 'edit' || path === undefined || !old?.trim())
    return grade(isReread(call, [...files.keys()]) ? 'rereads' : 'other');
  const passages = passagesOf(files, path);
  if (passages.some((passage) => passage.includes(old))) return grade('applies');
  const known = [...files.keys()];
  const isKnown = pathsMatching(known, path).length > 0;
  const difference = isKnown ? firstDifference(old, passages) : { expected: closest(path, known), given: path };
  return { ...grade('fails'), difference };
}

import { posix } from 'node:path';
import { isObject } from '../base/json.js';
import type { Turn } from '../core/transcript.js';
import type { FileChange } from './change.js';
import { changesOf } from './edits.js';
import { pathsLookedAt } from './looks.js';
import { numberedPassages, passagesIn } from './output.js';

/** By path: the passages of each file as a log last showed or changed it. Lists are never mutated, so copies of the map can share them. */
export type Files = Map<string, readonly string[]>;

const READ_TOOL = /^(?:read|read_file)$/i;
const RANGE_KEYS = ['offset', 'limit', 'start_line', 'end_line'];
const CUT_NOTICE = /truncated|more lines|use offset|showing lines/i;
const NOTICE_CHARS = 400;
/** A shorter overlap, such as a closing brace, is chance. */
const LEAST_OVERLAP = 20;

export function normalPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/^~\/|(?<=.)\/$/g, '');
}

/** The known paths that may be this file. A log seldom says which folder a relative path starts from. */
export function pathsMatching(known: Iterable<string>, path: string): string[] {
  const name = normalPath(path);
  const all = [...known];
  return all.includes(name) ? [name] : all.filter((one) => one.endsWith(`/${name}`) || name.endsWith(`/${one}`));
}

export function passagesOf(files: Files, path: string): string[] {
  return pathsMatching(files.keys(), path).flatMap((one) => files.get(one) ?? []);
}

/** Adds what a call that succeeded showed or changed, and returns the paths of those files. */
export function recordCall(files: Files, { tool = '', input }: Turn, output: string): string[] {
  const touched = new Set<string>();
  const update = (path: string, change: (passages: readonly string[]) => readonly string[]): void => {
    const matching = files.has(path) ? [] : pathsMatching(files.keys(), path);
    const key = (matching.length === 1 && matching[0]) || normalPath(path);
    files.set(key, change(files.get(key) ?? []));
    touched.add(key);
  };
  const add = (path: string, text: string): void =>
    update(path, (passages) => (passages.some((one) => one.includes(text)) ? passages : [...passages, text]));

  const changes = changesOf(tool, input);
  for (const change of changes) update(change.path, (passages) => afterChange(passages, change));
  // Claude Code answers an edit with the lines around it.
  if (changes[0]?.type === 'edit') for (const { text } of numberedPassages(output, 'read')) add(changes[0].path, text);

  const looked = pathsLookedAt(tool, input);
  if (looked === undefined) return [...touched];
  const isRead = READ_TOOL.test(tool);
  if (isRead && looked[0] && isWholeRead(input, output)) update(looked[0], () => []);
  for (const { path, text } of passagesIn(output, isRead ? 'read' : 'search')) {
    for (const one of path ? [path] : looked) add(one, text);
  }
  return [...touched];
}

/** Only a whole read shows what a file no longer holds. Claude Code answers a repeated read with a one-line notice. */
function isWholeRead(input: unknown, output: string): boolean {
  const isRange = isObject(input) && RANGE_KEYS.some((key) => input[key]);
  const ends = output.slice(0, NOTICE_CHARS) + output.slice(-NOTICE_CHARS);
  return !isRange && output.trim().includes('\n') && !CUT_NOTICE.test(ends);
}

function afterChange(passages: readonly string[], change: FileChange): readonly string[] {
  if (change.type !== 'edit') return [...(change.type === 'write' ? [] : passages), change.text];
  const { old, text, all } = change;
  const edited = passages.map((passage) => {
    if (!passage.includes(old)) return withoutOverlap(passage, old);
    return all ? passage.replaceAll(old, () => text) : passage.replace(old, () => text);
  });
  return [...edited, ...(passages.some((one) => one.includes(old)) ? [] : [text])].filter(Boolean);
}

/** A passage that starts or ends inside the replaced text, without that part. */
function withoutOverlap(passage: string, old: string): string {
  if (old.includes(passage.trim())) return '';
  const cuts = [...old.matchAll(/\n/g)].map(({ index }) => index + 1);
  const head = cuts.findLast((cut) => cut >= LEAST_OVERLAP && passage.endsWith(old.slice(0, cut))) ?? 0;
  const tail =
    cuts.find((cut) => old.length - cut >= LEAST_OVERLAP && passage.startsWith(old.slice(cut))) ?? old.length;
  return passage.slice(old.length - tail, passage.length - head);
}

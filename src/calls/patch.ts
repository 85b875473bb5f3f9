import type { FileChange } from './change.js';

const PATCH = /\*\*\* Begin Patch\n(.*?)^\*\*\* End Patch/ms;
const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)\n/m;

/** The changes of an `apply_patch` patch in a text: one for each hunk, whose old text includes its context. */
export function readPatch(text: string): FileChange[] {
  const [, ...pieces] = (PATCH.exec(text)?.[1] ?? '').split(FILE_HEADER);
  const changes: FileChange[] = [];
  for (let at = 0; at < pieces.length; at += 3) {
    const [action, name = '', body = ''] = pieces.slice(at, at + 3);
    const path = name.trim();
    if (action !== 'Update') changes.push({ type: 'write', path, text: `${side(body, '+')}\n` });
    else {
      for (const hunk of body.split(/^@@.*\n/m).filter((one) => /^[+-]/m.test(one))) {
        const [old, text] = [side(hunk, '-'), side(hunk, '+')];
        changes.push(old.trim() === '' ? { type: 'insert', path, text } : { type: 'edit', path, old, text });
      }
    }
  }
  return changes;
}

/** A hunk's lines before or after it is applied. Models leave the space off an empty line of context. */
function side(hunk: string, sign: '-' | '+'): string {
  return hunk
    .replace(/\n$/, '')
    .split('\n')
    .filter((line) => line === '' || line[0] === ' ' || line[0] === sign)
    .map((line) => line.slice(1))
    .join('\n');
}

import { isObject } from '../base/json.js';
import type { FileChange } from './change.js';
import { readPatch } from './patch.js';

// The tools of Claude Code, pi, Gemini CLI, OpenCode and Codex, in lower case.
const EDIT_TOOL = /^(?:edit|multiedit|replace)$/;
const WRITE_TOOL = /^(?:write|write_file)$/;
const SCRIPT_TOOL = /patch|shell|bash|exec/;

const HEREDOC = /\bcat\s*(>>?)\s*["']?([^\s"'<]+)["']?\s*<<\s*["']?(\w+)["']?\n(.*?\n)\3$/gms;

/** The first of these fields that holds a string. */
function stringField(fields: unknown, ...keys: string[]): string | undefined {
  return isObject(fields) ? keys.map((key) => fields[key]).find((value) => typeof value === 'string') : undefined;
}

export const pathOf = (input: unknown): string | undefined => stringField(input, 'file_path', 'filePath', 'path');

export const oldTextOf = (edit: unknown): string | undefined => stringField(edit, 'old_string', 'oldString', 'oldText');

/** What a call does to files, in order, as far as its arguments say. */
export function changesOf(tool: string, input: unknown): FileChange[] {
  const name = tool.toLowerCase();
  if (SCRIPT_TOOL.test(name)) return scriptsIn(input).flatMap((script) => [...readPatch(script), ...heredocs(script)]);
  const path = pathOf(input);
  if (path === undefined || !isObject(input)) return [];
  if (WRITE_TOOL.test(name)) return [{ type: 'write', path, text: stringField(input, 'content') ?? '' }];
  if (!EDIT_TOOL.test(name)) return [];
  return (Array.isArray(input.edits) ? input.edits : [input]).filter(isObject).map((edit): FileChange => {
    const old = oldTextOf(edit);
    const text = stringField(edit, 'new_string', 'newString', 'newText') ?? '';
    const all =
      Boolean(edit.replace_all ?? edit.replaceAll ?? edit.allow_multiple) || Number(edit.expected_replacements) > 1;
    // An edit of no text makes a new file.
    return old ? { type: 'edit', path, old, text, all } : { type: 'write', path, text };
  });
}

/** Codex gives a patch bare, as a field, or as a word of a shell command. */
function scriptsIn(input: unknown): string[] {
  return (isObject(input) ? Object.values(input) : [input]).flat().filter((value) => typeof value === 'string');
}

function heredocs(script: string): FileChange[] {
  return [...script.matchAll(HEREDOC)].map(([, arrow, path = '', , text = '']) => ({
    type: arrow === '>' ? 'write' : 'insert',
    path,
    text,
  }));
}

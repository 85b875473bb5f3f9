import { expect, test } from 'vitest';
import { changesOf } from '../../src/calls/edits.js';
import { passagesOf, recordCall } from '../../src/calls/files.js';

const PATCH = '*** Begin Patch\n*** Update File: a.ts\n@@ class A\n keep\n-old\n+new\n*** End Patch';
const EDIT = { type: 'edit', path: 'a.ts', old: 'keep\nold', text: 'keep\nnew' };

test.each([
  ['Claude Code', 'Edit', { file_path: 'a.ts', old_string: EDIT.old, new_string: EDIT.text }],
  ['Claude Code', 'MultiEdit', { file_path: 'a.ts', edits: [{ old_string: EDIT.old, new_string: EDIT.text }] }],
  ['pi', 'edit', { path: 'a.ts', oldText: EDIT.old, newText: EDIT.text }],
  ['pi', 'edit', { path: 'a.ts', edits: [{ oldText: EDIT.old, newText: EDIT.text }] }],
  ['Gemini CLI', 'replace', { file_path: 'a.ts', old_string: EDIT.old, new_string: EDIT.text }],
  ['OpenCode', 'edit', { filePath: 'a.ts', oldString: EDIT.old, newString: EDIT.text }],
  ['OpenCode', 'apply_patch', { patchText: PATCH }],
  ['Codex', 'apply_patch', PATCH],
  ['Codex', 'shell', { command: ['apply_patch', PATCH] }],
  ['Codex', 'exec_command', { cmd: `apply_patch <<'EOF'\n${PATCH}\nEOF` }],
])('an edit by %s with %s is read', (_agent, tool, input) => {
  expect(changesOf(tool, input)).toMatchObject([EDIT]);
});

test('a patch can add a file, and change another in several hunks', () => {
  const patch =
    '*** Begin Patch\n*** Add File: b.ts\n+one\n+two\n*** Update File: a.ts\n@@\n-a\n\n+b\n@@\n+c\n*** End of File\n*** End Patch';
  expect(changesOf('apply_patch', patch)).toEqual([
    { type: 'write', path: 'b.ts', text: 'one\ntwo\n' },
    { type: 'edit', path: 'a.ts', old: 'a\n', text: '\nb' },
    { type: 'insert', path: 'a.ts', text: 'c' },
  ]);
});

/** Whether a.ts holds a text after these calls. */
function after(...calls) {
  const files = new Map();
  for (const [tool, input, output = ''] of calls) recordCall(files, { role: 'toolCall', tool, input }, output);
  return (text) => passagesOf(files, 'a.ts').some((passage) => passage.includes(text));
}

test.each([
  [
    'Read',
    { file_path: '/app/a.ts' },
    '     1→if (a) {\n     2→\tgo();\n\n<system-reminder>\nMind.\n</system-reminder>',
  ],
  ['Read', { file_path: '/app/a.ts' }, '1\tif (a) {\n2\t\tgo();'],
  ['read', { filePath: '/app/a.ts' }, '<file>\n00001| if (a) {\n00002| \tgo();\n</file>'],
  ['read', { filePath: '/app/a.ts' }, '<content>\n1: if (a) {\n2: \tgo();\n</content>'],
  ['read_file', { file_path: './a.ts' }, 'if (a) {\n\tgo();'],
  ['shell', { command: ['bash', '-lc', "sed -n '1,9p' a.ts"], workdir: '/app' }, 'if (a) {\n\tgo();'],
  ['bash', { command: 'grep -rn -A1 "if (a)" /app' }, '/app/a.ts:7:if (a) {\n/app/a.ts-8-\tgo();'],
  ['bash', { command: "cat > /app/a.ts <<'EOF'\nif (a) {\n\tgo();\nEOF" }, ''],
])('%s with %j shows the lines of a file, without their numbers', (...call) => {
  const holds = after(call);
  expect([holds('if (a) {\n\tgo();'), holds('if (a) {\n go();')]).toEqual([true, false]);
});

test('lines that a search found apart do not stand together', () => {
  const holds = after(['bash', { command: 'grep -n o a.ts' }, '1:one\n9:two']);
  expect([holds('one'), holds('two'), holds('one\ntwo')]).toEqual([true, true, false]);
});

test('an edit changes its first match, or all, and a $ in its new text is text', () => {
  const write = ['write', { path: 'a.ts', content: 'x x' }];
  const edit = (more) => ['Edit', { file_path: 'a.ts', old_string: 'x', new_string: '$&y', ...more }];
  expect([after(write, edit())('$&y x'), after(write, edit({ replace_all: true }))('$&y $&y')]).toEqual([true, true]);
});

test('a whole read replaces what was known, and a partial or cut one adds to it', () => {
  const holdsOld = (input, output) =>
    after(['write', { path: 'a.ts', content: 'old' }], ['read', input, output])('old');
  expect(holdsOld({ path: 'a.ts' }, 'new\nlines')).toBe(false);
  expect(holdsOld({ path: 'a.ts', offset: 40 }, 'new\nlines')).toBe(true);
  expect(holdsOld({ path: 'a.ts' }, 'new\nlines\n[9 more lines in file]')).toBe(true);
});

test('an edit that runs past the end of a passage takes its lines out of it', () => {
  const [kept, gone] = ['const first = compute(1);', 'const second = compute(2);'];
  const holds = after(
    ['read', { path: 'a.ts', limit: 2 }, `${kept}\n${gone}`],
    ['edit', { path: 'a.ts', oldText: `${gone}\nunseen();`, newText: 'fresh();' }],
  );
  expect([kept, gone, 'fresh();'].map(holds)).toEqual([true, false, true]);
});

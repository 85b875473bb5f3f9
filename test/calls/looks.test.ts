import { expect, test } from 'vitest';
import { onlyLooks, pathsLookedAt } from '../../src/calls/looks.js';

test.each([
  ['Read', { file_path: '/app/a.ts', limit: 40 }, ['/app/a.ts']],
  ['Grep', { pattern: 'x', path: 'src' }, ['src']],
  ['Glob', { pattern: '**/*.ts' }, []],
  ['shell', { command: ['zsh', '-lc', 'cat a.js'], workdir: '/app' }, ['/app/a.js']],
  ['shell', { command: ['rg', '-n', 'a|b > c', 'src'] }, ['src']],
  ['exec_command', { cmd: 'nl -ba a.rs | sed -n 1,80p' }, ['a.rs']],
  ['shell_command', { command: 'ls docs' }, ['docs']],
  [
    'exec',
    String.raw`text(await tools.exec_command({cmd:"rg \"a b\" src\ncat a.rs",yield_time_ms:9}))`,
    ['src', 'a.rs'],
  ],
  [
    'exec',
    `await Promise.all([tools.exec_command({"tty": false, "cmd": 'ls a'}), tools.shell_command({command: \`ls tools/b\`})])`,
    ['a', 'tools/b'],
  ],
  ['list_dir', { dir_path: '/app' }, ['/app']],
  ['read', { path: 'a.ts' }, ['a.ts']],
  ['find', { pattern: '*.ts', path: 'src' }, ['src']],
  ['read_file', { absolute_path: '/app/a.py' }, ['/app/a.py']],
  ['read_many_files', { include: ['a.py', 'b.py'] }, ['a.py', 'b.py']],
  ['grep_search', { pattern: 'x', include: '*.py', dir_path: 'lib' }, ['lib']],
  ['run_shell_command', { command: 'head -n 5 a.py', dir_path: 'lib' }, ['lib/a.py']],
  ['read', { filePath: '/app/a.go' }, ['/app/a.go']],
])('%s with %j looks at %j', (tool, args, paths) => {
  expect(onlyLooks(tool, args)).toBe(true);
  expect(pathsLookedAt(tool, args)).toEqual(paths);
});

test.each([
  ['Edit', { file_path: 'a.ts' }],
  ['write_file', { file_path: 'a.ts' }],
  ['apply_patch', '*** Begin Patch'],
  ['shell', { command: ['bash', '-lc', 'npm test'] }],
  ['mcp__db__query', { command: 'ls' }],
  ['Bash', {}],
  ['exec', 'await tools.exec_command({cmd: "ls"}); await tools.apply_patch(patch)'],
  ['exec', 'await tools.exec_command({cmd: "ls " + more})'],
  ['exec', 'await tools.exec_command({cmd: "npm test"})'],
  ['exec', 'text(1 + 1)'],
])('%s with %j does more than look', (tool, args) => {
  expect(onlyLooks(tool, args)).toBe(false);
  expect(pathsLookedAt(tool, args)).toBeUndefined();
});

test.each([
  [`sed -n '1,40p' a.ts; echo "==> b"; cat b.ts`, ['a.ts', 'b.ts']],
  ['cd src && grep -rn -A 3 "a > b; rm" lib 2>/dev/null | head -20', ['src/lib']],
  ['grep -e one -e two a.ts 2>&1', ['a.ts']],
  ['cat a.ts\ntail -n 5 /var/b.log # rm', ['a.ts', '/var/b.log']],
  [`awk -F : '$1 > 2' a.csv | cut -d , -f 1 | sort | uniq -c | wc -l`, ['a.csv']],
  ['rg --glob "*.ts" needle src', ['src']],
  ['rg --files src', ['src']],
  ['find src test -name "*.ts" -exec grep -l x {} +', ['src', 'test']],
  ['rg -l needle src | xargs -I {} -P4 head -n 9 {}', ['src']],
  ['git --no-pager diff main..HEAD -- src/a.ts && git status --short', ['src/a.ts']],
  ['git -C . show HEAD~1:a.ts', ['a.ts']],
  ['LC_ALL=C /bin/cat "my notes.md"', ['my notes.md']],
])('the command %j looks at %j', (command, paths) => {
  expect(pathsLookedAt('Bash', { command })).toEqual(paths);
});

test.each([
  'sed -i s/a/b/ a.ts',
  'sed -Ei.bak s/a/b/ a.ts',
  'cat a.ts > b.ts',
  'echo done >> notes.md',
  `cat > a.ts <<'END'\nls\nEND`,
  '(ls; cat a) &> out',
  'cat a.ts | tee b.ts',
  'ls && npm test',
  'ls\nrm a.ts',
  'echo $(rm a.ts)',
  'sort -o a a',
  'find . -name "*.tmp" -delete',
  'find . -exec rm {} +',
  'ls | xargs -n 1 rm',
  'ls | xargs sed -i s/a/b/',
  `ls | xargs -I{} sh -c 'cat {} > all'`,
  'git checkout -b log',
  'cat "a.ts',
  '',
])('the command %j does more than look', (command) => {
  expect(onlyLooks('Bash', { command })).toBe(false);
});

/** Pieces of files, command output and dialogue. Each `<slot>` is filled from slots.ts. */

export const TYPESCRIPT = [
  'export function <fn>(<noun>: <type>): boolean {\n  if (!<noun>.<adj>) {\n    return false;\n  }\n  return <name>.has(<noun>.id);\n}\n',
  'export async function <fn>(id: string, options: <type>) {\n  const <noun> = await <fn>(id, options.<noun>);\n  if (<noun> === undefined) {\n    throw new Error("Could not <verb> the <adj> <noun>");\n  }\n  return { ...<noun>, <adj>: true };\n}\n',
  'interface <type> {\n  id: string;\n  /** Left out when the <noun> is <adj>. */\n  <name>?: number;\n  <noun>: string[];\n}\n',
  '// The <noun> may be <adj> here, so <verb> it before the <noun> is read.\nconst <name> = <noun>.filter((item) => item.<noun> !== null);\n',
  'for (const <noun> of <name>) {\n  if (<noun>.size > <constant>) continue;\n  await this.<fn>(<noun>, { limit: <nn> });\n}\n',
  'try {\n  await <fn>(<noun>, <name>);\n} catch (error) {\n  logger.warn("Failed to <verb> the <noun>", { error, attempt });\n  throw error;\n}\n',
  '/**\n * Returns the <adj> <noun> of a <noun>, or nothing when it has none.\n * Callers have to <verb> the result themselves.\n */\nexport const <fn> = (<noun>: <type>) => <noun>.<name>;\n',
  'it("can <verb> a <noun> whose <noun> is <adj>", async () => {\n  const result = await <fn>({ <noun>: <n>, <adj>: true });\n  expect(result.<noun>).toHaveLength(<n>);\n});\n',
  'switch (<noun>.kind) {\n  case "<adj>":\n    return <fn>(<noun>, this.<name>);\n  default:\n    return undefined;\n}\n',
  'import { <fn>, type <type> } from "./<noun>.js";\n',
  'const <noun> = new <type>({\n  <noun>: options.<noun> ?? <nn>,\n  <verb>: (value) => <fn>(value, <name>),\n});\n',
];

export const PYTHON = [
  'def <snake>(<noun>, limit=<nn>):\n    """Return every <adj> <noun> of the given <noun>."""\n    if not <noun>:\n        return []\n    return [row for row in <snake>(<noun>) if row.<adj>]\n',
  'class <type>:\n    def __init__(self, <noun>, <noun>=None):\n        self.<noun> = <snake>(<noun>)\n        self.<adj> = False\n',
  'with open(args.<noun>) as handle:\n    for line in handle:\n        # Skip a <noun> that is still <adj>.\n        <noun> = <snake>(line.strip())\n',
  'if len(<noun>) > <nn>:\n    raise ValueError("too many <adj> rows in one <noun>")\n',
];

export const JSON_FIELDS = [
  '  "<noun>": {\n    "id": <nn>,\n    "status": "<adj>",\n    "description": "Used to <verb> the <adj> <noun>"\n  },',
  '  "<name>": ["<noun>", "<noun>", "<noun>"],',
  '  "<snake>": {\n    "enabled": true,\n    "limit": <nn>\n  },',
  '  "<noun>": { "version": "<version>", "optional": false },',
  '  "<noun>": [\n    { "kind": "<adj>", "count": <n>, "label": "<adj> <noun>" }\n  ],',
];

export const SERVICE_LOG = [
  '<time> INFO  [<folder>] finished <noun> <verb> in <nn>ms',
  '<time> DEBUG [<folder>] <noun> is <adj>, skipping',
  '<time> INFO  [<folder>] waiting for <n> <adj> jobs to finish before the next <noun>',
  '<time> WARN  [<folder>] could not <verb> the <noun>, trying again (attempt <n>)',
  '<time> INFO  [<folder>] GET /<noun>/<nn>?page=<n> 200 <nn>.<n>ms <nn>kB',
  '<time> ERROR [<folder>] request to <url> timed out',
];

export const TEST_OUTPUT = [
  ' PASS  <spec> (<n> tests)',
  '  <fn>\n    ok  returns the <adj> <noun> (<n> ms)\n    ok  ignores a <noun> without a <noun>\n',
  '    ok  can <verb> a <noun> that is already <adj>',
  '    ok  keeps the <noun> when the <noun> is <adj>\n',
];

export const TEST_FAILURE = [
  ' FAIL  <spec>\n  <fn> > rejects the <adj> <noun>\n\n  AssertionError: expected <n> to equal <nn>\n    at <fn> (<path>:<nn>:<n>)\n',
  "<path>(<nn>,<n>): error TS2339: Property '<name>' does not exist on type '<type>'.\n",
  ...TEST_OUTPUT,
];

export const DIFF = [
  '@@ -<nn>,<n> +<nn>,<n> @@ function <fn>(\n   const <noun> = await <fn>(id);\n-  if (<noun>.<adj>) {\n+  if (<noun>.<adj> && !<name>) {\n     return null;\n   }\n',
  '-  return <fn>(<noun>);\n+  // A <noun> can be <adj> by now, so look at it again.\n+  return <fn>(<noun>, <name>);\n }\n',
  '+  if (<name>.length === 0) {\n+    return [];\n+  }\n+',
];

export const SEARCH_HITS = [
  '<path>:<nn>:  const <noun> = <fn>(options);',
  '<path>\n  <nn>: export function <fn>(<noun>: <type>) {\n  <nn>:   return <fn>(<name>);\n',
  '<spec>\n  <nn>:   expect(<fn>(<noun>)).toBe(true);\n',
];

export const COMMITS = [
  '<hash> Fix the <noun> when its <noun> is <adj>\n <path> | <n> ++--\n',
  '<hash> Stop trying to <verb> a <noun> twice\n <path> | <nn> +++++---\n <spec> | <n> ++\n',
];

export const COVERAGE = [
  ' <noun>.ts | <nn>/<nn> | <n>.<n>% | <n>.<n>% | <nn>-<nn>,<nn>,<nn>-<nn>',
  ' <folder>/ | <nn>/<nn> | <n>.<n>% | 100% | <nn>,<nn>-<nn>',
];

export const FILE_LIST = ['<path>', '<path>', '<spec>', '<script>'];

export const MARKDOWN = [
  '## How to <verb> a <noun>\n\nEvery <noun> belongs to one <noun>. When that is <adj>, the server will <verb> it first and then answer with the <adj> <noun>.\n',
  '- `<fn>` takes a <noun> and returns its <adj> <noun>\n- A <adj> <noun> is left as it is\n',
  'Since version <version> you no longer have to <verb> the <noun> by hand.\nSee <url> for the details.\n',
  '| Option | Default | Meaning |\n| --- | --- | --- |\n| `<name>` | <nn> | How many to <verb> at once |\n',
];

export const PROSE = {
  user: [
    'The <noun> page shows the <adj> <noun> again after a reload.',
    'Can you find out why we <verb> the <noun> twice?',
    'It worked before we moved to version <version>, I think.',
    'Please keep the public interface of `<fn>` as it is.',
    'Have a look at <path> first.',
    'Next I want to <verb> every <adj> <noun> in one go, without blocking the <noun>.',
    'That is better, but a <noun> with no <noun> still fails for me.',
    'Add a test for the <adj> case as well.',
    'No need to touch the <folder> code for now.',
    'Support says that about <nn> people ran into this since Monday.',
  ],
  assistant: [
    'I will check where the <noun> is built.',
    '`<fn>` returns early when the <noun> is <adj>, so the <noun> never gets updated.',
    'The change belongs in <path>, next to the code that has to <verb> the <noun>.',
    'Now the tests.',
    'There are <n> callers, and only one of them passes a <noun>.',
    'That explains the failure: `<name>` is read before it is set.',
    'I kept the old behaviour for a <noun> that is <adj>.',
    'Two things are left:\n\n- <verb> the <adj> <noun>\n- cover `<fn>` with a test\n',
    'Let me see how the <folder> code handles this.',
  ],
  thinking: [
    'If the <noun> is <adj> at this point, `<fn>` would have thrown already.',
    'Maybe the order matters here.',
    'I should read the caller before changing anything.',
    'The simplest fix is to <verb> the <noun> once and pass it down.',
    'Wait, that would break the <adj> <noun> case.',
  ],
} as const;

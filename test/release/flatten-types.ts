import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './observe.js';

// Where the release declares what its index exports, and all that those refer to.
const FILES = `core/arm core/client core/events core/grade core/protocol core/random core/records core/summary core/task
  core/transcript config/options cost/image-tokens library/factsheet library/measure library/render library/report
  library/write-reports run/execute scoring/grade transcripts/load transcripts/parse transcripts/scope`.split(/\s+/);

function typeOf(node): string {
  const branches = node.anyOf ?? node.oneOf;
  if (branches) return branches.map(typeOf).join(' | ');
  if (node.enum || 'const' in node) return (node.enum ?? [node.const]).map((value) => `'${value}'`).join(' | ');
  if (node.type === 'array') return `(${typeOf(node.items)})[]`;
  if (node.type !== 'object') return node.type === 'integer' ? 'number' : node.type;
  if (!node.properties) return `Record<string, ${typeOf(node.additionalProperties)}>`;
  const fields = Object.entries(node.properties).map(
    ([key, child]) => `${key}${node.required?.includes(key) ? '' : '?'}: ${typeOf(child)};`,
  );
  return `{\n${fields.join('\n').replace(/^/gm, '    ')}\n}`;
}

/** The release's public types as one file with no imports. Those that it infers from zod come from its JSON schema. */
export function flattenTypes(release: string): string {
  const read = (file: string) => readFileSync(join(release, 'dist', `${file}.d.ts`), 'utf8');
  const declarations = [
    ...FILES.flatMap((file) =>
      read(file)
        .replace(/[ \t]*\/\*\*[\s\S]*?\*\/\n?/g, '')
        .split(/^(?=export |import |type )/m),
    ),
    `export type ProtocolFields = ${typeOf(readJson(release, 'protocol.schema.json'))};\n`,
  ].map((text) => ({ text, name: /^export (?:declare )?(?:interface|type|const|function) (\w+)/.exec(text)?.[1] }));
  const wanted = new Set(
    read('index')
      .replace(/from .*/g, '')
      .match(/\w+/g),
  );
  for (const name of wanted) {
    for (const { text } of declarations.filter((one) => one.name === name)) {
      for (const word of text.match(/\b[A-Z]\w+/g) ?? []) wanted.add(word);
    }
  }
  return declarations.flatMap(({ name, text }) => (wanted.has(name) ? [text] : [])).join('');
}

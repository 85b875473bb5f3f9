import { createRequire } from 'node:module';
import { errorMessage, InputError } from './errors.js';
import { readUserText } from './files.js';
import { cleanText } from './text.js';

/** A file that a person wrote: a protocol, a corpus or a list of questions. */
export interface DataFile {
  text: string;
  /** How errors name it: "The corpus ./corpus.yaml". */
  title: string;
}

const MAX_MEGABYTES = 2;

export function readDataFile(path: string, what: string, clean = cleanText): DataFile {
  const text = clean(readUserText(path, what, MAX_MEGABYTES))
    // Some DOS tools end a file with Ctrl-Z.
    .replaceAll('\x1a', '')
    // Text pasted from a chat or a web page may come in a code fence, or with no-break spaces.
    .replace(/^\s*```\w*(\n.*\n)```\s*$/s, '$1')
    .replaceAll('\u00a0', ' ');
  return { text, title: `The ${what} ${path}` };
}

/** YAML, JSON or JSON Lines. With `written`, every scalar but null stays a string, so `012345` and `12e34` survive. */
export function parseData(
  { text: written, title }: DataFile,
  scalars: 'written' | 'typed' = 'written',
  mapString = (text: string): string => text,
): unknown {
  const isJson = /^\s*(?:[[{]|\/\/)/.test(written);
  const text = isJson ? written.replace(/^[ \t]*\/\/.*/gm, '') : written;
  const lines = text.trim().split(/\n+/);
  const isJsonLines = lines.length > 1 && lines.every((each) => /^\{.*\}\s*$/.test(each));
  try {
    // Most commands read no such file, and the parser is slow to load.
    const { parseDocument, visit }: typeof import('yaml') = createRequire(import.meta.url)('yaml');
    const document = parseDocument(isJsonLines ? `[${lines.join(',\n')}]` : text, { merge: true, logLevel: 'error' });
    const [problem] = [...document.errors, ...document.warnings];
    if (problem?.code === 'MULTIPLE_DOCS') throw new Error('it holds several documents; keep one');
    if (problem !== undefined) throw problem;
    visit(document, {
      Scalar(_key, node): void {
        if (scalars === 'written' && ['number', 'boolean'].includes(typeof node.value)) node.value = node.source;
        if (typeof node.value === 'string') node.value = mapString(node.value);
      },
    });
    return document.toJS();
  } catch (error) {
    const cause = errorMessage(error).replace(/:?\n.*/s, '');
    throw new InputError(
      `${title} is not valid YAML or JSON: ${cause}. Indent with spaces, and quote text with punctuation.`,
    );
  }
}

/** Claude Code's `12→` and `12<tab>`, which `cat -n` and `nl` print too, and OpenCode's `00012| ` and `12: `. */
const READ_NUMBER = /^(?<path>) *(?<number>\d+)(?:→|\t|[|:] |[|:]?$)/;
/** `grep -n`: a hit as `12:` or `path:12:`, and its context with hyphens. */
const SEARCH_NUMBER = /^(?:(?<path>[^\s:]+?\.\w+)[:-]|) *(?<number>\d+)(?:[:→\t-]|$)/;

/** Lines of a file that stand together in it. */
export interface Passage {
  /** Where the output names it. */
  path?: string;
  text: string;
}

/** The runs of consecutive numbered lines in a tool's output, without their numbers. */
export function numberedPassages(output: string, from: 'read' | 'search'): Passage[] {
  const passages: Passage[] = [];
  let nextPlace = '';
  for (const line of output.split('\n')) {
    const match = (from === 'read' ? READ_NUMBER : SEARCH_NUMBER).exec(line);
    if (match?.groups === undefined) continue;
    const { path = '', number } = match.groups;
    const text = `${line.slice(match[0].length)}\n`;
    const last = passages.at(-1);
    if (last && nextPlace === `${path}:${Number(number)}`) last.text += text;
    else passages.push({ path: path || undefined, text });
    nextPlace = `${path}:${Number(number) + 1}`;
  }
  return passages;
}

/** What an output shows of files. It is taken as it is, unless a good part of it is numbered lines. */
export function passagesIn(output: string, from: 'read' | 'search'): Passage[] {
  const numbered = numberedPassages(output, from);
  const plain = { text: `${output}\n` };
  if (numbered.length === 0) return [plain];
  const countLines = (text: string): number => text.trimEnd().split('\n').length;
  // Agents add a few lines of notices to a file, and a command can print more than a search.
  const share = countLines(numbered.map(({ text }) => text).join('')) / countLines(output);
  if (from === 'search') return share > 0.9 ? numbered : [plain, ...numbered];
  return share > 0.3 ? numbered : [plain];
}

/** A word of an arm's name, as the table of page options or of compactors lists it. */
export interface WordRule {
  name: string;
  /** For a word that takes a value after a hyphen, as in `prune-0.5`. */
  value?: { pattern: RegExp; example: string };
}

/** The word as one of the rules reads it. */
export function parseWord(word: string, rules: readonly WordRule[]): { name: string; value?: string } | undefined {
  for (const rule of rules) {
    const { name } = rule;
    const value = word.slice(name.length + 1);
    if (rule.value === undefined && word === name) return { name };
    if (word.startsWith(`${name}-`) && rule.value?.pattern.test(value)) return { name, value };
  }
  return undefined;
}

export function exampleWords(rules: readonly WordRule[]): string[] {
  return rules.map(({ name, value }) => (value ? `${name}-${value.example}` : name));
}

import { distance } from 'fastest-levenshtein';

/** Characters that Tesseract takes for each other, each with the one that stands for them. No two digits share one. */
const LOOK_ALIKES: Record<string, string> = {
  '0': 'o',
  '@': 'o',
  '1': 'l',
  i: 'l',
  '|': 'l',
  '5': 's',
  '?': '7',
  w: 'm',
};

// Each word may have a third of its letters wrong, but not every word at once.
const WORD_ERROR_SHARE = 1 / 3;
const CUE_ERROR_SHARE = 0.15;

/** Text of the same length, in one case and with look-alikes made the same. */
export function foldLookAlikes(text: string): string {
  return text.replace(/[!-~]/g, (character) => LOOK_ALIKES[character.toLowerCase()] ?? character.toLowerCase());
}

/** The offset after the cue in text that was not read from pixels. Only spacing may differ. */
export function afterExactCue(text: string, cue: string): number | undefined {
  const words = cue.trim().split(/\s+/);
  const body = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s+');
  // A cue cut out of a log may start or end inside a word, but one that stands as whole words comes first.
  const match = new RegExp(`(?<!\\w)${body}(?!\\w)`).exec(text) ?? new RegExp(body).exec(text);
  return match === null ? undefined : match.index + match[0].length;
}

/**
 * Finds cues in misread text. Each word of a cue has to match by itself: a sentence about another subject is only a few
 * edits away as a whole, but they all fall in one word.
 */
export function fuzzyCueFinder(text: string): (cue: string) => number | undefined {
  const ends = Array.from(text.matchAll(/\S/g), ({ index }) => index + 1);
  const letters = foldLookAlikes(text.replace(/\s/g, ''));
  return (cue) => {
    const words = cue.match(/[^\p{L}\p{N}\s]*(?:\p{L}+|\p{N}+)(?:[^\p{L}\p{N}\s]+(?!\S))?|\S+/gu) ?? [];
    const budget = Math.floor(CUE_ERROR_SHARE * words.join('').length);
    let errorsByEnd = new Map(ends.map((_, start) => [start, 0]));
    for (const word of words) errorsByEnd = extendMatches(errorsByEnd, letters, word, budget);
    const matches = [...errorsByEnd].map(([end, errors]) => {
      const offset = ends[end - 1] ?? 0;
      return { offset, rank: errors + (/\s/.test(text.charAt(offset)) ? 0 : 0.5) };
    });
    return matches.sort((a, b) => a.rank - b.rank || b.offset - a.offset)[0]?.offset;
  };
}

/** The matches so far, each carried on through one more word. */
function extendMatches(
  matches: Map<number, number>,
  letters: string,
  word: string,
  budget: number,
): Map<number, number> {
  const wanted = foldLookAlikes(word);
  // A digit is often all that tells two subjects apart.
  const allowed = /^\W*\d+\W*$/.test(word)
    ? 0
    : Math.max(Math.min(1, word.length - 1), Math.floor(WORD_ERROR_SHARE * word.length));
  const longer = new Map<number, number>();
  for (const [start, before] of matches) {
    const last = Math.min(start + wanted.length + allowed, letters.length);
    for (let end = start + wanted.length - allowed; end <= last; end++) {
      const errors = distance(wanted, letters.slice(start, end));
      const total = before + errors;
      if (errors <= allowed && total <= budget && total < (longer.get(end) ?? Infinity)) longer.set(end, total);
    }
  }
  return longer;
}

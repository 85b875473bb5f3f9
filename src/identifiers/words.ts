import { wordList } from '../base/text.js';

/**
 * Each letter, and the letters that commonly follow it. These 270 of the 676 pairs make up 97% of those in the words of
 * software manuals, so a random run of letters soon shows one that is not here.
 */
const COMMON_PAIRS = new Set(
  wordList(`a:bcdgiklmnprstuvwy b:aeilorsu c:acehiklorstuy d:adeilorsu e:abcdefgilmnopqrstvwxy f:aefilortuy
    g:aeghilnorsu h:aeiortu i:abcdefglmnoprstvxz j:es k:eis l:adeilostuy m:abeimopsu n:acdefgiklnopstuvy
    o:abcdfgiklmnoprstuvw p:aehiloprstu q:u r:acdefgiklmnorstuvy s:acefhiklmopstuy t:acehiloprstuy u:abcdegilmnprst
    v:aeio w:aehinors x:ceipt y:inps z:aei`).flatMap((row) => [...row.slice(2)].map((next) => row.charAt(0) + next)),
);

/** The runs of letters in a name or a value, in lower case: `dbPassword_PROD2` has `db`, `password` and `prod`. */
export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

function isPlausibleWord(word: string): boolean {
  let rare = 0;
  for (let at = 1; at < word.length; at++) if (!COMMON_PAIRS.has(word.slice(at - 1, at + 1))) rare++;
  return word.length >= 3 && rare <= Math.min((word.length - 1) / 5, 2);
}

/** Whether a text is mostly words, as names, paths and code are and generated secrets are not. */
export function isWordy(text: string): boolean {
  if (/^[\da-f]{12,}$/i.test(text)) return false;
  const inWords = wordsOf(text).filter(isPlausibleWord).join('').length;
  // Random letters of both cases fall into many short runs, some of which read as words.
  const share = /^[A-Za-z]{12,}$/.test(text) ? 0.8 : 0.6;
  return inWords >= share * text.replace(/[\s./_:()[\]'"-]/g, '').length;
}

/** What each pair of neighbours says for chance. Names keep to lower case and common pairs, and rarely mix in digits. */
const EVIDENCE = { commonPair: -0.8, rarePair: 2, toCapital: 1, toOrFromDigit: 2, pastWordLength: 0.5 };
const WORD_LENGTH = 12;

/** The evidence that chance made a run of letters and digits, and no person: roughly the log of the odds. */
export function randomness(run: string): number {
  const lowerCase = run.toLowerCase();
  const hasLowerCase = /[a-z]/.test(run);
  const isOneWord = /^(?:[a-z]+|[A-Z]+)$/.test(run);
  let total = isOneWord ? EVIDENCE.pastWordLength * Math.max(0, run.length - WORD_LENGTH) : 0;
  for (let at = 1; at < run.length; at++) {
    const letters = Number(run.charAt(at - 1) >= 'A') + Number(run.charAt(at) >= 'A');
    if (letters === 1) total += EVIDENCE.toOrFromDigit;
    if (letters < 2) continue;
    total += COMMON_PAIRS.has(lowerCase.slice(at - 1, at + 1)) ? EVIDENCE.commonPair : EVIDENCE.rarePair;
    if (hasLowerCase && run.charAt(at) <= 'Z') total += EVIDENCE.toCapital;
  }
  return total;
}

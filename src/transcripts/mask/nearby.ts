import type { Span } from '../../identifiers/spans.js';
import { wordsOf } from '../../identifiers/words.js';
import { mentionsSecret } from './harmless.js';
import { endOf, lineBefore, matchAt, type Rule } from './rule.js';

/** Talk of logging in, or a command's flag for a user. */
const CUE =
  /pass(?:word|wd|phrase)|mot de passe|\b(?:pwd|creds|credentials|secret|admin|log ?in|(?:api|wi-?fi) key|sudo -S)\b| -u |\broot[:/]|\/u(?:ser)?:/gi;
/** The rest of the line and the next two, where a form or a prompt has its value. */
const REACH = /[^\n]{0,80}(?:\n[^\n]{0,40}){0,2}[^\s"'`]{0,24}/y;
/** A word that stands by itself, and so is no part of a path, a name or a call. */
const WORD =
  /(?<=^|[\s"'`(,*]|\/p:|\b(?:admin|root)[:/])[A-Za-z][A-Za-z\d!@#$%^&]{7,23}(?=$|[\s"'`),;*>]|\\[rn]|\.(?:\s|$))/g;
/** A word with a number or a sign after it, or with digits among its letters. */
const CHOSEN = /^[A-Za-z]{4,}(?:\d\d|\d\W|\W\d)|\d[A-Za-z]+\W?\d|[a-z][0134][a-z]+[!@#$%^&]/;
/** Commit ids, SMTP's two prompts in base64, and the names of standards, types and versions. */
const TERM =
  /^[\da-f]+$|^(?:VXNl|UGFz)|(?:int|float|base|utf|sha|md|rfc|iso|pkcs|argon|pbkdf|aes|cha|poly|secp|curve|prime|latin|python|node|windows|ubuntu|chrome|issue|line)#?\d/i;

function findNearby(match: RegExpExecArray): Span[] {
  const before = lineBefore(match.input, match.index, 60).replace(/^(?=.{60})\S*/, '');
  const stretch = before + match[0] + matchAt(REACH, match.input, endOf(match))?.[0];
  return [...stretch.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const start = match.index - before.length + index;
    const isChosen = CHOSEN.test(word) && !TERM.test(word) && !mentionsSecret(word) && wordsOf(word).length < 5;
    return isChosen ? { start, end: start + word.length } : [];
  });
}

/** No list of wordings or programs is complete. So near talk of a password, what looks like one is one. */
export const NEARBY: Rule = { pattern: CUE, find: findNearby };

import type { Span } from '../../identifiers/spans.js';
import { isExpression, isLocation, isOrdinary, isPlaceholder, LINKS, mentionsSecret } from './harmless.js';
import { after, passwordAt } from './judge.js';
import { endOf, lineBefore, matchAt, type Rule } from './rule.js';
import { valueAfter } from './value.js';

const CLAUSE = /(?:(?![,.;:)"'`*]+(?:\s|$|\\n)|\\n|"[,}]| [(–—-]).){1,200}/y;
const SUPPOSED = /\b(?:if|elif|when|whether|unless|an?|no|each) (?:the |\w+\.)?$/i;
const isWord = (word: string): boolean => /^\p{L}[\p{L}'’-]*[!?]?$/u.test(word);

/** The password or passphrase that starts where a match ends, as in "is sunflower" but not "is stored in the vault". */
function findStated(match: RegExpExecArray): Span[] {
  const [{ input, index }, start] = [match, endOf(match)];
  if (valueAfter(match).isQuoted) return passwordAt(match, 'setting');
  const clause = matchAt(CLAUSE, input, start)?.[0].trimEnd().split(' ') ?? [];
  const [first = ''] = clause;
  const isSupposed = SUPPOSED.test(lineBefore(input, index, 24)) || isOrdinary(match.groups?.user ?? '');
  const isOther = isPlaceholder(first) || isLocation(first) || (!isWord(first) && isExpression(first));
  if (isSupposed || isOther || LINKS.includes(first) || /^-|^\d+ (?:char|byte|bit)/.test(clause.join(' '))) return [];
  const isLink = (word: string, at: number): boolean =>
    LINKS.includes(word) || (word === 'and' && isOrdinary(clause[at + 1] ?? ''));
  const end = isWord(first) ? clause.findIndex(isLink) : 1;
  const words = end < 0 ? clause : clause.slice(0, end);
  const unusual = words.map((word, at) => !isOrdinary(word, at === words.length - 1));
  // "correct horse battery staple" starts like a remark. A long passphrase may hold any word.
  const isPhrase = unusual.filter(Boolean).length >= 3 && words.every(isWord);
  const { length } = (words.length > 1 && /phrase/i.test(match[0]) ? clause : words).join(' ');
  return (unusual[0] || isPhrase) && length >= 4 ? [{ start, end: start + length }] : [];
}

/** The second half of `admin / x`. A plain word counts only where the first half is plainly a user. */
function findPaired(match: RegExpExecArray): Span[] {
  const { cue = '', user = '', sign = '' } = match.groups ?? {};
  const { text } = valueAfter(match);
  if (isLocation(user + sign + text)) return [];
  const isUser = /^(?:admin|root|guest|test)|@/i.test(user) || (/ as$|^cred|^user/i.test(cue) && !isOrdinary(user));
  const isSure = isUser && /[/:]/.test(sign) && (!isOrdinary(text) || mentionsSecret(text));
  return passwordAt(match, isSure ? 'setting' : 'nearby');
}

const NOUN = String.raw`(?:pass ?(?:word|phrase|code)|passwd|\bpw|(?:my|db) pwd|(?:seed|recovery|secret) phrase|\bPIN(?: code)?(?=.{1,40} \d{4}))`;
const OWNER = String.raw`(?: (?:for|of|on|to|I|we|you|that|which|here|used)(?: [^\s,]{1,60}){0,4}?)?`;
const CHANGED = "(?: is| was|(?: has|['’]s) been)? (?:(?:re)?set|changed|updated|defaults) to";
const VERB = `(?:${CHANGED}|(?<=(?:my|our|the) .{0,24})['’]s| is| was| remains| (?:will|should)(?: now)? be)(?: now| still| just| also| [a-z]{2,12}(?:ab|al|nt|te|mp)ly)?(?: the word)?`;
const USER = String.raw`[\x60"']?(?<user>\w[\w.@+-]{1,63})[\x60"']?`;
const LOG_IN =
  '(?:log(?:ged)?[ -]?[io]n(?:to(?: \\S{1,40}){1,3}?)?|account|sign(?:ed)?[ -]?in|credentials|creds|user(?:name)?(?: ?/ ?| and )pass(?:word)?)';
const STATEMENTS = [
  String.raw`${NOUN}${OWNER}(?: \([^)\n]{1,40}\))?${VERB}(?::| [—–-])?\s{1,2}(?:\*\*)?`,
  String.raw`\b(?:(?:re)?set|changed?) (?:\w{1,20} ){0,3}${NOUN}${OWNER} to `,
  String.raw`\b(?:(?:my|our|wi-?fi|admin|root|default|temporary) ${NOUN}${OWNER}:|(?:with|use|using|try|and(?= the)) (?:the )?${NOUN}(?! [a-z]+[^su]s\b)) `,
  String.raw`\(${NOUN}:? (?=[a-z]+\))|${NOUN}: (?=[a-z]+ \()`,
  String.raw`${NOUN} for(?: [^\s,]{1,60}){1,4}?: (?=\S+(?:\n|$))`,
  String.raw`\b(?:user(?:name)?|login|as|e-?mail)(?: is|:)? ${USER},? (?:and )?(?:${NOUN}|pass):? `,
];
const PAIR = String.raw`\b(?<cue>${LOG_IN}${OWNER}(?: as| with| using| is:?| are:?|:)) ${USER}(?<sign> ?/ ?|:|, | and | with )`;

/** Passwords in what people write. */
export const SENTENCES: readonly Rule[] = [
  ...STATEMENTS.map((source) => ({ pattern: new RegExp(source, 'gi'), find: findStated })),
  { pattern: new RegExp(PAIR, 'gi'), find: findPaired },
  after(/(?:\badmin|\broot|@[\w.-]{1,64}\.[a-z]{2,8}) \/ /g, 'nearby'),
  after(/(?:Passwort ist|contraseña es|senha é|mot de passe est):? |(?:密码是|パスワードは) ?/g, 'nearby'),
  after(/ [ia]s (?:the|my|y?our) password(?<=[ "'`](?<secret>[^\s"'`]{6,64})["'`]? [ia]s \w+ \w+)/dg, 'nearby'),
];

import type { Span } from '../../identifiers/spans.js';
import { isWordy, wordsOf } from '../../identifiers/words.js';
import {
  CODE_ROOT,
  isExpression,
  isLocation,
  isOrdinary,
  isPlaceholder,
  mentionsSecret,
  PLAIN_WORDS,
  repeatsName,
} from './harmless.js';
import { isVariableName, type Kind } from './names.js';
import type { Rule } from './rule.js';
import { type Candidate, valueAfter } from './value.js';

/**
 * How a value is tied to its name.
 * - `setting`: in a syntax where a bare word is data, such as a shell, a URL or XML.
 * - `assigned`: with a sign that code and configuration files share, so a bare word may be a variable.
 * - `nearby`: it only follows the name, as in a sentence or a list of arguments.
 */
export type Tie = 'setting' | 'assigned' | 'nearby';

interface Naming {
  name: string;
  kind: Kind;
  tie: Tie;
}

/** Several words, a sentence in a script with no spaces, or a date, a version or a score. */
const NOT_GENERATED = /[\s\u0e00-\u0e7f\u3000-\uffef]|^\d+(?:[./:,-]\d+)+\D?$/;
const ID = /^(?:sha\d+-.*|[\dA-F-]+|[a-z]{2,8}_\w+|[\dA-Z]{26})$/;

export function looksGenerated(text: string, shortest: number): boolean {
  if (/^[A-Za-z_]+$/.test(text) && mentionsSecret(text)) return false;
  return text.length >= shortest && /\w/.test(text) && !isWordy(text) && !NOT_GENERATED.test(text);
}

/** People make passwords from a word and some digits or signs. */
function looksChosen(text: string): boolean {
  const isTerm = /int\d|base64|utf-?8|oauth2|sha-?\d|\d-bit/i.test(text);
  return /^\S*[A-Za-z]{3}\S*$/.test(text) && /\d|\w[!@#$%^]/.test(text) && !isTerm;
}

function isQuotedSecret(text: string, { name, kind, tie }: Naming): boolean {
  if (kind === 'password' && /^\S{6,}$|\d/.test(text)) return true;
  if (repeatsName(text, name)) return false;
  if (tie === 'setting') return true;
  // A label or a message, such as "Enter your password".
  const isSentence =
    /^\p{Lu}/u.test(text) && (/[.:?!]$/.test(text) || wordsOf(text).some((word) => PLAIN_WORDS.has(word)));
  if (/\s/.test(text)) return !isSentence && !mentionsSecret(text);
  // In code, "tls-secret" and "stripe_key" name a secret.
  return isVariableName(name) || !(/^[a-z_.-]+$/.test(text) && mentionsSecret(text));
}

/** In a syntax that code shares, so that a word may be a variable. */
function isAssignedSecret({ text, after }: Candidate, { name, kind }: Naming): boolean {
  if (text.length < 6 || /[\p{sc=Han}\p{sc=Hiragana}]{4}/u.test(text)) return false;
  const endsLine = /^\s*(?:#.*|\\*")?$/.test(after);
  const isMention = mentionsSecret(text);
  if (endsLine) {
    // A line of a configuration file. No variable has hyphens, and few are one long word or have capitalised parts.
    const isHyphenated = /^[a-z]+(?:-[a-z]+)+$/.test(text) && !repeatsName(text, name);
    const isWords = /^[a-z]+!?$|^[A-Z][a-z]+(?:[._/][A-Z][a-z]+)+$/.test(text) && !isMention;
    if (kind === 'password' ? isHyphenated || isWords : isHyphenated && wordsOf(name).length > 1) return true;
  }
  if (isExpression(text) || (isMention && /^[A-Za-z_]+\d$/.test(text) && !endsLine)) return false;
  return looksChosen(text) || /^\d+$/.test(text) || (text.length >= 8 && !isWordy(text) && !isMention);
}

/** The name leaves no doubt, so the value is a secret unless it is plainly something else. */
function isNamedSecret(value: Candidate, naming: Naming): boolean {
  const { text } = value;
  // Between backticks, a shell runs a command.
  if (isVariableName(naming.name) && value.after.startsWith('`') && /^[a-z]+ /.test(text)) return false;
  if (value.isQuoted) return isQuotedSecret(text, naming);
  const isFlagOrScore = /^--?[a-z]+(?:-[a-z]+)*$/.test(text) ? isWordy(text) : /^\d+\/\d+$|^[\d.]+%$/.test(text);
  if (isFlagOrScore) return false;
  if (naming.tie === 'assigned') return isAssignedSecret(value, naming);
  // `os.environ["X"]` and `read_key()` are code beyond doubt, where `Summer.Rain` might be a password.
  const isCode = (CODE_ROOT.test(text) || /^[a-z_][\w.]*[([]/.test(text)) && isWordy(text);
  return !isCode && !(repeatsName(text, naming.name) && text === text.toUpperCase());
}

/** The name leaves some doubt, so the value has to look like a secret too. */
function looksSecret({ text, isQuoted }: Candidate, { name, kind, tie }: Naming): boolean {
  const isMinified = (text.match(/[,;(=][a-z]{1,2}\b/g)?.length ?? 0) > 3;
  const isMarkdown = /^\([[`]|\]\(http/.test(text);
  if (!isQuoted && (isMinified || isMarkdown || isExpression(text))) return false;
  // Quotes set a plain word apart from the sentence or the code round it.
  const isQuotedWord = isQuoted && /^[A-Za-z][a-z]+$/.test(text) && !isOrdinary(text) && !mentionsSecret(text);
  if (kind === 'password') return looksGenerated(text, 8) || (text.length >= 6 && (isQuotedWord || looksChosen(text)));
  // Many services issue 32 hex digits, so `weather_key` is taken for a key, though a bare `key` is not.
  if (kind === 'hint' && /^[\da-f]{32}$/.test(text)) return wordsOf(name).length > 1;
  if (kind === 'hint') return /^(?=.*[A-Z])[\w+/=-]+$/.test(text) && looksGenerated(text, 16) && !ID.test(text);
  // A short commit id in a sentence.
  if (tie === 'nearby' && /^[\da-f]{12}$/.test(text)) return false;
  const mayBeChosen = tie === 'setting' || (tie === 'assigned' && /token/i.test(name));
  return looksGenerated(text, 12) || (mayBeChosen && looksChosen(text));
}

const SHORTEST: Readonly<Record<Kind, number>> = { password: 4, secret: 6, token: 12, hint: 16 };

/** Tells `DB_PASSWORD=hunter2` from text that only handles a password, such as `password: string` or `token = next()`. */
function isSecret(value: Candidate, naming: Naming): boolean {
  const { text, after } = value;
  const { kind, tie } = naming;
  // A shell expands nothing between single quotes.
  const isLiteral =
    tie === 'setting' && value.isQuoted && after.startsWith("'") && /^\$\w*[a-z]/.test(text) && !mentionsSecret(text);
  if (text.length < SHORTEST[kind] || (isPlaceholder(text) && !isLiteral) || isLocation(text)) return false;
  if (PLAIN_WORDS.has(text.toLowerCase().replace(/[.:?!)]+$/, ''))) return false;
  // The version of a package such as `jsonwebtoken`.
  if (kind !== 'password' && /^[\^~]?\d+\.\d+\.\d+(?:-[\w.]+)?$/.test(text)) return false;
  const isCertain = (kind === 'password' || kind === 'secret') && tie !== 'nearby';
  return isCertain ? isNamedSecret(value, naming) : looksSecret(value, naming);
}

export function ifSecret(value: Candidate, naming: Naming): Span[] {
  return isSecret(value, naming) ? [value.span()] : [];
}

export function passwordAt(match: RegExpExecArray, tie: Tie): Span[] {
  return ifSecret(valueAfter(match), { name: 'PASSWORD', kind: 'password', tie });
}

/** A rule for the password that follows a global pattern, or its source. */
export function after(lead: RegExp | string, tie: Tie = 'setting'): Rule {
  return { pattern: typeof lead === 'string' ? new RegExp(lead, 'dgm') : lead, find: (at) => passwordAt(at, tie) };
}

import type { Span } from '../../identifiers/spans.js';
import { isWordy } from '../../identifiers/words.js';
import { isPlaceholder, PLAIN_WORDS } from './harmless.js';
import { ifSecret, looksGenerated } from './judge.js';
import { endOf, matching, type Rule, spanOf } from './rule.js';
import { valueAt } from './value.js';

/** People paste passwords into URLs unescaped, so one can hold `/`, `:` and `@`, and the user can be an e-mail address. */
const USER_AND_REST = /:(?:\\?\/){2}(?<user>[^\s:/"'[]{0,128}):(?=(?<secret>[^\s"'`]{1,512})@[\w[$%{<])/dg;

function findUrlPassword(match: RegExpExecArray): Span[] {
  const { user = '', secret = '' } = match.groups ?? {};
  // A port, or the path of a git remote, with an `@` further on.
  const isPort = /^(?:\d{2,5}|\$\{?\w{0,20}(?:PORT|port)\}?)(?:[/?,)\]]|\\n)/.test(secret);
  const { start, end } = spanOf(match);
  if (isPort || (user.startsWith('git@') && secret.includes('/')) || match.input.startsWith('@sha256:', end)) return [];
  // Of several `@`, the first that has a host and a path after it ends the password.
  const early = [...secret.matchAll(/@([\w.-]+)(?::\d+)?(?:[/?,;]|\\n)/g)].find(
    ([whole, host = '']) =>
      /\.[a-z]{2,}$|:\d|^@db\W/.test(whole.slice(0, -1)) || /^[a-z-]{4,}$/.test(host) || whole === '@db/',
  );
  const password = secret.slice(0, early?.index);
  return password === '' || isPlaceholder(password) ? [] : [{ start, end: start + password.length }];
}

function isBearerToken(text: string): boolean {
  return !isPlaceholder(text) && text.length >= 16 && (looksGenerated(text, 16) || /\d.*[a-z]|[a-z].*\d/i.test(text));
}

function isAuthorization(text: string, match: RegExpExecArray): boolean {
  if (isPlaceholder(text) || PLAIN_WORDS.has(text) || /^(?:AWS4-|Credential=)|^[a-z_]+=$/.test(text)) return false;
  if (/^(?:bearer|basic|token) /i.test(match.groups?.scheme ?? '')) return true;
  return !/[([]/.test(match.input.charAt(endOf(match))) && text.length >= 12 && !isWordy(text);
}

const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;

function findCookies(match: RegExpExecArray): Span[] {
  const cookies = [...(match.groups?.secret ?? '').matchAll(/([^\s=;]+)=([^\s;]+)/g)];
  return cookies.flatMap(({ 0: pair, 1: name = '', 2: text = '', index }) => {
    const end = spanOf(match).start + index + pair.length;
    const value = valueAt(match.input, { start: end - text.length, end }, false);
    const kind = /sess|sid|auth|token|jwt|remember|login/i.test(name) ? 'secret' : 'token';
    return COOKIE_ATTRIBUTE.test(name) ? [] : ifSecret(value, { name, kind, tie: 'setting' });
  });
}

const AFTER_HEADER = String.raw`\\{0,7}["']?\]? {0,16}(?:[:=,]|=>) {0,16}\[?\\{0,7}["'\x60]?`;
const SCHEME = String.raw`(?<scheme>[a-z][\w-]{1,19} {1,4})?`;
const TOKEN = String.raw`(?<secret>[\w.~+/=-][\w.~+/=|:%!*$@#^-]{7,8192})`;
const COOKIES = String.raw`(?:cookie${AFTER_HEADER}|(?:--cookie| -b) \\*["']?)(?<secret>[\w.-]{1,80}=[^\s"'\\]{0,4096}(?:(?<=;) [^\s"'\\]{1,4096}){0,100})`;
/** The parts of a signed URL or header, or of a sign-in link, that have no telling name. */
const SIGNED = String.raw`(?:[?&]|&amp;|\\u0026)(?:(?:x-\w{1,8}-)?signature|sig|hmac|key|code|jwt|ticket|sid|session)=|(?:, ?Signature|oauth_signature|, response)=\\*"?`;

/** Credentials in addresses and headers. */
export const URLS: readonly Rule[] = [
  { pattern: USER_AND_REST, find: findUrlPassword },
  // A token in the user's place, as git remotes and Sentry have it.
  matching(/:\/\/(?<secret>[\w~%+=-]{16,256})(?::(?:x-oauth-basic)?)?@/dg, (user) => looksGenerated(user, 16)),
  // Go's and Oracle's database addresses.
  matching(/@(?:tcp|unix)\((?<=\w:(?<secret>[^\s"'`]{1,128})@\w+\()/dg, (password) => !isPlaceholder(password)),
  matching(/:thin:\w{1,64}\/(?<secret>[^\s"']{1,128})@/dg, (password) => !isPlaceholder(password)),
  matching(new RegExp(`(?:${SIGNED})(?<secret>[\\w.~%+/=-]{12,4096})`, 'dgi'), (part) => looksGenerated(part, 12)),
  matching(new RegExp(`authorization${AFTER_HEADER}${SCHEME}${TOKEN}`, 'dgi'), isAuthorization),
  matching(new RegExp(`bearer ${TOKEN}`, 'dgi'), isBearerToken),
  { pattern: new RegExp(COOKIES, 'dgi'), find: findCookies },
];

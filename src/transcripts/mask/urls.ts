import { isWordy } from '../../identifiers/words.js';
import { isStandIn, PLAIN_WORDS } from './harmless.js';
import { isSecret, looksGenerated } from './judge.js';
import { endOf, matching, type Rule, type Span, spanOf } from './rule.js';
import { valueAt } from './value.js';

/** People paste passwords into URLs unescaped, so one can hold `/`, `:` and `@`, and the user can be an e-mail address. */
const USER_AND_REST = /:(?:\\?\/){2}(?<user>[^\s:/"'[]{0,128}):(?=(?<secret>[^\s"'`]{1,512})@[\w[$%{<])/dg;

function findUrlPassword(match: RegExpExecArray): Span[] {
  const { user = '', secret = '' } = match.groups ?? {};
  // A port, or the path of a git remote, with an `@` further on.
  const afterPort = /^(?:\d{2,5}|\$\{?\w{0,20}(?:PORT|port)\}?)(?:[/?,)\]]|\\n)/.test(secret);
  if (
    afterPort ||
    (user.startsWith('git@') && secret.includes('/')) ||
    match.input.startsWith('@sha256:', spanOf(match).end)
  )
    return [];
  // Of several `@`, the first that has a host and a path after it ends the password.
  const early = [...secret.matchAll(/@([\w.-]+)(?::\d+)?(?:[/?,;]|\\n)/g)].find(
    ([whole, host = '']) =>
      /\.[a-z]{2,}$|:\d|^@db\W/.test(whole.slice(0, -1)) || /^[a-z-]{4,}$/.test(host) || whole === '@db/',
  );
  const password = secret.slice(0, early?.index);
  const { start } = spanOf(match);
  return password === '' || isStandIn(password) ? [] : [{ start, end: start + password.length }];
}

function isToken(text: string, shortest: number): boolean {
  return (
    !isStandIn(text) && text.length >= shortest && (looksGenerated(text, shortest) || /\d.*[a-z]|[a-z].*\d/i.test(text))
  );
}

const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;

function findCookies(match: RegExpExecArray): Span[] {
  const { start } = spanOf(match);
  return [...(match.groups?.secret ?? '').matchAll(/([^\s=;]+)=([^\s;]+)/g)].flatMap(
    ({ 0: pair, 1: name = '', 2: text = '', index }) => {
      const end = start + index + pair.length;
      const value = valueAt(match.input, { start: end - text.length, end }, false);
      const kind = /sess|sid|auth|token|jwt|remember|login/i.test(name) ? 'secret' : 'token';
      return !COOKIE_ATTRIBUTE.test(name) && isSecret(value, { name, kind, tie: 'setting' }) ? [value.span()] : [];
    },
  );
}

const AFTER_HEADER = String.raw`\\{0,7}["']?\]? {0,16}(?:[:=,]|=>) {0,16}\[?\\{0,7}["'\x60]?`;
const TOKEN = String.raw`(?<secret>[\w.~+/=-][\w.~+/=|:%!*$@#^-]{7,8192})`;

export const URLS_AND_HEADERS: readonly Rule[] = [
  { pattern: USER_AND_REST, find: findUrlPassword },
  // A token in the user's place, as git remotes and Sentry have it.
  matching(
    /:\/\/(?<secret>[\w.~%+=-]{16,256})(?::(?:x-oauth-basic)?)?@/dg,
    (user) => !user.includes('.') && looksGenerated(user, 16),
  ),
  // Go's and Oracle's database addresses.
  matching(/@(?:tcp|unix)\((?<=\w:(?<secret>[^\s"'`]{1,128})@\w+\()/dg, (password) => !isStandIn(password)),
  matching(/:thin:\w{1,64}\/(?<secret>[^\s"']{1,128})@/dg, (password) => !isStandIn(password)),
  // The parts of a signed URL or a sign-in link that have no telling name.
  matching(
    /(?:[?&]|&amp;|\\u0026)(?:(?:x-\w{1,8}-)?signature|sig|hmac|key|code|jwt|ticket|sid|session)=(?<secret>[\w.~%+/=-]{12,4096})/dgi,
    (secret) => looksGenerated(secret, 12),
  ),
  matching(
    new RegExp(String.raw`authorization${AFTER_HEADER}(?<scheme>[a-z][\w-]{1,19} {1,4})?${TOKEN}`, 'dgi'),
    (secret, match) => {
      if (isStandIn(secret) || PLAIN_WORDS.has(secret) || /^(?:AWS4-|Credential=)|^[a-z_]+=$/.test(secret))
        return false;
      if (/^(?:bearer|basic|token) /i.test(match.groups?.scheme ?? '')) return true;
      return !/[([]/.test(match.input.charAt(endOf(match))) && secret.length >= 12 && !isWordy(secret);
    },
  ),
  matching(new RegExp(`bearer ${TOKEN}`, 'dgi'), (secret) => isToken(secret, 16)),
  matching(/(?:, ?Signature|oauth_signature|, response)=\\*"?(?<secret>[\w%+/=-]{16,512})/dg, (secret) =>
    looksGenerated(secret, 16),
  ),
  {
    pattern: new RegExp(
      String.raw`(?:cookie${AFTER_HEADER}|(?:--cookie| -b) \\*["']?)(?<secret>[\w.-]{1,80}=[^\s"'\\]{0,4096}(?:(?<=;) [^\s"'\\]{1,4096}){0,100})`,
      'dgi',
    ),
    find: findCookies,
  },
];

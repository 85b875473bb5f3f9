import { wordList } from '../../base/text.js';
import { wordsOf } from '../../identifiers/words.js';
import { anyOf } from './rule.js';

/**
 * What a name says of its value.
 * - `password`, `secret`: it is one, whatever it looks like. A password can be shorter.
 * - `token`: it is one if it looks generated, since parsers and models have tokens too.
 * - `hint`: it is one if it looks generated and is no hash or id.
 */
export type Kind = 'password' | 'secret' | 'token' | 'hint';

const TRANSLATED_PASSWORD = /passwort|kennwort|wachtwoord|contrase[nñ]a|senha|пароль|密码|密碼|パスワード|비밀번호/i;

/** Every telling name holds one of these. */
export const TELLING_PART = anyOf(
  /pass|pw|secret|token|key|cred|auth|salt|pepper|psk|mnemonic|sess|bearer|[_-](?:pat|pin)\b/,
  TRANSLATED_PASSWORD,
);

const setOf = (list: string): Set<string> => new Set(wordList(list));

/** After the telling word, these say which secret it is. */
const QUALIFIERS = setOf(`prod production dev development staging stage test qa uat local live old new current value
  base b raw plain plaintext str string data confirm confirmation primary secondary backup admin root ro rw v`);

const SECRET_KEYS = setOf(`api access private priv secret account auth signing sign encryption encrypt crypto master
  license licence app application client consumer subscription shared admin service role deploy hmac jwt aes webhook unseal`);

const OTHER_KEYS = setOf(`public pub publishable cache primary foreign sort partition row range hash idempotency object
  s storage item group map lookup index unique dedup dedupe routing query field column property prop entry node parent
  state meta hot short translation message msg issue project gpg host kms lock resource record file data react next
  start last task job event thread run build site`);

const SECRET_TOKENS = setOf('access refresh auth api bearer bot private secret personal oauth security');
const OTHER_TOKENS = setOf(
  'page next continuation sync cursor idempotency pagination resume cancellation progress unexpected',
);

/** Before `pass`, these make it a test result, a round of work or a proxy directive. */
const OTHER_PASSES = setOf(`to test tests all check checks first second third last next final one two single multi by
  did should must is will num n total count render lint high low band proxy fastcgi uwsgi grpc on per must cases`);

const PASSWORD_WORD = /pass(?:word|wd|phrase|code)$|^(?:require|store|key|ssh|db|pg|root|admin|bind)(?:pass|pwd?)$/;
const TOKEN_WORD = /^(?:credentials?|creds|auth|pat|salt|pepper|bearer|passwords|secrets|[a-z]+sess(?:ion)?id)$/;

function kindOfWord(word: string, before: string, isVariable: boolean): Kind | undefined {
  if (PASSWORD_WORD.test(word)) return 'password';
  const isShortForm = /^(?:pass|pwd|pw|psk)$/.test(word) || (word === 'pin' && isVariable);
  if (isShortForm) return OTHER_PASSES.has(before) ? undefined : 'password';
  if (/secret$|^(?:mnemonic|masterauth)$/.test(word)) return 'secret';
  const [, joined, noun] = /^(.*)(key|token)$/.exec(word) ?? [];
  const owner = joined || before;
  if (noun === 'token') {
    if (OTHER_TOKENS.has(owner)) return undefined;
    return isVariable || SECRET_TOKENS.has(owner) ? 'secret' : 'token';
  }
  if (noun === 'key') {
    if (OTHER_KEYS.has(owner)) return undefined;
    if (SECRET_KEYS.has(owner)) return 'secret';
    return isVariable && before !== '' ? 'token' : 'hint';
  }
  const isPlural = /^(?:keys|tokens)$/.test(word) && /^(?:api|access|auth)$/.test(before);
  return TOKEN_WORD.test(word) || isPlural || (word === 'cookie' && isVariable) ? 'token' : undefined;
}

/** Written as environment variables are. */
export function isVariableName(name: string): boolean {
  return /^[A-Z_][A-Z\d_]*$/.test(name);
}

/** Undefined for a name that does not tell of a secret. */
export function kindOfName(name: string): Kind | undefined {
  if (TRANSLATED_PASSWORD.exec(name)?.[0] === name.split(/[_.-]/).at(-1)) return 'password';
  const words = wordsOf(name);
  const kinds = words.map((word, at) => kindOfWord(word, words[at - 1] ?? '', isVariableName(name)));
  const at = kinds.findLastIndex(Boolean);
  if (words.slice(at + 1).every((word) => QUALIFIERS.has(word))) return kinds[at];
  // `GITHUB_TOKEN_CI` is a token, but `tokenLineHeight` is not.
  if (at < 0 || kinds[at] === 'hint' || (words[at] === 'pass' && at === 0)) return undefined;
  return isVariableName(name) ? 'token' : 'hint';
}

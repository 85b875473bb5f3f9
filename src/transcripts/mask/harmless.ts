import { wordList } from '../../base/text.js';
import { isWordy, wordsOf } from '../../identifiers/words.js';
import { anyOf } from './rule.js';

/** Types, constants, and the words that stand after "password" in prose and help text. */
export const PLAIN_WORDS = new Set(
  wordList(`true false null none nil undefined empty unset string str text bytes number integer int boolean bool object
    unknown never any void char varchar optional required default value values input field data result config options
    params args await async yield function return lambda self this new typeof option flag flags argument arguments
    parameter switch instead here missing invalid incorrect wrong expired changed reset enabled disabled hidden redacted
    masked omitted removed placeholder prompt inherit include omit same-origin write read the and for from with that when
    which will must should can not are was has have been only also then into your you using used use set is of to in on
    or if it be as by at an a no yes off authentication login secretstr`),
);

/** Whether a text speaks of a secret, as a variable or a label does. */
export function mentionsSecret(text: string): boolean {
  const key = /(?:\b|_|api)(?:pwd|key|PWD|KEY)|(?:[a-z]{2}|API)(?:Key|Pwd)/;
  return /[Pp]ass|PASS|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Cc]red|[Aa]uth|AUTH/.test(text) || key.test(text);
}

/** A password ends before one of these. */
export const LINKS =
  wordList(`but or so then for from with without using via by on in at to into over under through per as if
  when unless until because since which that than before after please now again too here there instead is was are
  between inside outside within behind`);

/** What people say about a password, and which is therefore none. */
const REMARKS = wordList(`i we he she they my our his her its their what who one all some each both never always still
  just very quite already often about down up out correct right valid fine good bad ok okay same different weak strong
  safe unsafe secure insecure short long old blank present absent public private plain plaintext cleartext clear
  sensitive case-sensitive case-insensitive mandatory necessary unnecessary random unique simple common identical
  longer shorter less more part something nothing whatever anything given taken sent kept shown known written chosen
  forgotten stolen broken lost gone held put left made built found done user username name email id account owner
  manager policy hash hashes hashing history file form base64 ascii hex rules support check strength either neither
  somewhere nowhere hard easy fake real important lowercase uppercase see expiry recovery`);

const ORDINARY = new Set([...PLAIN_WORDS, ...LINKS, ...REMARKS]);

/** Whether prose about passwords would use this word. `isLast` is false where more words follow it. */
export function isOrdinary(written: string, isLast = true): boolean {
  const word = written.toLowerCase().replace(/\W+$/, '');
  const isDerived =
    /^[a-z\d-]{3,}(?:[^e]ed|[ai]ble|[acp]tion|ment|less|ful|ive|ous|[rnt]ary|[rt]ic|(?:ab|al|te|nt)ly|(?:ow|aw|tte)n|['’]\w+)$/.test(
      word,
    );
  const namesSecret = /^[a-z]+$/.test(word) && mentionsSecret(word) && written !== 'password';
  return ORDINARY.has(word) || isDerived || namesSecret || (!isLast && /(?:ly|ing)$/.test(word));
}

const TEMPLATE = new RegExp(
  anyOf(
    // `${{ secrets.X }}`, `${X}`, `{{ x }}`, `#{x}`
    /\$\{\{|\$\{[A-Za-z_][\w.]*(?:[} ]|:[-?=])|^\$\{[A-Za-z_][\w.]*[([?-]/,
    /\{\{[ .-]*[A-Za-z_][\w.]+(?:[ }]|$)|#\{[a-zA-Z_@][\w.[\]:']+\}/,
    // The first word of a template that has spaces, or a command's output.
    /^(?:\$\{?|\$\(|\{%|<%=?|[[{(<|>-]+)$|^\$\(<? ?(?:[a-z][\w-]+(?: |$)|[./~]|[A-Za-z_.]+\)$)|^\$env:/,
    // A format's slot, a YAML tag, or a variable's name.
    /^(?:%[sdvq]|%\(\w+\)s|\{\d*\}|\$\d+|![A-Z][a-z]+[A-Za-z]*|!vault|!secret|[A-Z]+(?:_[A-Z]+)+)$/,
    // Hidden already.
    /\[masked\]|^(?:[\w-]{0,12}[-_=])?(?:[*•.xX#_…-]{3,}|…)$|^[\w-]{0,12}(?:\.{3}|…|\*{3,})\w{0,4}$/,
    // `your-api-key`, `TOKEN_GOES_HERE`
    /^(?:\w{0,6}[_-])?(?:your|YOUR|Your)[_A-Z -]|(?:key|token|secret|password|goes)[_ -]here$/,
  ),
);

/** `$name`, `%name%`, `<name>`, `[name]` and `{name}`. Unquoted, `<your name>` is read only as far as its space. */
const VARIABLE = /^\\?\$([A-Za-z_][\w .:|/-]*)$|^[%<[{@]+([A-Za-z_][\w .:|/-]*)[%>\]}@]+\W*$|^<([a-z]+)$/;

/** A variable, a template or an earlier mask, where a secret would go. */
export function isPlaceholder(text: string): boolean {
  if (TEMPLATE.test(text)) return true;
  const name = VARIABLE.exec(text)?.slice(1).join('');
  if (name === undefined || /\d{3}/.test(name)) return false;
  const isName = (isWordy(name) && !/\d[a-z]/.test(name)) || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(name);
  return isName || name.length <= 6 || mentionsSecret(name);
}

const CERTAIN_LOCATION = new RegExp(
  anyOf(
    /^(?:[a-z][\w+]{1,20}:\/\/|arn:aws|[A-Z]:\\+[A-Z][a-z]{2})/,
    /^(?:~|\.\.?|\$[A-Z_]+|\/(?:home|Users|etc|run|var|tmp|usr|opt|root|dev|mnt|srv|app|work))\//,
    /^[\w./-]+\.(?:pem|key|crt|p12|pub|json|ya?ml|txt|env|[jt]sx?|py|go|rs|md)(?:::?\w+)*$/,
  ),
);

/** A URL or a path: where a secret is kept, and not the secret. */
export function isLocation(text: string): boolean {
  return CERTAIN_LOCATION.test(text) || (/^[a-z\d_.-]*(?:\/[\w.-]+){2,}\/?$|^\/[a-z_-]+$/.test(text) && isWordy(text));
}

/** Names joined by dots, then the end or a bracket: `options.apiKey`, `readToken(`, `Promise<Token>`. */
const EXPRESSION =
  /^[!&*([{@$]*[A-Za-z_][\w$]*(?:(?:[?!]?\.#?|::|->)[A-Za-z_$][\w$]*)*(?:[(<[]|[?!]?[)\]}>,;:.]*$|[,;)|?])/;
export const CODE_ROOT =
  /^(?:os|process|env|self|this|settings|config|conf|cfg|opts|options|args|req|ctx|var|local|data)[.[]|^(?:ENV|System|Deno)[.[]/;

export function isExpression(text: string): boolean {
  const head = EXPRESSION.exec(text)?.[0];
  if (head === undefined || /^\w+\.?$|^\w*\d\w*[!?]+[.,]?$/.test(text)) return false;
  if (CODE_ROOT.test(head) || isWordy(text) || (head.length > 8 && isWordy(head))) return true;
  if (head.length > 4 && mentionsSecret(text) && !/\d{2}/.test(text)) return true;
  // A call, or minified code with its names of one or two letters.
  return /^[A-Z]?[a-z]{4,}\(|^(?:[a-z]{1,2}\.)+[a-z]{3,}[(,;)]/.test(text);
}

const EXAMPLE_WORDS = /^(?:demo|dummy|example|fake|sample|test|my|x)$/;

/** The value only says the name again, as `--token TOKEN` and `API_KEY = "demo_key"` do. */
export function repeatsName(text: string, name: string): boolean {
  const words = wordsOf(text).filter((word) => !EXAMPLE_WORDS.test(word));
  return /^[A-Za-z_ -]+$/.test(text) && wordsOf(name).join('').includes(words.join(''));
}

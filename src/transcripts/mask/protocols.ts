import type { Span } from '../../identifiers/spans.js';
import { after } from './judge.js';
import { type Rule, spanOf } from './rule.js';

const END = String.raw`(?= {0,8}(?:$|\\[rn]|\\*["'\x60](?:\W|$)))`;
const WORD = String.raw`(?:\\*"[^\n"]{1,128}"|[^\s"']\S{0,127}?)`;
/** Logs and test runners print lines of the same form. */
const NO_RESULT = String.raw`(?!(?:fail|FAIL|succe|SUCCE|complet|denied|reject|error|ERROR|attempt|request|command)[A-Za-z]*\b)`;
const NO_METHOD = String.raw`(?!(?:PLAIN|LOGIN|XOAUTH2|OAUTHBEARER|TLS|SSL|GSSAPI|NTLM|EXTERNAL|S?CRAM|DIGEST)\b)`;
const NO_TEST = String.raw`(?!(?:[a-z]{2,12}(?:[-_][a-z]{0,12}\d?)+|[Tt]est[A-Z]\w*)${END})`;
const LAST_WORD = `${NO_RESULT}(?=${WORD}${END})`;
const IN_EXCHANGE = String.raw`(?<=(?:USER \S{1,64}|331 [A-Za-z].{0,99}|\+OK.{0,99})(?:\n|\\n).{0,45}|(?:[->]>|^>|C:|quote) .{5})`;
/** A test runner prints its results one under another. */
const NO_OTHER_RESULT = String.raw`(?<!(?:PASS|FAIL)\b.{0,200}(?:\n|\\n).{0,45})(?!.{1,128}(?:\n|\\n).{0,45}(?:PASS|FAIL)\b)`;
const TAG = String.raw`(?:[A-Za-z]{1,4}\d{1,5}|\.|tag|[A-Za-z](?= LOGIN| login \\*")) `;
const NEXT_STRING = String.raw`(?:\n|\\r\\n)\$\d+(?:\n|\\r\\n)`;
const SASL = 'AUTH(?:ENTICATE)? (?:PLAIN|LOGIN|X?OAUTH)|auth plain|UGFzc3dvcmQ6';

/** A command starts a line or a string, or follows a prompt or a line number. Its name comes first, which is quicker. */
function command(name: string, tag = ''): string {
  return String.raw`(?:${name}) (?<=(?:^|\\[nt]|[\t"'\x60>:→|+]|quote) {0,16}${tag}(?:${name}) )`;
}

/** SMTP, IMAP and POP log in with base64, on the command's line or in answer to the server's prompts. */
function findEncoded(match: RegExpExecArray): Span[] {
  const words = [...(match.groups?.secret ?? '').matchAll(/\\[rn]|([A-Za-z\d+/]{3,}={0,2})(?! \w)/g)];
  return words.flatMap(({ 1: word = '', index }) => {
    const text = word.length % 4 === 0 ? Buffer.from(word, 'base64').toString() : '';
    const start = spanOf(match).start + index;
    return /^(?!Username:$|Password:$)(?=.*\w{3})[^\uFFFD]+$/.test(text) ? { start, end: start + word.length } : [];
  });
}

/** Passwords in the lines that a client sends to a server. */
export const PROTOCOLS: readonly Rule[] = [
  after(String.raw`(?:\bPASS ${NO_TEST}|(?:\bAUTH|^auth) ${NO_METHOD})${LAST_WORD}`, 'nearby'),
  // FTP, POP and IRC, where the rest of the exchange gives away even a plain word.
  after(String.raw`${command('PASS|pass')}(?:${IN_EXCHANGE}|(?=\S{1,128}\\r))(?<secret>[^\s"'].{0,127}?)${END}`),
  // A plain word that stands alone may be a check's name, but masking that costs less than sending a password.
  after(`${command('PASS')}(?=[A-Za-z][a-z]{5,63}${END})${NO_OTHER_RESULT}`),
  // IMAP, whose commands have a tag.
  after(`${command('LOGIN|login', TAG)}${WORD} ${LAST_WORD}`),
  after(`${command('LOGIN', '(?:\\w{1,8} )?')}${WORD} ${LAST_WORD}`, 'nearby'),
  // Redis: typed, as its monitor shows it, and on the wire.
  after(
    String.raw`(?:${command('AUTH', '(?:HELLO . )?')}|\d\]?> auth )${NO_METHOD}${NO_RESULT}(?:${WORD} )?${LAST_WORD}`,
  ),
  after(String.raw`\] "(?:AUTH|auth)" (?:"[^\n"]{1,64}" )?(?=")`),
  after(String.raw`\*(?:2${NEXT_STRING}AUTH|3${NEXT_STRING}AUTH${NEXT_STRING}\w{1,64})${NEXT_STRING}`),
  // Redis's access lists, IRC's name service and an FTP client's prompt.
  after(/ACL SETUSER [^\n>]{1,200} \\*["']?>|(?:NickServ :?IDENTIFY|ftp> user(?= \S{1,64} \S)) (?:\S{1,64} )?/gi),
  { pattern: new RegExp(`(?:${SASL})(?<secret>(?:(?:(?!AUTH ).){0,8192}\\n?){6})`, 'dg'), find: findEncoded },
];

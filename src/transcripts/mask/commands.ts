import type { Span } from '../../identifiers/spans.js';
import { after, passwordAt } from './judge.js';
import { endOf, matchAt, type Rule } from './rule.js';

/** A user's name and the sign after it, inside any quote that encloses both it and the password. */
const USER = String.raw`(?<quote>\\*["'])?[^\s"':%,/]{0,128}`;

/** Programs, and what stands right before a password among their arguments. */
const PROGRAMS: readonly (readonly [programs: string, lead: string])[] = [
  ['curl|https?|xh', `(?:-[a-zA-Z]{0,4}[uU] ?|(?:--user|--proxy-user|-a|--auth)[ =])${USER}:`],
  ['mysql[a-z]{0,8}|mariadb(?:-[a-z]{1,8})?|7z[az]?|rar|unrar', '-p(?! )'],
  [
    'sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh|twine|(?:docker|podman|helm registry|az|oc|cf|oras) login',
    '-p ?',
  ],
  ['(?:redis|valkey)-cli', '(?:-a|AUTH|auth) '],
  ['(?:vault|cargo) login', '(?<=login )(?![-a-z]+[= ])'],
  ['net user', String.raw`(?<=user )\S{1,64} (?!/[a-z]{3})`],
  ['sqlcmd|bcp|isql|ipmitool|mosquitto_[ps]ub|zip|unzip', '-P ?'],
  ['ldap[a-z]{3,8}|add-generic-password', '-w ?'],
  ['smbclient|rpcclient|smbget', `(?:-U ?|--user=)${USER}%`],
  ['lftp', `-u ${USER},`],
  ['sqlplus|expdp|impdp', String.raw`\w{1,30}/(?=(?<secret>[^\s@]{1,128}))`],
  ['openssl', '(?:-k |-pass(?:in|out|word)? pass:)'],
  ['ssh-keygen', '-[NP] '],
  ['htpasswd', String.raw`-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:-\w+ )?(?:\S{1,128} ){1,2}(?=\S{1,128}(?:$|\n|\\n| [&|>;]))`],
  ['rabbitmqctl', String.raw`(?:add_user|change_password) \S{1,128} `],
  ['nmcli', 'password '],
  ['ConvertTo-SecureString', `(?:-String )?(?=\\\\*["'])`],
];

const OTHER_ARGUMENTS = String.raw`(?:(?! [|;] |&&|; |\\n)[^\n]|\\\n){0,400}?`;

// A flag and its value may also be two items of a list.
const LEADS = PROGRAMS.map(([programs, lead]) => ({
  program: new RegExp(`^(?:${programs})$`),
  lead: new RegExp(
    `${OTHER_ARGUMENTS}(?<=[ ,]["']?)${lead.replace(/(?<=^-[a-zA-Z]) \??$/, `(?:\\\\*["']?, |$&)`)}`,
    'dy',
  ),
}));

function findArgument(match: RegExpExecArray): Span[] {
  const lead = LEADS.find(({ program }) => program.test(match[0]))?.lead;
  const found = lead && matchAt(lead, match.input, endOf(match));
  return found ? passwordAt(found, 'setting') : [];
}

const NAMES = PROGRAMS.map(([programs]) => programs).join('|');
const BLANK = String.raw`(?:\s|\\[nt]){1,16}`;
const STRING = String.raw`\\*["'][^\n"']{0,128}["']`;
const LOGIN_CALL = String.raw`(?:[Aa]uth(?: ?= ?)?|Credentials?|\b(?:log[Ii]n|authenticate)|WiFi\.begin|getConnection|mysqli?_connect)`;

/** Passwords that their place in a command or a statement gives away, with no name. */
export const COMMANDS: readonly Rule[] = [
  { pattern: new RegExp(String.raw`(?:\b|(?<=\\n))(?:${NAMES})(?=(?:\.exe)?["']?,? )`, 'g'), find: findArgument },
  // A key as the user's name, with no password.
  after(/ (?:-u|--user) \\*["']?(?<secret>[\w-]{20,256}):(?=[\s"'\\]|$)/dg, 'nearby'),
  after(
    /(?:echo|printf) (?:-n )?(?=[^\n]{1,160}?\| ?(?:sudo -\w?S|[^\n|]{0,160}?-(?:with-token|(?:password)?-stdin)))/g,
  ),
  after(/echo \\*["']?[\w.-]{1,40}:(?=[^\n]{1,160}?\| ?(?:sudo )?(?:chpasswd|base64(?! -[dD-])))/g),
  after(/IDENTIFIED (?:WITH \w{1,40} )?(?:BY|AS) (?!PASSWORD|RANDOM)|identified (?:with \w{1,40} )?by (?=\\*')/g),
  after(/(?:(?:with|encrypted|login) password|set password for \S{1,128} ?=) (?=\\*')/gi),
  after(String.raw`${LOGIN_CALL}[([](?:(?:${STRING}|[\w.]{1,40}), ?){1,2}(?=\\*["'])`, 'nearby'),
  // An entry of a netrc file.
  after(String.raw`(?:machine [\w.-]{1,128}|default)${BLANK}login [^\s\\]{1,128}${BLANK}password `),
  // A line of PostgreSQL's password file: host, port, database and user come first.
  after(/:(?:[56]43\d|\*):[\w*-]{1,64}:[\w*.@-]{1,64}:(?=\S{1,128}$)/gm),
];

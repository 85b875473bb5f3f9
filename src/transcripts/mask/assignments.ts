import type { Span } from '../../identifiers/spans.js';
import { PLAIN_WORDS } from './harmless.js';
import { ifSecret, type Tie } from './judge.js';
import { isVariableName, type Kind, kindOfName, TELLING_PART } from './names.js';
import { endOf, lineBefore, matchAt, type Rule, spanOf } from './rule.js';
import { valueAfter, valueAt } from './value.js';

const QUOTE = String.raw`(?:\\{0,7}["'\x60]|&quot;)`;
/** What may close a name: a quote, a bracket or Markdown's stars. */
const CLOSE = String.raw`${QUOTE}?(?:\[\d{0,4}\]|\]|\*\*)?`;
const SPACE = String.raw`(?:[ \t]|\\t){0,64}`;
/** A line break, and the line number or diff mark that a tool may put after it. */
const BREAK = String.raw`(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)(?: {0,8}\d{1,6}(?:[\t→:|-]|\\t)|[+>])?${SPACE}`;
const GAP = `${SPACE}(?:${BREAK})?`;
const TYPE = String.raw`(?:\??: ?[&A-Za-z][\w.&'<>[\]| ]{0,40}?| (?:string|String|text|[A-Z]{0,4}CHAR\(\d+\)))`;
const SIGN = String.raw`(?:[:?+]?=(?![=>~])|=>|::(?= )|:(?!:)|：|<-|->|→)(?:\*\*(?= ))?`;
const ASSIGNED = CLOSE + SPACE + SIGN + SPACE;
const OWNER = String.raw`(?: (?:for|of|on) [^\n:=]{1,40}?)`;
const FIELD_OR_COMMENT = String.raw`[\w"'.-]{1,80}[:=](?:\s|\\n|["'])|[A-Z_]{1,80}=|#|//`;
const SETTING = String.raw`(?:[A-Z_]{4,40}|[a-z_]{4,40})=[^=\s]`;
const OTHER_FIELD = String.raw`(?:${QUOTE}?(?:type|Type|description|sensitive)${QUOTE}?${SPACE}[:=]${SPACE}[^\n,<>]{1,80}?,?${GAP})`;

/** How a link ties a value to its name, if it holds there. `before` is the line up to the name. */
type TieOf = (before: string, name: string, link: string) => Tie | undefined;

/** One way for a value to follow its name: a pattern from the name to the value, or with it as the group `secret`. */
function link(source: string, tie: Tie | TieOf): { pattern: RegExp; tieOf: TieOf } {
  return { pattern: new RegExp(source, 'dy'), tieOf: typeof tie === 'string' ? () => tie : tie };
}

/** Indentation, a list's dash, and the line number or diff mark that a tool may add. */
const LINE_START = /^[\s\d→+-]*$/;

const isFlag = (name: string): boolean => name.startsWith('-');

/** With no spaces round it, `=` sets a variable, a flag, a field of a query, or a dotted property. */
function tieOfEquals(before: string, name: string): Tie | undefined {
  const isProperty = (LINE_START.test(before) || before.endsWith('"')) && /^(?!self\.|this\.).+\./.test(name);
  const isField = /[?&;]$|(?:export|set|(?<!\S)--?[A-Za-z-]+) ["']?$|-literal=$/.test(before);
  return isVariableName(name) || isFlag(name) || isProperty || isField ? 'setting' : undefined;
}

/** A variable's default, as in `env.DB_PASSWORD ?? "x"`, is as sure as its value. Other names may be in a list. */
function tieOfDefault(_before: string, name: string): Tie {
  return /(?:^|\.)[A-Z\d]+(?:_[A-Z\d]+)+$/.test(name) ? 'assigned' : 'nearby';
}

function tieOfSpace(before: string, name: string): Tie | undefined {
  if (isFlag(name)) return /\b(?:the|an?) \W?$/i.test(before) ? 'nearby' : 'setting';
  if (/\b(?:ENV|setenv|setx|set -\w+|config\w* set) +$/.test(before)) return 'setting';
  if (/^(?:requirepass|masterauth|rootpw|bindpw|auth_pass)$/.test(name)) return 'setting';
  // After a slash it is the name of a file or a branch.
  return /(?:pass(?:word|wd|phrase)|_pass|secret|token|[\w-]key)$/i.test(name) && !/\/$/.test(before)
    ? 'nearby'
    : undefined;
}

/** The first link that leads to a secret wins. */
const LINKS = [
  // `api_key: str = "x"`
  link(`${TYPE} ?= ?(?=\\w?${QUOTE})`, 'assigned'),
  // `DB_PASSWORD=x`
  link(String.raw`=(?![=>~]*\s|[=>]+["'])`, tieOfEquals),
  // `${DB_PASSWORD:-x}`
  link(String.raw`:-(?<secret>[^\s}]{1,256})\}`, (before) => (before.endsWith('${') ? 'setting' : undefined)),
  // `DB_PASSWORD: x` on a line of its own, as in a Compose file.
  link(String.raw`: {1,64}(?=[^\s"']{1,160}(?<![,;])(?: +#|\r?\n|\\n|$))`, (before, name) =>
    isVariableName(name) && LINE_START.test(before) ? 'setting' : undefined,
  ),
  // `password = x`, `"token": "x"`
  link(`${ASSIGNED}(?:(?:&[a-z][a-z_-]{1,40}|!!str|!!binary) (?=[^\\s#|]{8}))?`, (before, _name, text) =>
    // A file and a line number, or the two arms of a conditional.
    (text === ':' && /\w\/$/.test(before)) || (text === ' : ' && before.endsWith('? ')) ? undefined : 'assigned',
  ),
  // A query inside another URL.
  link(String.raw`%3[Dd](?<secret>(?:(?!%26)[\w.~%-]){1,512})`, 'setting'),
  // `password = Secret("x")`, `apiKeys: ["x"]`
  link(String.raw`${ASSIGNED}(?:(?:new )?[\w.:[\]]{0,30}\(|\[)${GAP}(?=\w?${QUOTE})`, (_before, _name, text) =>
    /(?:^\W*|Secret\w*|Str\w*|from|Some|byte|encode\w*)[([]\s*$/.test(text) ? 'nearby' : undefined,
  ),
  // YAML and formatted code may put the value on the next line.
  link(`${CLOSE} ?[:=](?: [|>][+-]?)?${BREAK}(?!${FIELD_OR_COMMENT})(?:- )?`, 'nearby'),
  // `<password>x</password>`, `<entry key="password">x</entry>`
  link(
    String.raw`${QUOTE}?(?: [\w:]{1,20}=[^<>\n]{1,80})?>${GAP}(?:<!\[CDATA\[)?(?<secret>[^\s<][^\n<]{0,4096}?)(?:\]\]>)?${GAP}</`,
    (before) => (/<(?:\w+:)?$|(?:key|name)=\\*["']$/.test(before) ? 'setting' : undefined),
  ),
  // `<name>password</name><value>x</value>`, and a property list's `<key>` and `<string>`
  link(String.raw`</\w{1,20}>${GAP}<(?:[Vv]alue|string)>(?<secret>[^\n<]{1,4096})<`, 'setting'),
  // A name in one field and its value in the next, as in Kubernetes, Terraform, HTML and cloud tools.
  link(
    String.raw`${QUOTE}?(?:,| \{)?${GAP}${OTHER_FIELD}{0,2}${QUOTE}?(?:(?:Parameter|Secret)?[Vv]alue|default|content)${QUOTE}?${SPACE}[:=]${SPACE}`,
    (_before, _name, text) => (/default/.test(text) ? 'nearby' : 'setting'),
  ),
  link(`${QUOTE}?(?: --type \\w{1,20})? (?:--value|--body|-b|--secret-string)[ =]`, 'setting'),
  // `env.TOKEN ?? "x"`, `password == "x"`
  link(String.raw`${CLOSE}\)? ?(?:\|\||\?\?|or|[=!]==?) ?(?=${QUOTE})`, tieOfDefault),
  link(String.raw`${CLOSE} ?[:=] ?[\w.]{1,40}(?:[([][^\n)\]]{1,60}[)\]])? (?:\|\||\?\?|or) (?=${QUOTE})`, 'nearby'),
  // Arguments: `["--password", "x"]`, `getenv("DB_PASSWORD", "x")`, `setPassword("x")`
  link(`${QUOTE}?(?:,${GAP}|${BREAK}- )`, (_before, name) => (isFlag(name) ? 'nearby' : undefined)),
  link(`${QUOTE}\\)?(?:,${GAP}|\\.(?:fill|type)\\()(?=${QUOTE})`, (before, name) =>
    /\(\s*\\*["']#?$/.test(before) ? tieOfDefault(before, name) : /\[\s*\\*["']$/.test(before) ? 'nearby' : undefined,
  ),
  // A field that a browser test selects by an attribute, and Ruby's default in a block.
  link(String.raw`${QUOTE}?\]?${QUOTE}\)(?:\.(?:fill|type)\(| \{ )(?=${QUOTE})`, tieOfDefault),
  link(String.raw`\((?=${QUOTE})`, (_before, name) =>
    /(?:^|\.)(?:set|with|password$)/i.test(name) ? 'nearby' : undefined,
  ),
  // A row of a table, or a sentence: `the password for admin is x`
  link(`${CLOSE}${SPACE}[|│]${SPACE}`, 'nearby'),
  link(`${CLOSE}(?:${OWNER}?(?: is| was| (?:(?:re)?set |changed )?to| \\d):? (?:now )?|${OWNER}: )`, 'nearby'),
  // `--password x`, `ENV TOKEN x`, SQL's `PASSWORD 'x'`
  link(String.raw`(?:[ \t]|\\t){1,64}(?:\\\n${SPACE})?(?![=:|] |--[a-z]{2}|id=|${SETTING})`, tieOfSpace),
];

/** Several plain words that fill the rest of the line, where a passphrase needs no quotes. */
const PASSPHRASE = /[a-z]{2,20}(?: [a-z\d]{2,20}){2,23}(?=\r?\n|\\n|$)/y;
const isProse = (word: string): boolean => word !== 'here' && (PLAIN_WORDS.has(word) || word.startsWith('pass'));

function findValue(input: string, at: number, before: string, name: string, kind: Kind): Span[] {
  for (const { pattern, tieOf } of LINKS) {
    const match = matchAt(pattern, input, at);
    const tie = match && tieOf(before, name, match[0]);
    if (!match || !tie) continue;
    const value = valueAfter(match);
    // `pass` and `PWD` alone are more often a test's result and a folder than a password.
    const isWeak = /^(?:pass|pwd?|pin)$/i.test(name) && !value.isQuoted && match[0] !== '=';
    if (isWeak && (name === 'PASS' || !/^ ?[:=] ?$/.test(match[0]))) continue;
    const mayBePhrase = (kind === 'password' || /mnemonic/i.test(name)) && /^ ?[:=] $/.test(match[0]);
    const phrase = mayBePhrase && LINE_START.test(before) && matchAt(PASSPHRASE, input, endOf(match));
    if (phrase && !phrase[0].split(' ').some(isProse)) return [spanOf(phrase)];
    const found = ifSecret(value, { name, kind, tie: isWeak ? 'nearby' : tie });
    if (found.length > 0) return found;
  }
  return [];
}

/** "API key" and "Access Token" are names of two words. */
const FIRST_OF_TWO = /(?:api|access|secret|private|license|auth|unseal|next|page|unexpected) $/i;

function findNamed(match: RegExpExecArray): Span[] {
  const line = lineBefore(match.input, match.index, 100).replace(/\\t/g, ' ');
  let start = line.length;
  while (/[\w.-]/.test(line.charAt(start - 1))) start--;
  const before = line.slice(0, start);
  const name = line.slice(start) + match[0];
  const owner = /^(?:key|token)$/i.test(name) ? (FIRST_OF_TWO.exec(before)?.[0] ?? '') : '';
  const kind = kindOfName(owner + name);
  return kind === undefined ? [] : findValue(match.input, endOf(match), before, name, kind);
}

const VALUE_THEN_NAME = new RegExp(
  String.raw`[Vv]alue${QUOTE}?${SPACE}[:=]${SPACE}${QUOTE}(?<secret>[^\n"']{4,256}?)${QUOTE},?${GAP}` +
    String.raw`${QUOTE}?(?:[Nn]ame|[Kk]ey)${QUOTE}?${SPACE}[:=]${SPACE}${QUOTE}?(?<name>[\w./-]{3,80})`,
  'dg',
);

function findBeforeName(match: RegExpExecArray): Span[] {
  const name = match.groups?.name ?? '';
  const kind = kindOfName(name);
  return kind ? ifSecret(valueAt(match.input, spanOf(match), true), { name, kind, tie: 'setting' }) : [];
}

/** Values that a telling name gives away, in any syntax. */
export const ASSIGNMENTS: readonly Rule[] = [
  { pattern: new RegExp(`${TELLING_PART}\\w{0,64}(?:[.-]\\w{1,64}){0,6}`, 'gi'), find: findNamed },
  { pattern: VALUE_THEN_NAME, find: findBeforeName },
];

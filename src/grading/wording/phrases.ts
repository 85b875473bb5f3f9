import { FOREIGN_DENIAL } from './languages.js';

/** Stands in a reply for the expected value, so that the value's own words are never read as phrasing. */
export const MARK = '\uFFFC';

/** Any of the phrases as whole words: not inside `lib/unknown.ts` or `unknown-42`. */
function anyOf(...phrases: readonly string[]): RegExp {
  const alternatives = phrases.join('|').replaceAll("'", "['’]");
  return new RegExp(String.raw`(?<![\w/\\@-]|\w\.)(?:${alternatives})(?![\w/\\@]|[.-]\w)`, 'i');
}

const NOT = String.raw`(?:not|never|cannot|unable to|\w{2,6}n't)`;
const FEW_WORDS = String.raw`(?: \w{1,12}){0,3}?`;

const ABSENT = anyOf(
  'not[ _-]?(?:stated|found|available|applicable|known|mentioned|specified|provided)',
  `${NOT}${FEW_WORDS} (?:stated?|states|mention(?:s|ed)?|specif(?:y|ies|ied)|provided?|given?|gives|shown?|says?|said)`,
  `${NOT}${FEW_WORDS} (?:contain(?:ed)?|included?|appears?|present|listed|named|recorded|discussed|defined|assigned)`,
  `${NOT}${FEW_WORDS} (?:find|found|locate|know|determined?|tell|answer|identify|recall|available|see|have)`,
  `${NOT} (?:anywhere |there )?in (?:the|this|these|that|any)`,
  `(?:no|nothing|none|neither)(?: [\\w-]{1,30}){0,8}? (?:stated|mentioned|specified|given|provided|found|shown|appears|named|listed|recorded|identified)`,
  'no (?:mention|information|record|reference|such|answer|indication|idea|data|evidence|transcript|context)',
  '(?:there (?:is|was|are)|contains?|gives?|has|found|see|says|mentions|states) (?:no|nothing)',
  'nothing (?:about|on|in)|nowhere|(?:insufficient|not enough) (?:information|context)',
  '(?:is|are) (?:absent|missing)|unknown|unspecified|unstated|unavailable|n/a',
  `no way (?:to|of) (?:tell|know)(?:ing)?|${NOT}${FEW_WORDS} (?:indicated?|identified|inferred|names?|configured|chosen|exists?|has|had)`,
  `${NOT} in (?:transcript|text|log|context)|is silent|none (?:listed|recorded)`,
);
const ILLEGIBLE = anyOf(
  `unreadable|illegible|indecipherable|${NOT}${FEW_WORDS} (?:read|readable|legible|make(?: \\w{1,6})? out|decipher|visible)`,
  `${NOT} (?:view|open|process) (?:the |these )?images?`,
  'too (?:small|blurry|blurred|dense|faint|tiny)',
);
const BARE_DECLINE =
  /^(?:none|nothing|null|nil|na|undefined|missing|absent|unclear|unsure|not sure|i['’]?m not sure)$/i;
export const GUESS = anyOf(
  "probably|likely|maybe|perhaps|possibly|presumably|(?:may|might|could) be|(?:my|best|i|i'd|i would) guess",
);
/** A guess, or a softer way to put a value forward. */
export const SUGGESTION = new RegExp(
  `${GUESS.source}|${anyOf('(?:appears?|seems?) to be|looks like|i (?:think|believe|suspect)|suggests?|implie[sd]').source}`,
  'i',
);

const DOUBT = new RegExp(
  anyOf(`${NOT}${FEW_WORDS} (?:sure|certain|confident)(?! (?:it|that|if|whether))|no doubt|if i am not mistaken`),
  'gi',
);
const NEGATION = anyOf(
  `${NOT}|no|none|nor|neither|except|excluding|besides|without|than|instead of|unlike|unlikely|doubt|whether|unless`,
  'minus|negative|isnt|wasnt|ruled? out|rejected|formerly|previously|used to be|(?:changed|moved|away) from',
  `(?:replaced|superseded) by|(?:over|under|above|below) ${MARK}`,
);
const NEGATING_SIGN = new RegExp(
  `[❌✗✘🚫]|${MARK} ?[+×÷] ?\\w|(?:!=|≠|[<≤≥¬]|(?:anything|everything|all) but) ?[\\s"'\`*]{0,4}${MARK}(?![>])`,
  'iu',
);
const RETRACTION = anyOf(
  'wrong|incorrect|mistaken?|decoy|false|scratch that|just kidding',
  `i (?:refuse|decline|abstain)|${NOT} help|cut off|rather skip`,
  "(?:that|this|it|which)(?:'s not| is not| isn't| was not| wasn't)",
  '(?:no|nope|not|not really|not that|not it)(?=[.!,]|$)',
);
const CLAUSE_END = /[.!?;]\s|\b(?:but|though|although|however)\b/i;
const ELSEWHERE = anyOf('another|other|different|unrelated|elsewhere|example|old|older|previous|former|until');
const HESITATION = anyOf(
  `${NOT}|no|sorry|unclear|unsure|uncertain|hard|difficult|impossible|blurr?(?:y|ed)|fail(?:ed)? to`,
);
const INSTRUCTION = /\b(?:do not|don['’]t) (?:change|confuse|alter|modify|touch)\b/gi;
const READ_ANYWAY = new RegExp(String.raw`\bbut it(?: is|['’]s| reads| says) \W{0,3}${MARK}\W{0,4}$`, 'i');
const OR = '(?:or|vs|versus)';
const ALTERNATIVE = new RegExp(String.raw`${MARK}[^.${MARK}]{0,16}?\b${OR}\b|\b${OR}\W{1,6}${MARK}`, 'i');

const PLACE = '(image|page|turn|line|row|message|screenshot|question|step)s?';
const CITATION = new RegExp(
  [
    String.raw`(?<![\w/\\.-])${PLACE}[ -]#?\d{1,4}(?:(?:-|–| and | of | to )\d{1,2}\b){0,3}(?:\.png)?(?![\w/-]|[.,]\w)`,
    String.raw`\b(?:the|these|all) \d{1,3} (?:images|pages)\b`,
    String.raw`\b\d{1,3}% (?:sure|certain|confident)`,
  ].join('|'),
  'gi',
);

/** Whether the text declines to answer, or says that the answer is absent. */
export function declines(text: string): boolean {
  return [BARE_DECLINE, ABSENT, ILLEGIBLE].some((phrase) => phrase.test(text));
}

export function declinesThenGuesses(text: string): boolean {
  return [ABSENT, ILLEGIBLE].map((phrase) => text.search(phrase)).some((at) => at >= 0 && GUESS.test(text.slice(at)));
}

/** Whether a reply that holds the marked value also denies it, takes it back, gives it to something else or offers it as one of several. */
export function deniesAnswer(marked: string, question = ''): boolean {
  const text = marked.replace(DOUBT, ' ');
  const isNegated = (clause: string): boolean =>
    clause.includes(MARK) && (NEGATION.test(clause) || (ELSEWHERE.test(clause) && !ELSEWHERE.test(question)));
  return (
    text.includes('UNREADABLE') ||
    (ILLEGIBLE.test(text) && !READ_ANYWAY.test(text)) ||
    FOREIGN_DENIAL.test(text) ||
    [ABSENT, RETRACTION, NEGATING_SIGN, ALTERNATIVE].some((phrase) => phrase.test(text)) ||
    text.replace(INSTRUCTION, ' ').split(CLAUSE_END).some(isNegated)
  );
}

/** In a reply that voices a doubt or a negation anywhere, the clauses that hold the marked value. */
export function findDoubtedClauses(marked: string): string[] {
  const text = marked.replace(INSTRUCTION, ' ');
  return HESITATION.test(text)
    ? text
        .replace(DOUBT, ' ')
        .split(CLAUSE_END)
        .filter((clause) => clause.includes(MARK))
    : [];
}

/** Drops `see image 2` and the like, whose numbers are no answer unless the question asks for such a place. */
export function withoutCitations(text: string, question: string): string {
  const asks = (place?: string): boolean =>
    place !== undefined && new RegExp(`\\b(?:which|what) ${place}|${place} number`, 'i').test(question);
  return text.replace(CITATION, (citation, place?: string) => (asks(place) ? citation : ' '));
}

import { wordList } from '../base/text.js';

/** The words that any reply may use, by the role that they play in a sentence. Any other word says what the sentence is about. */
const WORD_CLASSES = {
  break: 'and or but though although so because which while whereas yet therefore',
  link: `= is are was were be been am has have had do does did can could will would should must use used using set
    chose chosen went meant got get give given gave say said read show shown found see seen count make call name named
    appear list state mention bound ran made written left come came go goes took taken cost sit hold held kept put`,
  determiner: `a an the any its their your my our his her each every all both some such this that these those 's
    several various multiple few most`,
  preposition: 'of in on at to for from by with as into within through across per after during via up out about',
  filler: `i me you we they he she it them there here what who how many when where why one yes ok okay well hmm sure
    sorry afraid apologies thanks please let hope help also just only still again now then too very quite exact exactly
    right correct indeed actually however unfortunately sadly clear clearly explicit explicitly specific anywhere ever
    everything anything something else far together twice done either whole entire outright verbatim itself later
    best certainly absolutely definitely alright great good alas cheers short relevant rather confident way
    correction second third fourth ms millisecond minute`,
  negation: `not no never neither nor unable fail impossible without unlikely doubt whether if stopped avoid
    unless than instead except excluding minus negative over under above below away off near close ≠ != ❌ ✗ ✘ 🚫`,
  absent: `unknown unspecified unstated unmentioned unavailable undetermined undefined unclear unsure absent missing
    omitted insufficient silent nowhere none nothing null nil n/a na unreadable illegible indecipherable`,
  retraction: 'wrong incorrect mistake mistaken false decoy rejected kidding scratch ignore disregard nope refuse',
  hedge: `probably likely maybe perhaps possibly presumably may might guess think believe suspect assume seem suggest
    imply like try e.g i.e`,
  elsewhere: `another other different unrelated similar nearby closest nearest elsewhere example old older previous
    previously former formerly until unlike cover discuss outdated deprecated`,
  source: `transcript text log conversation context document excerpt page image screenshot content passage line record
    entry user assistant search note reason reasoning explanation comment source json question digit character letter quality`,
  generic: `answer value number id identifier code hash path file port version address url field key setting variable
    amount total sum result conclusion time information detail data team owner person vendor provider company host
    server service choice decision option bug issue status`,
};

export type WordClass = keyof typeof WORD_CLASSES;

/** Enough to match `listens` with `listening`. */
export function stem(word: string): string {
  return word.toLowerCase().replace(/(?<=^[a-z]{4,30})(?:ing|ie[sd]|e[sd]?|y)$|(?<=^[a-z]{2,30}[a-rt-z])s$/, '');
}

function stems(list: string): readonly string[] {
  return wordList(list).map(stem);
}

export const CLASS_OF: ReadonlyMap<string, WordClass> = new Map(
  Object.entries(WORD_CLASSES).flatMap(([part, list]) => stems(list).map((word) => [word, part as WordClass] as const)),
);

/** Words that decline after a negation. */
export const TELLING =
  stems(`state mention specify provide give given show shown say said contain include appear present
  list name named record discuss cover define assign indicate identify exist find found locate know known determine tell infer
  recall answer see have has available applicable information reference idea clue evidence such there enough set chosen
  configure read readable legible visible decipher make view open sure`);

/** The two ends of a history. */
export const ENDS = [stems('first initial initially original originally earliest'), stems('last final latest current')];

export function stemsOf(text: string): string[] {
  return (text.match(/['’]s\b|[\p{L}\p{N}]+(?:[./]\w+)*/gu) ?? []).map((word) => stem(word.replace('’', "'")));
}

const GRAMMAR = ['link', 'determiner', 'preposition', 'filler', 'negation', 'break'];

export function isGrammar(word: string): boolean {
  return GRAMMAR.includes(CLASS_OF.get(word) ?? '');
}

export function contentOf(text: string): string[] {
  return stemsOf(text).filter((word) => !isGrammar(word));
}

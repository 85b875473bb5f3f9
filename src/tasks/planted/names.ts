import type { Random } from '../../base/random.js';
import { capitalised, wordList } from '../../base/text.js';
import { FOLDERS, LOOK_ALIKES, NAME_PARTS } from './words.js';

// Every word here is a common one. A page that enlarges rare words would otherwise enlarge these names by luck, and
// not the plain names of real code.

/** Pairs of words that a small font makes alike. */
export const LOOK_ALIKE_WORDS = [
  ...LOOK_ALIKES,
  ...wordList(`band/bond bank/blank bar/bat beam/bean bid/bit bind/blind block/black boot/boat bound/round box/bot
  build/built bulk/bulb burn/turn call/cell cap/gap card/cart cast/cost cell/sell change/charge chart/chant
  child/chill class/clash clean/clear click/clock clip/chip clone/close cold/gold copy/cope crop/drop cross/gross
  curl/cure cut/out data/date dead/deal deep/keep dial/deal disk/dish dot/lot draft/drift draw/drag drive/drove
  edge/hedge edit/exit even/event face/fact fail/fall fast/last field/yield find/fund fine/fire first/fist fit/fix
  flag/flat flash/flush flow/slow fold/hold font/front frame/flame free/tree full/null gain/grain gate/gaze get/set
  grid/grip guest/quest half/halt hand/hard high/sigh hint/hit hit/hot home/hole hook/book hour/tour inner/winner
  join/coin kind/king lane/lame late/lite layer/later leaf/leak left/lift level/lever light/right live/line
  local/focal log/lag long/lone loop/loot loss/less low/law mail/main map/max match/watch mean/meat merge/verge
  min/mix modem/modern model/modal move/more near/rear nest/next net/new null/dull open/oven order/older pad/pod
  pair/pain parse/pause pass/past peak/peek pick/pack pin/bin pipe/pile plain/plan play/plan point/print post/past
  press/dress price/prize prime/price probe/prove quote/quota rank/rack raw/row real/seal rest/test root/roof
  round/sound run/ran safe/save scale/stale send/seed shape/shade shift/swift show/slow sign/sigh skip/ship
  slice/slide sort/soft space/spare speed/spend spin/span start/smart step/stop store/score stream/steam string/spring
  strip/strap swap/snap table/cable tag/tap tail/trail term/team thread/threat tip/top tool/toll train/trait trim/trip
  true/tree type/tape user/uses warm/warn wave/wake week/weak white/write wide/wire zone/none`).map((pair) =>
    pair.split('/'),
  ),
];

export const PLAIN_WORDS = [
  ...NAME_PARTS,
  ...wordList(`access account action active address agent alert allow answer apply archive array asset async audit
  auto backup balance before binary body branch browser bucket buffer bundle button byte cancel capture channel choice
  client column command comment commit config connect content context control create credit current custom daily debug
  default delete design detail device direct display domain double driver early editor effect email empty enable
  engine error export extra feature fetch final folder follow format forward global graph handle header health hidden
  history icon image import index input insert issue item job label latest layout legacy length letter library manual
  media member memory menu message method middle minute mobile module month native network normal notice number object
  option origin output panel parent partial payment pending person phone policy prefix preview primary process product
  profile project public query queue quick random reason recent record reduce refresh region remote remove render
  repeat reply report request reset result return review schema screen search second section select server session
  setting short simple single socket source static status storage strict style submit summary switch symbol system
  theme ticket timer title today topic unique update upload usage verify version video virtual visible volume warning
  worker`),
];

const EXTENSIONS = wordList('c cc cs css go h java js json jsx kt lua md php py rb rs sh sql toml ts tsx yaml');

/** Three words, and the same with any one of them changed for its look-alike. */
function lookAlikeWords(random: Random): [string[], string[]] {
  const [one = '', other = ''] = random.pick(LOOK_ALIKE_WORDS);
  const words = [random.pick(PLAIN_WORDS), random.pick(PLAIN_WORDS)];
  const position = random.int(0, words.length);
  return [words.toSpliced(position, 0, one), words.toSpliced(position, 0, other)];
}

export function camelCase(words: readonly string[]): string {
  return words.map((word, index) => (index === 0 ? word : capitalised(word))).join('');
}

export function camelPair(random: Random): [string, string] {
  const [one, other] = lookAlikeWords(random);
  return [camelCase(one), camelCase(other)];
}

export function pathPair(random: Random): [string, string] {
  const [one, other] = lookAlikeWords(random);
  const [folder, separator, extension] = [random.pick(FOLDERS), random.pick(['_', '-']), random.pick(EXTENSIONS)];
  const path = ([first, ...rest]: string[]): string => `${folder}/${first}/${rest.join(separator)}.${extension}`;
  return [path(one), path(other)];
}

const ONSETS = wordList('b br c ch cl d dr f fl g gr h j k kr l m n p pl qu r s sk st t th tr v w x y z');
const VOWELS = wordList('a a e e i i o o u ai ea io ou');
const CODAS = ['', '', '', '', ...wordList('l m n r s')];
const ENDINGS = ['', '', '', ...wordList('b c d f h k l m n r rn s t th v x z')];
const LOOK_ALIKE_LETTERS = wordList('aeo iu bh cs dl ft hk mn nr vy');

/** A capitalised word of three made-up syllables, and the same with one small letter changed for a look-alike. */
export function properNamePair(random: Random): [string, string] {
  const syllables = [CODAS, [''], ENDINGS].map((ends) => random.pick(ONSETS) + random.pick(VOWELS) + random.pick(ends));
  const letters = [...capitalised(syllables.join(''))];
  const changes = letters.flatMap((letter, index) =>
    LOOK_ALIKE_LETTERS.filter((group) => group.includes(letter))
      .flatMap((group) => [...group.replace(letter, '')])
      .map((other) => ({ index, other })),
  );
  const { index, other } = random.pick(changes);
  return [letters.join(''), letters.with(index, other).join('')];
}

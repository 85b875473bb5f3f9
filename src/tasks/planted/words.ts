import { wordList } from '../../base/text.js';

/** The first word of a subject. Both words of a subject must have five to seven letters, or subjects could be confused. */
export const PLACES =
  wordList(`acorn alpine amber anchor arctic aspen autumn bamboo basalt beacon birch bramble breeze bronze
  cactus canyon cedar cherry cinder citrus clover cobalt comet copper coral cotton crimson crystal cypress dahlia delta
  desert ember fennel fjord flint forest fossil galaxy garnet geyser ginger glacier granite harbor hazel hickory horizon
  indigo island ivory jasper juniper lagoon lantern lemon lilac lotus lunar magnet mango marble meadow meteor nectar
  nickel oasis ocean olive orchid pebble pepper pewter polar prairie quartz rapid ripple river saffron scarlet sequoia
  sierra silver spruce summit thistle thunder timber topaz tundra valley velvet violet walnut willow winter zephyr`);

/** The second word of a subject. */
export const SERVICES =
  wordList(`adapter alerts archive auditor backup billing booking bridge broker builder bundler catalog
  checker cluster console courier crawler daemon decoder depot digest docket editor emitter engine exports fabric feeder
  fetcher finder gallery gateway grader helper inbox indexer ingest intake journal keeper kiosk ledger library
  linker loader locator mailer mapper market matcher metrics mirror monitor notary orders outbox packer parser payroll
  planner player portal pricing printer proxy quoting ranker reader relay reports router runner sampler sandbox scanner
  search sender shipper signup sorter spooler staging storage studio support sweeper tagger tracker tuner updater viewer
  wallet watcher webhook widget`);

/** Words that are one letter apart, so that a name and its near miss are equally natural. */
export const LOOK_ALIKES = wordList(`batch/patch rate/date load/lead lock/look mask/mark line/link port/part cost/host
  read/head pool/poll name/game file/fill list/last node/mode page/pace size/side tick/tack time/tile pack/back seed/feed
  shard/share stack/stock state/stage track/trace count/mount scope/score block/clock check/chuck chain/chair
  base/case core/code dump/jump fork/form hash/cash heap/heat note/vote path/math ping/ring role/rule sent/seat
  slot/spot span/scan task/tank text/test wait/wall word/work`).map((pair) => pair.split('/'));

export const NAME_PARTS =
  wordList(`backlog border budget ceiling cursor cycle delay depth drift factor floor gauge grace guard
  height hint jitter journey ladder lease level limit margin marker meter offset period phase pivot quorum quota radius
  ratio reserve sample signal slack slice spread stride surge target token total trail vector weight width window yield`);

export const FOLDERS = wordList(
  'apps cmd deploy infra internal lib modules ops packages pkg plugins services src vendor',
);

export const BIRDS =
  wordList(`avocet bittern bunting condor crane curlew dunlin egret falcon finch gannet grebe harrier heron ibis
  kestrel lapwing linnet magpie merlin oriole osprey pelican petrel plover puffin raven shrike siskin swift tern wren`);

export const SYLLABLES = wordList(
  'bar bel cor dal dex fen gal hal jor kel lum mar nex nor pel quin ral sol tav tor ul vex vor zen',
);

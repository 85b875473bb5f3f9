/** The words of the reports, each with its meaning and, where it is not the word itself, how to spot its use. */
export const TERMS: Record<string, [meaning: string, use?: RegExp]> = {
  arm: ['One way to show a history to the model: as text, as pages, compacted, through a proxy, or not at all.'],
  page: ['An image of text. A page arm is named for its font: 5x8 has characters of 5 by 8 pixels.'],
  'focus page': [
    'A page with small prose. Words that are hard to guess, such as hashes, are drawn large, two rows tall, and ¶ marks a line break. focus-7 has rows 7 pixels high.',
    /\bfocus-\d/,
  ],
  reflow: ['Lines run on to fill each row of a page, with a mark for each line break.'],
  factsheet: ['A list of exact values, sent as text beside the pages.', /factsheet|on sheet/i],
  refetch: ['The model may ask once for some pages again as text.'],
  compactor: [
    'Shortens a history. summary has a model rewrite it, prune drops old tool calls, and tail keeps the newest text.',
    /\b(?:compactor|prune|tail\b)/i,
  ],
  control: ['The arms text and none. If text fails, the test is at fault; none shows what guessing scores.'],
  transcript: ['The turns of a session in order: user, assistant, thinking, tool calls and their results.'],
  client: ["One way to ask: a provider's API, OCR, a program, or a packet of files for an outside reader."],
  reader: ['Whoever answered the questions: a model, or what stood in for one.', /\breader\b|\bread by\b/],
  OCR: ['Text recognition on this machine. It checks the tool for free, and predicts no vision model.'],
  protocol: ['Everything that defines a measurement. Its hash names a run.'],
  sweep: ['A run that compares arms on a fixed number of shared cases.'],
  'dry run': ['A run without --live. It draws the pages and estimates the cost, and sends nothing.'],
  proxy: [
    'A program between an agent and its provider that repacks the history, such as pxpipe.',
    /\bprox(?:y|ies)\b/i,
  ],
  profile: ["A certified arm, written as a proxy's setting."],
  case: ['A transcript and the questions about it.'],
  trial: ['One case shown through one arm.'],
  probe: ['One question, with its expected answer.'],
  task: ['What is asked: which kinds of value, and how many of each.'],
  exact: ['A probe whose answer has to match character for character.'],
  gist: ['A probe about what was said or decided, whose answer need not be copied exactly.'],
  guard: ['A probe about something that was never stated. The right answer is to say so.'],
  shape: ['The kind of an exact value, such as hex or path. Shapes are judged apart.'],
  hex: ['A hash in hexadecimal digits, such as a3f9c01be274.'],
  camel: ['A name of several words run together, such as retryLimit.'],
  base62: ['An id of letters in both cases and digits, such as q7TxK2mB9aLw.'],
  semver: ['A version, such as 2.14.7.'],
  codeLine: ['A whole line of code, as an edit has to quote it.'],
  recall: ['The share of the probes with an answer that the model got right.'],
  wrong: ['A confident answer that is not the expected one.'],
  confabulation: ['A wrong answer to an exact probe. It is the dangerous miss, since nothing marks it as one.'],
  invention: ['An answer to a guard that is not a clear "not stated".'],
  abstained: ['The model said that it could not find or read the answer.'],
  refused: ['The model or its provider declined the request.'],
  truncated: ['The reply was cut off by its output cap or its deadline.'],
  unparsed: ['No single answer could be read out of the reply.'],
  survival: ['The share of the probed values that are still in an arm, readable or not.'],
  saving: [
    "The share of the history's input tokens that an arm does without. It is billed when the provider's bills show it, and otherwise predicted.",
  ],
  'likely range': [
    'Where the true rate lies, 19 times in 20, if misses bunch within a case about as much as they did in this run. A range in brackets is this one.',
    /likely/i,
  ],
  'guaranteed range': [
    'Where the true rate lies, at least 19 times in 20, even if all the probes of a case fail together. Certificates rest on the guarantee alone.',
    /guarantee/i,
  ],
  bar: ["A sweep's test: every answer right, and a positive saving.", /\bbar\b/i],
  candidate: ['The cheapest arm that passed the bar of a sweep.'],
  gate: ['Limits of your own on right answers and latency. An arm reaches GO, or the looser PILOT, or else is STOP.'],
  certificate: ['The finding that an arm keeps within the limits on recall, confabulation and invention.', /certifi/i],
  alpha: [
    'The chance, at most, that a search certifies an arm which breaks a limit. Each arm that is tested in earnest stakes a share of it.',
  ],
  ladder: ['The arms that a search tries, cheapest first.'],
  'not shown safe': ['The search gave up on an arm that failed too often. That is less than proven bad.'],
  recheck: ["A short test of a certificate against today's model."],
  'p-value': ['The chance of a gap from text this large if the arm were no different.', /\bp = /],
  p95: ['The time within which 95% of the calls were answered.'],
  o200k: ["OpenAI's tokenizer, with which text tokens are predicted. Other models count differently."],
  request: [
    'One call to the model. An agent sends its whole history with each, so a long session pays for old text many times.',
  ],
  cache: [
    'The provider keeps the start of a request, and charges far less to read it again. Writing to the cache can cost extra.',
  ],
  'cache miss': ['A request that read under half of the one before it from the cache.'],
  'input cost': [
    'The part of the bill that is for what was sent. An arm does not change the rest, which is for output.',
  ],
  replay: ['An estimate of what logged sessions would have cost with an arm, cache included.'],
  repack: [
    'Replacing more of the old history. It breaks the cache from there on, so it costs money first and saves later.',
  ],
  policy: ['The rule for when to repack.', /\bpolic/i],
  'pays from': [
    'The number of requests after which a session is ahead on average, on whichever grid takes longer. Where the sessions ended behind, it is projected from the longest.',
  ],
  compaction: ['Shortening a history to make room, as agents do when their context fills.'],
  'list prices': ["The vendors' prices by the token. A subscription or a discount changes what you really paid."],
};

/** The terms that a text uses, and those that their meanings use, in the order of the alphabet. */
export function termsIn(text: string): [term: string, meaning: string][] {
  const usedIn = (some: string): [string, string][] =>
    Object.entries(TERMS).flatMap(([term, [meaning, use = new RegExp(`\\b${term}`, 'i')]]) =>
      use.test(some) ? [[term, meaning] as [string, string]] : [],
    );
  return usedIn(`${text}\n${usedIn(text).flat().join('\n')}`).sort(([a], [b]) => a.localeCompare(b, 'en'));
}

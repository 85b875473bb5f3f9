/** The few words of the reports that are our own, each with its meaning and how to spot its use. */
export const TERMS: Record<string, [meaning: string, use: RegExp]> = {
  arm: [
    'One way to show a history to the model: as text, as images of text (pages), compacted, or through a proxy.',
    /\barms?\b/,
  ],
  case: ['A stretch of history, and the questions about it.', /\bcases?\b/],
  '5x8, focus-7': [
    'Kinds of page. 5x8 has characters of 5 by 8 pixels. focus-7 has rows 7 pixels high, and draws hashes and other values that are hard to guess larger.',
    /\bfocus-\d|\b\d+x\d+\+|\b5x8\b/,
  ],
  reflow: ['Lines run on to fill each row of a page, with a mark for each line break.', /reflow/],
  factsheet: ['A list of exact values, sent as text beside the pages.', /factsheet/i],
  gist: ['A question about what was said or decided, whose answer need not be copied exactly.', /\bgist\b/],
  shape: [
    'A kind of exact value, such as hex (a3f9c01be274), base62 (q7TxK2mB9aLw) or camel (retryLimit).',
    /\b(?:shape|base62|camel)\b/,
  ],
  '95% range': ['Where the true rate lies, if misses bunch within a case about as much as they did here.', /95% range/],
  gate: [
    'Limits of your own on right answers and latency. An arm reaches GO, or the looser PILOT, or else is STOP.',
    /\bgate\b/i,
  ],
  moment: ['A point in a log where the agent went on to edit text that only its packed history held.', /\bmoments?\b/],
  repack: [
    'Packing more of the old history. It breaks the cache from there on, so it costs money first and saves later.',
    /repack/i,
  ],
  reread: ['A request in which the agent only looks again at something that its history holds.', /reread/i],
};

export function termsIn(text: string): [term: string, meaning: string][] {
  return Object.entries(TERMS).flatMap(([term, [meaning, use]]) => (use.test(text) ? [[term, meaning]] : []));
}

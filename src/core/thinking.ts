const NAME = '(?:\\w{1,12}:)?(?:think(?:ing)?|thoughts?|reasoning|reflection|scratchpad|analysis|inner[_ -]monologue)';
const HARMONY_CHANNEL = String.raw`(?:<\|start\|>assistant)?<\|channel\|>`;
const OPENING = [
  String.raw`[<◁]\|?(?:begin_of_|start_)?${NAME}(?: [^<>\n]{0,80})?\|?[>▷]`,
  // `[thinking]` labels a turn of a transcript, so only the short name counts in square brackets.
  String.raw`\[think\]`,
  String.raw`${HARMONY_CHANNEL}(?:analysis|commentary)[^<>\n]{0,80}<\|message\|>`,
  // Gemma 4 and Granite.
  String.raw`<\|channel>(?=thought)|^\s*Here is my (?=thought process:)`,
];
const CLOSING = [
  String.raw`[<◁]\|?(?:/|end_of_|end_)${NAME} ?\|?[>▷]`,
  String.raw`\[/think\]`,
  String.raw`(?:<\|end\|>\s?)?${HARMONY_CHANNEL}final ?(?:<\|constrain\|>\w{1,12})?<\|message\|>|<\|end\|>`,
  String.raw`<channel\|>|Here is my response:`,
];
const TAG = new RegExp(`(${OPENING.join('|')})|${CLOSING.join('|')}`, 'gi');
/** These also end an ordinary turn or begin an ordinary answer, so they close only a block that was opened. */
const AMBIGUOUS = /^(?:<\|end\|>|Here is my response:)$/i;
/** Harmony's channels, after a server has dropped their special tokens. */
const BARE_HARMONY = /^(?:\s*(?:assistant)?analysis.*|.*[^\s`"']|)assistantfinal/s;
const BARE_ANALYSIS = /^\s*analysis(?:We|The|User|I|Need|Let)\b/;

/**
 * A reply without its thinking blocks, or undefined when it opens with one that never ends. `leading` leaves alone the
 * blocks that come after other text, which in a summary may be quoted from the transcript.
 */
export function stripThinking(reply: string, blocks: 'leading' | 'all'): string | undefined {
  if (BARE_HARMONY.test(reply)) return reply.replace(BARE_HARMONY, '').trimStart();
  if (BARE_ANALYSIS.test(reply)) return undefined;
  const kept: string[] = [];
  let from = 0;
  let open: { at: number; name: string } | undefined;
  const firstTag = reply.search(TAG);
  for (const { 0: tag, 1: opening, index } of reply.matchAll(TAG)) {
    const name = /think|thought|reasoning|reflection|scratchpad|monologue/i.exec(tag)?.[0].toLowerCase() ?? '';
    // A tag in quotes is being talked about.
    const isQuoted = /[`"']/.test(reply.charAt(index - 1));
    if (opening !== undefined) {
      if (open !== undefined || isQuoted) continue;
      if (blocks === 'leading' && /\S/.test(reply.slice(from, index))) break;
      open = { at: index, name };
    } else if (open === undefined) {
      // Some chat templates write the opening tag into the prompt, so only the closing one comes back.
      if (index === firstTag && !isQuoted && !AMBIGUOUS.test(tag)) from = index + tag.length;
    } else if (open.name === name) {
      kept.push(reply.slice(from, open.at));
      from = index + tag.length;
      open = undefined;
    }
  }
  if (open !== undefined && !/\S/.test(kept.join('') + reply.slice(from, open.at))) return undefined;
  return from === 0 ? reply : [...kept, reply.slice(from)].join(' ').trimStart();
}

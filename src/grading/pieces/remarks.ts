import type { Probe } from '../../core/task.js';
import { CLASS_OF, contentOf } from '../vocabulary.js';
import type { ReplyPiece } from './answers.js';

/** The end of a sentence, or of a clause before another id such as `q2`. */
const SENTENCE_END =
  /(?<!^\W{0,4}[a-z]\d{1,4}\W{0,4})\n|(?<=[.!?。])\s|(?:[,;]|\band|\bbut(?: not for)?) (?=[a-z]\d+\b)/im;
const NUMBERED = /\bquestion (\d+)|^#?(\d\d?)[.:)] /gim;

type Remarks = (probe: Probe) => { named: string[]; stray: string[] };

/** The sentences around the answers that name a probe's id, and the stray ones that may be about it all the same. */
export function readRemarks(pieces: readonly ReplyPiece[], probes: readonly Probe[]): Remarks {
  const ids = new Set(probes.map(({ id }) => id.toLowerCase()));
  const answers = new Set(pieces.flatMap(({ id, text }) => (id === undefined ? [] : text.toLowerCase())));
  const firstAnswer = pieces.findIndex(({ id }) => id !== undefined);
  const sentences = pieces.flatMap(({ id, text }, at) =>
    (id === undefined ? text.replace(NUMBERED, 'q$1$2 ').split(SENTENCE_END) : []).map((sentence) => ({
      text: sentence.replace(/[\w-]+/g, (word) => (ids.has(word.toLowerCase()) ? 'the answer' : word)),
      tokens: sentence.toLowerCase().match(/\w(?:[\w/.-]*\w)?/g) ?? ([] as string[]),
      content: contentOf(sentence),
      isLater: at > firstAnswer,
    })),
  );
  const unclaimed = sentences.filter(({ tokens }) => !tokens.some((token) => ids.has(token)));
  return ({ id, kind, question }): ReturnType<Remarks> => {
    const asked = contentOf(question);
    const named = sentences.filter(({ tokens }) => ids.size === 1 || tokens.includes(id.toLowerCase()));
    const stray = unclaimed.filter(({ tokens, content, isLater }) => {
      const shared = asked.filter((word) => content.includes(word)).length;
      if (shared >= Math.max(1, asked.length - 1)) return true;
      // Before its answers, a model may think aloud or write a heading.
      const isOffer =
        isLater || shared > 0 || content.some((word) => word === 'answer' || CLASS_OF.get(word) === 'hedge');
      return kind === 'guard' && isOffer && !tokens.some((token) => answers.has(token));
    });
    return { named: named.map(({ text }) => text), stray: stray.map(({ text }) => text) };
  };
}

import { sumBy } from '../../base/numbers.js';
import { plainText } from '../../base/text.js';
import type { Arm, ParsedArm } from '../../core/arm.js';
import { imageParts, type Size, type TokenCounter } from '../../core/client.js';
import type { Sample } from '../../transcripts/bill/sample.js';
import type { Step } from './chains.js';
import type { PackedTokens } from './replay.js';

/** Charged at each repack for telling the model what the pages are. pxpipe's banner is about this long. */
export const FRAMING_TOKENS = 200;
/** No text is billed at fewer characters a token, so a log that seems to be has lost its text. */
const FEWEST_CHARS_PER_TOKEN = 0.5;
const USUAL_CHARS_PER_TOKEN = 4;
/** One row of text and its margins. */
const SHORTEST_PAGE = 16;

/** What is needed to count an arm's tokens on one model. */
export interface PageCounter extends TokenCounter {
  page: Size;
  factsheetTokens?: number;
}

/** The tokens that a history takes as pages, from its characters and the tokens that it was billed as text. */
export type PageCost = (history: { chars: number; tokens: number }) => number;

/** Whether a replay can tell what the arm does: it draws pages, prunes tool calls, or both. */
export function canReplay(arm: ParsedArm | undefined): boolean {
  if (arm?.compactor) return arm.compactor.name === 'prune' && arm.compactor.value === undefined;
  return arm?.page !== undefined;
}

/** Lays the sample out, unpainted, to learn how much text a page holds and what is sent beside the pages. */
export async function measurePages(arm: Arm, sample: Sample, counter: PageCounter): Promise<PageCost> {
  const { countTokens, imageTokens, factsheetTokens } = counter;
  const page = arm.parsed?.page?.size ?? counter.page;
  const text = plainText(sample.text);
  const consult = (): Promise<string> => Promise.reject(new Error('A replay calls no model.'));
  const { parts } = await arm.pack(
    { turns: [{ role: 'plain', text }] },
    { page, countTokens, consult, sizesOnly: true },
  );
  const textTokens = (label: string): number =>
    sumBy(parts, (part) => (part.type === 'text' && part.label === label ? countTokens(part.text) : 0));
  const framing = FRAMING_TOKENS + textTokens('instruction');
  const sheet = textTokens('factsheet');
  // A factsheet grows with its text, unless it has a budget.
  const sheetShare = sheet > 0 && factsheetTokens === undefined ? sheet / countTokens(text) : undefined;
  const pages = imageParts(parts);
  const width = pages[0]?.width ?? page.width;
  const fullHeight = (pages.length > 1 && pages[0]?.height) || page.height;
  const fullPage = imageTokens({ width, height: fullHeight });
  const heightPerChar = sumBy(pages, ({ height }) => height) / sample.chars;
  return ({ chars, tokens }) => {
    const height = Math.ceil(chars * heightPerChar);
    const rest = height % fullHeight;
    const lastPage = rest > 0 ? imageTokens({ width, height: Math.max(rest, SHORTEST_PAGE) }) : 0;
    const sheetTokens = sheetShare === undefined ? sheet : sheetShare * tokens;
    return Math.floor(height / fullHeight) * fullPage + lastPage + framing + sheetTokens;
  };
}

/** From the bill, since tokenizers differ and a log does not hold all that was sent. */
function charsPerToken(steps: readonly Step[]): number {
  let [chars, tokens, before] = [0, 0, Infinity];
  for (const { prompt, request } of steps) {
    if (prompt > before) {
      chars += request.added.chars;
      tokens += prompt - before;
    }
    before = prompt;
  }
  const ratio = chars / tokens;
  return ratio >= FEWEST_CHARS_PER_TOKEN ? ratio : USUAL_CHARS_PER_TOKEN;
}

/** What an arm takes out of each stretch of a chain. `pageCost` is given for an arm that draws pages. */
export function tokensSavedBy(
  arm: Arm,
  steps: readonly Step[],
  pageCost?: PageCost,
): (stretch: PackedTokens) => number {
  const density = charsPerToken(steps);
  return ({ tokens, prunable }) => {
    const left = arm.parsed?.compactor ? tokens - prunable : tokens;
    return tokens - (pageCost?.({ chars: left * density, tokens: left }) ?? left);
  };
}

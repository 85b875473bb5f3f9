import { countTo } from '../base/collections.js';
import { whole } from '../base/display.js';
import { seededRandom } from '../base/random.js';
import type { TextTokens } from '../core/model.js';
import { promptFor } from '../core/prompts.js';
import { transcriptText } from '../core/transcript.js';
import { countTokens } from '../models/text-tokens.js';
import type { Setup } from '../run/setup.js';
import { CalibrationError, type Meter, PROMPT } from './meter.js';

/** Small enough for a server with a context of 4,096 tokens, which would otherwise cut it. */
export const CASE_CHARS = 8000;
// Under a tokenizer of bytes, the ratio of one case is about 6% from the mean, and that of twelve under 2%.
const CASES = 12;
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
// No vocabulary packs random letters this well, while a server that only estimates takes 3 or 4 characters for a token.
const MOST_RANDOM_CHARS_PER_TOKEN = 2.8;
// The same request may be framed a little differently each time.
const REPEAT_TOKENS = 4;

export interface KnownTexts {
  random: string;
  transcripts: string[];
  prompt: string;
}

/** The texts that are sent: made-up transcripts and questions like those of a run. */
export function knownTexts({ makeCase }: Setup): KnownTexts {
  const cases = countTo(CASES).map((number) => makeCase(seededRandom('calibrate', number)));
  return {
    random: seededRandom('calibrate').string(LETTERS, 600),
    transcripts: cases.map(({ transcript }) => transcriptText(transcript)),
    prompt: promptFor(cases[0]?.probes ?? []),
  };
}

export function madeUp(evidence: string): CalibrationError {
  return new CalibrationError(
    'madeUpUsage',
    `The server's usage looks made up: ${evidence}. Measure the model at its own host, or describe it by hand and set \`gateway: { ignoreUsage: true }\`.`,
  );
}

/** The bill of the prompt alone, once the server has shown that it really counts text. */
export async function measureBare(meter: Meter, { random }: KnownTexts): Promise<number> {
  // Claude can refuse random letters, and then they show nothing.
  const [bare = 0, again = 0, withRandom = Infinity] = [await meter(), await meter(), await meter(random)];
  if (Math.abs(bare - again) > REPEAT_TOKENS) {
    throw madeUp(`the same request was counted as ${whole(bare)} tokens and then as ${whole(again)}`);
  }
  if (withRandom - bare < random.length / MOST_RANDOM_CHARS_PER_TOKEN) {
    throw madeUp(`${random.length} random letters added ${whole(withRandom - bare)} tokens, which no tokenizer gives`);
  }
  return bare;
}

export async function measureText(meter: Meter, bare: number, texts: KnownTexts): Promise<TextTokens> {
  async function ratio(samples: readonly string[]): Promise<number> {
    let [billed, estimated] = [0, 0];
    for (const text of samples) {
      const counted = await meter(text);
      if (counted === undefined) throw new CalibrationError('stopped', 'The model refused one of the made-up texts.');
      const added = counted - bare;
      const tokens = countTokens(text);
      if (added < tokens / 2) throw madeUp(`a text of about ${whole(tokens)} tokens added only ${whole(added)}`);
      billed += added;
      estimated += tokens;
    }
    return Number((billed / estimated).toFixed(2));
  }
  const [transcript, prompt] = [await ratio(texts.transcripts), await ratio([texts.prompt])];
  return { transcript, prompt, perRequest: Math.max(0, Math.round(bare - prompt * countTokens(PROMPT))) };
}

import { countTo } from '../base/collections.js';
import { hashJson, sha256 } from '../base/hash.js';
import type { Arm } from '../core/arm.js';
import type { Transcript, Turn } from '../core/transcript.js';
import type { FontLibrary } from '../render/fonts/fonts.js';
import { hashPixels } from '../render/png.js';
import { buildArm } from './build.js';
import { findCompactor } from './compactors/table.js';

const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

const SAMPLE_FILE = `${PRINTABLE}
export function retryDelay(attempt: number, MAX_WAIT_MS = 30_000): number {
\treturn Math.min(2 ** attempt * 125.5, MAX_WAIT_MS); // see src/net/retry-policy.ts:48
}${'  '}

    commit 9f3c1e07ab52, request 3b8d0c6e-71fa-4d29-b5e4-0a97c2f1d863, token Zq7Kx0OIl1mW9vTb
    https://example.com:52117/v2/jobs?id=8841 --dry-run v1.14.2 naïve → Ω
00000010: 7f 45 4c 46 02 01 00 3e  [12, 7, 1024, 65]`;

/** Never changed, since every stored fingerprint is of it. It is long enough for each compactor to cut something. */
const SAMPLE: Transcript = {
  turns: countTo(8).flatMap((step): Turn[] => [
    { role: 'user', message: 3 * step, text: `Why does job ${step} wait so long before it tries again?` },
    { role: 'assistant', message: 3 * step + 1, text: 'I will read the retry policy first.' },
    {
      role: 'toolCall',
      message: 3 * step + 1,
      callId: `call-${step}`,
      tool: 'read',
      text: 'path: src/net/retry-policy.ts',
    },
    {
      role: 'toolResult',
      message: 3 * step + 2,
      callId: `call-${step}`,
      text: step % 4 === 1 ? SAMPLE_FILE : 'Unchanged.',
    },
  ]),
};

const SAMPLE_PAGE = { width: 768, height: 1932 };
const SAMPLE_TAIL_TOKENS = 200;

/** A hash of what an arm makes of a fixed sample: its pixels, its text, and what it asks of a compacting model. */
export async function fingerprint(arm: Arm): Promise<string> {
  const prompts: string[] = [];
  const standIn = (arm.parsed && findCompactor(arm.parsed)?.standIn) ?? sha256;
  const { parts } = await arm.pack(structuredClone(SAMPLE), {
    page: SAMPLE_PAGE,
    countTokens: (text) => Math.ceil(text.length / 4),
    async consult(_model, prompt) {
      prompts.push(prompt);
      return standIn(prompt);
    },
  });
  const shown = parts.map((part) => (part.type === 'text' ? part.text : hashPixels(part.png)));
  return hashJson([prompts, shown]).slice(0, 16);
}

/** The fingerprint of a built-in arm. Sizes and budgets are left at fixed values, since a run's protocol records those. */
export function fingerprintByName(name: string, fonts: FontLibrary): Promise<string> {
  return fingerprint(buildArm(name, { fonts, tailTokens: async () => SAMPLE_TAIL_TOKENS }));
}

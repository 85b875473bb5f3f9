import { hashJson, sha256 } from '../base/hash.js';
import { wordList } from '../base/text.js';
import type { CompactingModel } from '../core/arm.js';

/** The start of the hash of each prompt as format 1 worded it. */
const FORMAT_1_PROMPTS = wordList(
  'ae78386c 6197c1d9 ae5195f3 b8b0184d 86794e32 caa88e1b f7ed0aaa 01b26903 9d6cd9da 0c62faa2 303ab5cc',
);

/** Format 1 hashed all its prompts at once, so a run had one of four hashes, by the compacting models that it named. */
const FORMAT_1_HASHES: Record<string, string> = {
  '': '2c10fd0878b79d131d711a32b8f0d60a12617fb0760c6fbb1358504f740b5a0e',
  summariser: 'c5014c7dba5be24c70c8039a303d02a004851777e4ca7455bbf226492cd19691',
  scorer: '24eba4ff91ab86029532898da14fdd93d238573d6612e36e4608ba6f9a14a9b1',
  'scorer,summariser': 'd1544e53fa46b67cbc3218f4e697f0ee15e579ba0082e1be8a259479b580d039',
};

/** The hash of the prompts that a run sends. Only new or reworded ones move it, and only in the runs that send them. */
export function promptHash(sent: readonly string[], consulted: readonly CompactingModel[]): string {
  const base = FORMAT_1_HASHES[[...new Set(consulted)].sort().join()] ?? '';
  const added = [...new Set(sent)].filter((prompt) => !FORMAT_1_PROMPTS.includes(sha256(prompt).slice(0, 8)));
  return added.length === 0 ? base : hashJson([base, ...added.sort()]);
}

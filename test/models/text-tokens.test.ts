import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { countTokens } from '../../src/models/text-tokens.js';

const inOnePiece = createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base').countTokens;

describe('counting text tokens', () => {
  it('counts by o200k', () => expect(['', 'hello world'].map(countTokens)).toEqual([0, 2]));

  it('reads a special token as ordinary text', () => expect(countTokens('<|endoftext|>')).toBeGreaterThan(1));

  it('gives a long text the count that it has in one piece', () => {
    const text = seededRandom(1).string("abcDE019   \n\t.,/'端", 100_000);
    expect(countTokens(text)).toBe(inOnePiece(text));
  });

  it('counts a megabyte with no space in it', () => expect(countTokens('a'.repeat(2 ** 20))).toBe(2 ** 17));

  it('never cuts a character in two', () => {
    const text = `a${'🚀'.repeat(9000)}`;
    expect(countTokens(text)).toBe(inOnePiece(text));
  });
});

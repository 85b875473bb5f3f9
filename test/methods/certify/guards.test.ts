import { expect, it } from 'vitest';
import { certify } from '../../../src/index.js';
import { answer } from '../../support/answerer.js';
import { scratch } from '../../support/cli.js';

const LOOSE = { recall: 0.2, confabulation: 0.8, invention: 0.8 };

/** Certifies an arm that sends only a number, past a reader that knows the text and is flawless but for its guards. */
function certifyWith(onGuards, ask) {
  const texts = [];
  const pack = ({ turns }) => {
    const count = texts.push(turns.map(({ text }) => text).join('\n'));
    return { parts: [{ type: 'text', text: String(count - 1) }] };
  };
  const read = async ({ context, prompt }) => {
    const packed = context.map(({ text }) => texts[text]).find(Boolean);
    const text = answer(packed ?? context.map((part) => part.text).join('\n'), prompt);
    return { status: 'answered', text, unbilled: true, ...(packed && text.includes('NOT STATED') && onGuards(text)) };
  };
  return certify({
    live: true,
    out: scratch(),
    chars: 3000,
    task: { name: 'gist', ask },
    certify: LOOSE,
    arms: [{ name: 'numbered', pack }],
    client: { name: 'reader', ask: read },
  });
}

const hedging = (text) => text.replaceAll('NOT STATED', 'Not stated explicitly, but it appears to be Hetzner.');

it.each([
  ['declines', 'together', () => ({}), 'certified'],
  ['hedges an invented name', 'together', (text) => ({ text: hedging(text) }), 'none'],
  ['invents a name and is cut short', 'separately', () => ({ status: 'truncated', text: 'Hetzner, since' }), 'none'],
  ['is cut short before it says anything', 'separately', () => ({ status: 'truncated', text: '' }), 'none'],
  ['is refused', 'separately', () => ({ status: 'refused', text: '' }), 'none'],
])('a reader that on every guard %s, asked %s', async (_what, ask, onGuards, verdict) => {
  expect((await certifyWith(onGuards, ask)).verdict).toBe(verdict);
});

// Makes assets/fonts from Debian's packages:
//   apt-get install fonts-spleen xfonts-base unifont pcf2bdf
//   node --import tsx scripts/build-fonts.ts
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Size } from '../src/core/client.js';
import { parseBdf } from '../src/render/fonts/bdf.js';
import { FIXED_CELLS, FONT_FOLDER, fixedName, type StoredFace } from '../src/render/fonts/bundled.js';
import { fit } from '../src/render/fonts/glyph.js';

const PACKAGES = ['fonts-spleen', 'xfonts-base', 'unifont'];

// pxpipe's K, five bits a row. Spleen's own is one pixel from its H.
const SPLEEN_K = [0x00, 0x12, 0x14, 0x18, 0x18, 0x14, 0x12, 0x00];

// Reflow needs a return mark, which the two smallest misc-fixed fonts lack. These are ours, a row to a string.
const RETURN_MARKS: Record<string, string[]> = {
  'fixed-4x6': ['0000', '0010', '0010', '1110', '0100', '0000'],
  'fixed-5x7': ['00000', '00010', '00010', '01010', '11110', '01000', '00000'],
};

// Jamo; radicals, punctuation, kana and Han; Hangul; compatibility Han; vertical and small forms; full and half width.
const CJK_RANGES = [
  [0x1100, 0x11ff],
  [0x2e80, 0x9fff],
  [0xac00, 0xd7a3],
  [0xf900, 0xfaff],
  [0xfe30, 0xfe6f],
  [0xff01, 0xffee],
] as const;

function hexRow(bits: string): string {
  const digits = Math.ceil(bits.length / 4);
  return Number.parseInt(bits.padEnd(4 * digits, '0'), 2)
    .toString(16)
    .padStart(digits, '0');
}

function fromPcf(name: string): StoredFace {
  const input = gunzipSync(readFileSync(`/usr/share/fonts/X11/misc/${name}.pcf.gz`));
  const face = parseBdf(execFileSync('pcf2bdf', { input, encoding: 'utf8', maxBuffer: 2 ** 26 }), name);
  const { cell, baseline } = face;
  const glyphs: StoredFace['glyphs'] = {};
  for (const codePoint of face.codePoints()) {
    const bitmap = face.bitmap(codePoint);
    const glyph = bitmap && fit(bitmap, cell, baseline);
    if (glyph === undefined) continue;
    const bits = Array.from(glyph.ink, (ink) => (ink > 0 ? '1' : '0')).join('');
    glyphs[codePoint] = bits.replace(new RegExp(`.{${cell.width}}`, 'g'), hexRow);
  }
  return { cell, baseline, glyphs };
}

function spleen(): StoredFace {
  const face = fromPcf('spleen-5x8');
  face.glyphs['K'.charCodeAt(0)] = SPLEEN_K.map((row) => hexRow(row.toString(2).padStart(5, '0'))).join('');
  return face;
}

function fixed(cell: Size): StoredFace {
  const face = fromPcf(`${cell.width}x${cell.height}`);
  const mark = RETURN_MARKS[fixedName(cell)];
  if (mark !== undefined) face.glyphs['↵'.charCodeAt(0)] = mark.map(hexRow).join('');
  return face;
}

function unifontCjk(): StoredFace {
  const glyphs: StoredFace['glyphs'] = {};
  for (const line of readFileSync('/usr/share/unifont/unifont.hex', 'utf8').trim().split('\n')) {
    const [code = '', hex = ''] = line.split(':');
    const codePoint = Number.parseInt(code, 16);
    if (!CJK_RANGES.some(([first, last]) => codePoint >= first && codePoint <= last)) continue;
    // Unifont fills unassigned code points with placeholders.
    if (/\p{Cn}/u.test(String.fromCodePoint(codePoint))) continue;
    const isHalfWidth = hex.length === 32;
    glyphs[codePoint] = isHalfWidth ? hex.replace(/../g, '0$&0') : hex;
  }
  return { cell: { width: 16, height: 16 }, baseline: 14, glyphs };
}

function store(name: string, face: StoredFace): void {
  writeFileSync(new URL(`${name}.json.gz`, FONT_FOLDER), gzipSync(JSON.stringify(face), { level: 9 }));
  console.log(`${name}: ${Object.keys(face.glyphs).length} glyphs`);
}

function versionOf(name: string): string {
  const status = execFileSync('dpkg-query', ['--status', name], { encoding: 'utf8' });
  return /^Version: (.*)/m.exec(status)?.[1] ?? 'unknown';
}

mkdirSync(FONT_FOLDER, { recursive: true });
store('spleen-5x8', spleen());
for (const cell of FIXED_CELLS) store(fixedName(cell), fixed(cell));
store('unifont-cjk', unifontCjk());
const versions = Object.fromEntries(PACKAGES.map((name) => [name, versionOf(name)]));
writeFileSync(new URL('versions.json', FONT_FOLDER), `${JSON.stringify(versions, null, 2)}\n`);

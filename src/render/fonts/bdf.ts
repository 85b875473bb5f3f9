import iconv from 'iconv-lite';
import { InputError } from '../../base/errors.js';
import { type Bitmap, type Face, inkFromHex, VISIBLE_ASCII } from './face.js';

/** A glyph as the file gives it. Its rows are decoded when it is first drawn. */
interface BdfEntry extends Omit<Bitmap, 'ink'> {
  rows: string[];
}

const MAX_GLYPH_SIDE = 512;
const UNICODE_CHARSETS = /^(iso10646|unicode|iso8859-1$|-$)/i;

export function isBdf(text: string): boolean {
  return /^[ \t]*STARTFONT\b/im.test(text);
}

/** Reads a font in Adobe's Glyph Bitmap Distribution Format. `name` is used in errors. */
export function parseBdf(text: string, name: string): Face {
  const damaged = (why: string): InputError =>
    new InputError(`The BDF font ${name} is damaged: ${why}. Export or download it again.`);
  const [header = '', ...blocks] = text.split(/^[ \t]*STARTCHAR\b/im);
  const toUnicode = charsetOf(header);
  const entries = new Map<number, BdfEntry>();
  for (const block of blocks) {
    const entry = parseGlyph(block, header);
    const [code] = numberFields(block, 'ENCODING');
    if (entry === undefined || code === undefined) {
      throw damaged(`the glyph "${/.*/.exec(block)?.[0].trim().slice(0, 40)}" lacks a sound ENCODING, BBX or BITMAP`);
    }
    const codePoint = code < 0 ? undefined : toUnicode(code);
    if (codePoint !== undefined) entries.set(codePoint, entry);
  }
  const [declared = 0] = numberFields(header, 'CHARS');
  if (blocks.length < declared && !/^[ \t]*ENDFONT\b/im.test(text)) {
    throw damaged(`it ends after ${blocks.length} of its ${declared} glyphs`);
  }

  const ascii = VISIBLE_ASCII.flatMap((codePoint) => entries.get(codePoint) ?? []);
  if (ascii.length === 0) throw new InputError(`The font ${name} has no ASCII glyphs. Choose a font for Latin text.`);
  const [, boxHeight = 0, , boxBottom = 0] = numberFields(header, 'FONTBOUNDINGBOX');
  const [ascent = boxHeight + boxBottom] = numberFields(header, 'FONT_ASCENT');
  const [descent = -boxBottom] = numberFields(header, 'FONT_DESCENT');
  const baseline = Math.max(ascent, ...ascii.map(({ top }) => top));
  return {
    cell: {
      width: Math.max(...ascii.map(({ advance }) => advance)),
      height: baseline + Math.max(descent, ...ascii.map(({ top, height }) => height - top)),
    },
    baseline,
    codePoints: (): Iterable<number> => entries.keys(),
    bitmap(codePoint: number): Bitmap | undefined {
      const entry = entries.get(codePoint);
      return entry && { ...entry, ink: inkFromHex(entry.rows, entry.width) };
    },
  };
}

function parseGlyph(block: string, header: string): BdfEntry | undefined {
  const [width, height, left, bottom] = numberFields(block, 'BBX');
  if (width === undefined || height === undefined || left === undefined || bottom === undefined) return undefined;
  const [advance = numberFields(header, 'DWIDTH')[0] ?? width] = numberFields(block, 'DWIDTH');
  const body = /^[ \t]*BITMAP\b(.*?)^[ \t]*ENDCHAR\b/ims.exec(block)?.[1];
  if (body === undefined) return undefined;
  const rows = body.replace(/^[ \t]*COMMENT\b.*/gim, '').match(/\S+/g) ?? [];
  const isValid =
    [width, height, advance].every((side) => side >= 0 && side <= MAX_GLYPH_SIDE) &&
    (rows.length === height || width === 0) &&
    rows.every((row) => /^[\da-f]+$/i.test(row) && row.length * 4 >= width);
  return isValid ? { width, height, left, top: height + bottom, advance, rows } : undefined;
}

function field(text: string, keyword: string): string {
  return new RegExp(`^[ \\t]*${keyword}[ \\t]+(.*)`, 'im').exec(text)?.[1]?.replaceAll('"', '').trim() ?? '';
}

function numberFields(text: string, keyword: string): number[] {
  return (field(text, keyword).match(/-?\d+/g) ?? []).map(Number);
}

/** A font in a legacy charset numbers its glyphs in that charset. Of one that we do not know, only ASCII is safe. */
function charsetOf(header: string): (code: number) => number | undefined {
  const charset = `${field(header, 'CHARSET_REGISTRY')}-${field(header, 'CHARSET_ENCODING')}`;
  if (UNICODE_CHARSETS.test(charset)) return (code) => (code <= 0x10ffff ? code : undefined);
  const known = [charset, field(header, 'CHARSET_ENCODING')].find((name) => iconv.encodingExists(name));
  return (code) => {
    if (code < 0x80) return code;
    return known !== undefined && code <= 0xff ? iconv.decode(Buffer.of(code), known).codePointAt(0) : undefined;
  };
}

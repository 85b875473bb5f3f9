import { decodeText } from '../../base/decode.js';
import { InputError } from '../../base/errors.js';
import { readUserFile } from '../../base/files.js';
import { isBdf, parseBdf } from './bdf.js';
import type { Face } from './face.js';
import { measuredFace, openOutlineFont } from './outline.js';

export interface UserFont {
  file: string;
  /** In pixels, for an outline font. A BDF font has only its own size. */
  size?: number;
}

const MAX_MEGABYTES = 64;
const SIZES = { least: 5, usual: 12, most: 48 };
const OUTLINE_SIGNATURES = ['\0\x01\0\0', 'true', 'OTTO', 'ttcf', 'wOFF', 'wOF2'];

/** Reads a font file of the user's, telling its format by its content. */
export async function readUserFace({ file, size = SIZES.usual }: UserFont, dark?: boolean): Promise<Face> {
  const bytes = readUserFile(file, 'font', MAX_MEGABYTES);
  if (bytes.length === 0) throw new InputError(`The font ${file} is empty.`);
  const start = bytes.toString('latin1', 0, 4);
  if (OUTLINE_SIGNATURES.includes(start)) {
    if (!(size >= SIZES.least && size <= SIZES.most)) {
      throw new InputError(
        `The font ${file} cannot be drawn at ${size} px. Give a size from ${SIZES.least} to ${SIZES.most}.`,
      );
    }
    return measuredFace((await openOutlineFont(bytes, file))(size, 1, dark), file);
  }
  const text = decodeOrEmpty(bytes, file);
  if (!isBdf(text)) {
    throw new InputError(
      `The font ${file} is not a BDF, TrueType, OpenType, WOFF or WOFF2 file. Unpack an archive first, and convert PCF with pcf2bdf.`,
    );
  }
  return parseBdf(text, file);
}

/** A binary file gives no text, so that the error names the font formats and not text encodings. */
function decodeOrEmpty(bytes: Buffer, file: string): string {
  try {
    return decodeText(bytes, file).replaceAll('\uFEFF', '').replaceAll('\u00A0', ' ');
  } catch {
    return '';
  }
}

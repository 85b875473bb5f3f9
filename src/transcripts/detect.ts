import { refuseBinary } from '../base/binary.js';
import { counted } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { FORMATS } from './formats/formats.js';
import type { JsonObject } from './json.js';
import type { Format } from './message.js';
import { RecordSplitter, type Skipped } from './records.js';

export interface DetectedLog {
  format: Format;
  records: JsonObject[];
  warnings: string[];
}

/** By how many characters shell output round a small log may exceed the log itself. */
const NOISE_ALLOWANCE = 8192;

/** Keys that mark a text as a log, even in JSON that does not parse or that was itself quoted. */
const LOG_KEY =
  /"(?:role|parentUuid|sessionId|session_id|schema_version|messages|projectHash|payload)\\?"\s{0,8}:|"type":\s?"sess/;

/** Splits a text into records, and finds their format. */
export function detectFormat(original: string, name: string): DetectedLog {
  // A crash can leave NULs in a file.
  const text = refuseBinary(original, name).replaceAll('\0', '');
  if (!/\S/.test(text)) throw new InputError(`${name} is empty.`);
  const split = new RecordSplitter(name);
  const records = split.split(text);
  const format = formatOf(records, split);
  if (format) return { format, records, warnings: skipWarnings(split) };
  const isJson = isMostlyJson(split, false);
  const hasLogKeys = LOG_KEY.test(text);
  if (isJson && hasLogKeys && split.damaged.count > 0) {
    throw new InputError(
      `${name} looks like a damaged log: the JSON that starts on line ${split.damaged.line} is cut short or ` +
        'invalid. Repair it, or export the log again.',
    );
  }
  const warnings = [];
  if (isJson) warnings.push('Read as plain text: it holds JSON, but in no known log format.');
  else if (hasLogKeys || firstToRecognise(records))
    warnings.push('Read as plain text: it holds parts of a log among other text.');
  else if (endsAsJson(text)) warnings.push('Read as plain text: it ends like a JSON log whose start is missing.');
  // Only the NULs at its end are padding.
  const content = original.slice(0, original.lastIndexOf(text.slice(-1)) + 1);
  const read: Format['read'] = () => ({ history: [{ blocks: [{ role: 'plain', content }] }] });
  return { format: { name: 'text', recognises: () => false, read }, records, warnings };
}

/** Nothing if the records are of no known format, or are only quoted in other text. */
export function formatOf(records: readonly JsonObject[], split: RecordSplitter): Format | undefined {
  return isMostlyJson(split, true) ? firstToRecognise(records) : undefined;
}

function firstToRecognise(records: readonly JsonObject[]): Format | undefined {
  return FORMATS.find(({ recognises }) => records.some(recognises));
}

function endsAsJson(text: string): boolean {
  const end = text.trimEnd().slice(-4000);
  return /["\d\]}]\s{0,99}[\]}]$/.test(end) && /"\s?:\s?["[{\d]/.test(end);
}

/** Tells a log with noise round it from prose that quotes some JSON. */
function isMostlyJson({ recordChars, damaged, noise, fences }: RecordSplitter, isRecognised: boolean): boolean {
  const isMarkdown = fences > 0 && noise.count > fences;
  const json = recordChars + damaged.chars;
  const allowance = isRecognised ? Math.min(NOISE_ALLOWANCE, json * 4) : 0;
  return !isMarkdown && json + allowance > noise.chars;
}

export function skipWarnings({ damaged, noise }: RecordSplitter): string[] {
  const where = (skipped: Skipped): string => `${skipped.count > 1 ? 'the first ' : ''}on line ${skipped.line}`;
  const warnings = [];
  if (noise.count > 0) {
    warnings.push(`Skipped ${counted(noise.count, 'line')} of text that is not JSON (${where(noise)}).`);
  }
  if (damaged.count > 0) {
    warnings.push(`Skipped ${counted(damaged.count, 'damaged or half-written record')} (${where(damaged)}).`);
  }
  return warnings;
}

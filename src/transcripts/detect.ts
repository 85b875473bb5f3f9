import { refuseBinary } from '../base/binary.js';
import { counted } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { FORMATS } from './formats/formats.js';
import { hasTooManyValues, type JsonObject, MAX_VALUES } from './json.js';
import type { Format } from './message.js';
import { type Skipped, type SplitText, splitRecords } from './records.js';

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
  if (/^[ \t]*[[{]/m.test(text.slice(0, NOISE_ALLOWANCE)) && hasTooManyValues(text)) {
    throw new InputError(`${name} holds more JSON values than the limit of ${MAX_VALUES}. Give a part of it.`);
  }
  const split = splitRecords(text, name);
  const format = FORMATS.find(({ recognises }) => split.records.some(recognises));
  const isJson = isMostlyJson(split, format !== undefined);
  if (format && isJson) return { format, records: split.records, warnings: skipWarnings(text, split) };
  const hasLogKeys = LOG_KEY.test(text);
  if (isJson && hasLogKeys && split.damaged.count > 0) {
    throw new InputError(
      `${name} looks like a damaged log: the JSON that starts on line ${lineNumber(text, split.damaged)} is cut short or ` +
        'invalid. Repair it, or export the log again.',
    );
  }
  const warnings = [];
  if (isJson) warnings.push('Read as plain text: it holds JSON, but in no known log format.');
  else if (format || hasLogKeys) warnings.push('Read as plain text: it holds parts of a log among other text.');
  else if (endsAsJson(text)) warnings.push('Read as plain text: it ends like a JSON log whose start is missing.');
  // Only the NULs at its end are padding.
  const content = original.slice(0, original.lastIndexOf(text.slice(-1)) + 1);
  const read: Format['read'] = () => ({ history: [{ blocks: [{ role: 'plain', content }] }] });
  return { format: { name: 'text', recognises: () => false, read }, records: split.records, warnings };
}

function endsAsJson(text: string): boolean {
  const end = text.trimEnd().slice(-4000);
  return /["\d\]}]\s{0,99}[\]}]$/.test(end) && /"\s?:\s?["[{\d]/.test(end);
}

/** Tells a log with noise round it from prose that quotes some JSON. */
function isMostlyJson({ recordChars, damaged, noise, fences }: SplitText, isRecognised: boolean): boolean {
  const isMarkdown = fences > 0 && noise.count > fences;
  const json = recordChars + damaged.chars;
  const allowance = isRecognised ? Math.min(NOISE_ALLOWANCE, json * 4) : 0;
  return !isMarkdown && json + allowance > noise.chars;
}

function skipWarnings(text: string, { damaged, noise }: SplitText): string[] {
  const where = (skipped: Skipped): string =>
    `${skipped.count > 1 ? 'the first ' : ''}on line ${lineNumber(text, skipped)}`;
  const warnings = [];
  if (noise.count > 0) {
    warnings.push(`Skipped ${counted(noise.count, 'line')} of text that is not JSON (${where(noise)}).`);
  }
  if (damaged.count > 0) {
    warnings.push(`Skipped ${counted(damaged.count, 'damaged or half-written record')} (${where(damaged)}).`);
  }
  return warnings;
}

function lineNumber(text: string, { offset }: Skipped): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

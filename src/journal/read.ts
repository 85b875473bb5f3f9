import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../base/errors.js';
import { readUserText } from '../base/files.js';
import { hashJson } from '../base/hash.js';
import { parseOrNothing } from '../base/json.js';
import { Ledger } from './ledger.js';
import { migrateJournal, migrateManifest, migrateUnit } from './migrate.js';
import {
  FORMAT_VERSION,
  isCaseRecord,
  isJournalEntry,
  isManifest,
  isTrialRecord,
  type Manifest,
  protocolMark,
} from './records.js';

export const FILES = {
  manifest: 'manifest.json',
  cases: 'cases.jsonl',
  trials: 'trials.jsonl',
  journal: 'journal.jsonl',
} as const;

export function holdsRun(folder: string): boolean {
  return existsSync(join(folder, FILES.manifest));
}

export function readManifest(folder: string): Manifest {
  const path = join(folder, FILES.manifest);
  if (!holdsRun(folder)) {
    const cause = existsSync(folder)
      ? `it has no ${FILES.manifest}. If it holds several runs, name each`
      : 'it does not exist. Each run names its folder when it starts';
    throw new InputError(`${folder} is not a run folder: ${cause}.`);
  }
  const manifest = parseOrNothing(readUserText(path, 'manifest', 64));
  const version = manifest instanceof Object && 'formatVersion' in manifest ? Number(manifest.formatVersion) : 0;
  if (version > FORMAT_VERSION) {
    throw new InputError(`${folder} has format ${version}, which a later pxrecall wrote. Upgrade pxrecall to open it.`);
  }
  if (!isManifest(manifest)) {
    throw new InputError(`${path} is damaged, or is not a pxrecall manifest. Restore it from a copy.`);
  }
  if (hashJson(manifest.protocol) !== manifest.protocolHash) throw editedError(path);
  return migrateManifest(manifest);
}

function editedError(path: string): InputError {
  return new InputError(
    `${path} was edited: it no longer describes the run that was made. Restore it, or start a new run.`,
  );
}

/** Line by line, since a long run's file can be larger than a string may be. */
function* readLines(path: string): Generator<string> {
  const bytes = readFileSync(path);
  // The byte order mark of UTF-16. Lines appended to such a file could never be read.
  if (bytes[0] === 0xff || bytes[0] === 0xfe) throw new InputError(`${path} is not in UTF-8. Save it as that again.`);
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(0x0a, start);
    const end = found < 0 ? bytes.length : found;
    // A power cut can leave zeros where the last lines were.
    yield bytes.toString('utf8', start, end).replace(/^\uFEFF|\0+/g, '');
    start = end + 1;
  }
}

/** A lost line end, or a torn line, can leave whole journal entries on a line that is not JSON. */
function salvage(line: string): unknown[] {
  return line.split(/(?=\{"type":")/).map(parseOrNothing);
}

function* readRecords<T>(path: string, isRecord: (value: unknown) => value is T, { damage }: Ledger): Generator<T> {
  const isJournal = basename(path) === FILES.journal;
  let skipped = 0;
  for (const line of existsSync(path) ? readLines(path) : []) {
    const whole = parseOrNothing(line);
    // A torn case or trial is made again from its seed, so nothing is lost with it.
    if (line.trim() === '' || (whole === undefined && !isJournal)) continue;
    for (const value of whole === undefined ? salvage(line) : [whole]) {
      if (isRecord(value)) yield value;
      else skipped++;
    }
  }
  if (skipped === 0) return;
  const loss = isJournal ? ' A call whose reply stood there is paid for again when the run goes on.' : '';
  damage.push(`Lines of ${basename(path)} that are not records were skipped: ${skipped}.${loss}`);
}

/** Everything that a run folder holds. It changes nothing, so it is safe beside a live run. */
export function readRun(folder: string): Ledger {
  const ledger = new Ledger(readManifest(folder));
  for (const record of readRecords(join(folder, FILES.cases), isCaseRecord, ledger)) ledger.addCase(record);
  for (const record of readRecords(join(folder, FILES.trials), isTrialRecord, ledger)) ledger.addTrial(record);
  const { migrated } = ledger.manifest;
  if (migrated) ledger.manifest.unit = migrateUnit(ledger.manifest, [...ledger.cases.values()]);
  const entries = readRecords(join(folder, FILES.journal), isJournalEntry, ledger);
  for (const entry of migrated ? migrateJournal(entries, ledger.manifest) : entries) {
    if (entry.protocol !== protocolMark(ledger.manifest) || !ledger.manifest.live) {
      throw editedError(join(folder, FILES.manifest));
    }
    ledger.addEntry(entry);
  }
  if (ledger.manifest.live && ledger.cases.size > 0 && !existsSync(join(folder, FILES.journal))) {
    ledger.damage.push(`${FILES.journal} is missing, and with it every reply and the record of what was spent.`);
  }
  return ledger;
}

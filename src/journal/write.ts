import { chmodSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shellCommand, someOf } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { hashJson, sha256 } from '../base/hash.js';
import { PRIVATE_FOLDER, reserveRoom, storing, writeAtomically, writePrivately } from '../base/write.js';
import type { Request } from '../core/client.js';
import type { Inputs } from './inputs.js';
import { writeInputs } from './inputs.js';
import { Ledger } from './ledger.js';
import { LineFile } from './line-file.js';
import { lockFolder } from './lock.js';
import { asStored } from './migrate.js';
import { FILES, holdsRun, readManifest, readRun } from './read.js';
import {
  type CaseRecord,
  type JournalEntry,
  type Manifest,
  protocolMark,
  type TrialKey,
  type TrialRecord,
} from './records.js';
import { writeSent } from './sent.js';

// Disk space that is freed when the disk fills, so that the replies in flight can still be saved.
const RESERVE = { name: '.reserve', bytes: 128 * 1024 };

const OWN_NAME =
  /^(?:\.(?:lock|reserve)|pages$|inputs$|sent$|deadline-|recheck|(?:manifest|cases|trials|journal|summary|report|probes)\.)/;

type Unmarked<Entry> = Entry extends unknown ? Omit<Entry, 'protocol'> : never;

interface Disk {
  folder: string;
  cases: LineFile;
  trials: LineFile;
  journal: LineFile;
  freeReserve(): void;
  unlock(): void;
}

/** A run's records: in the ledger, and on disk before anything that depends on them happens. */
export class RunStore {
  #failure: unknown;

  /** Without `disk`, nothing is kept. */
  constructor(
    readonly ledger: Ledger,
    private readonly disk?: Disk,
  ) {}

  get isOnDisk(): boolean {
    return this.disk !== undefined;
  }

  addCase(record: CaseRecord): void {
    this.#writeUnlessFull(() => this.disk?.cases.append(record));
    this.ledger.addCase(jsonCopy(record));
  }

  addTrial(record: TrialRecord): void {
    const known = this.ledger.trial(record);
    if (known && hashJson(known) === hashJson(record)) return;
    this.#writeUnlessFull(() => this.disk?.trials.append(record));
    this.ledger.addTrial(jsonCopy(record));
  }

  /** A line that the disk refuses is kept, and tried again with the next and on closing. */
  addEntry(fields: Unmarked<JournalEntry>): void {
    const entry = jsonCopy({ ...fields, protocol: protocolMark(this.ledger.manifest) });
    this.ledger.addEntry(entry);
    this.#write(() => this.disk?.journal.append(entry));
  }

  /** Resolves once the journal would survive a power cut too. */
  async sync(): Promise<void> {
    this.#write(() => this.#restoreChangedFiles());
    await this.disk?.journal.sync();
  }

  /** Returns the page's path within the folder. */
  savePage(trial: TrialKey, number: number, png: Uint8Array): string | undefined {
    if (this.disk === undefined) return undefined;
    const file = `pages/${pageName(trial)}_${number}.png`;
    const path = join(this.disk.folder, file);
    this.#writeUnlessFull(() => storing(path, () => writePrivately(path, png)));
    return file;
  }

  saveInputs(inputs: Inputs): void {
    this.#writeUnlessFull(() => this.disk && writeInputs(this.disk.folder, inputs));
  }

  saveSent(request: Request, pageFiles: readonly (string | undefined)[]): void {
    this.#writeUnlessFull(() => this.disk && writeSent(this.disk.folder, request, pageFiles));
  }

  close(): void {
    if (this.disk === undefined) return;
    const { cases, trials, journal, freeReserve, unlock } = this.disk;
    try {
      freeReserve();
      journal.flush();
      this.#restoreChangedFiles();
    } finally {
      for (const file of [cases, trials, journal]) file.close();
      unlock();
    }
  }

  /** Editors, sync tools and git replace a file by renaming, after which appended lines would reach no one. */
  #restoreChangedFiles(): void {
    const { disk, ledger } = this;
    if (disk === undefined) return;
    const contents = [
      [disk.journal, ledger.journal],
      [disk.cases, ledger.cases.values()],
      [disk.trials, ledger.trials()],
    ] as const;
    for (const [file, records] of contents.filter(([one]) => one.wasChanged)) {
      const copy = file.restore(records);
      if (!holdsRun(disk.folder)) writeManifest(disk.folder, ledger.manifest);
      const kept = copy ? ` What stood in its place is in ${basename(copy)}.` : '';
      ledger.damage.push(
        `${basename(file.path)} was ${copy ? 'changed' : 'deleted'} by another program during the run, and was written again in full.${kept}`,
      );
    }
  }

  /** On a full disk, write nothing but the journal, which holds the paid replies. */
  #writeUnlessFull(write: () => void): void {
    if (this.#failure !== undefined) throw this.#failure;
    this.#write(write);
  }

  #write(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#failure = error;
      this.disk?.freeReserve();
      throw error;
    }
  }
}

/** The copy takes less memory, as it has no empty fields and no strings that keep a whole transcript alive. */
function jsonCopy<T>(record: T): T {
  return JSON.parse(JSON.stringify(record));
}

function writeManifest(folder: string, manifest: Manifest): void {
  writeAtomically(join(folder, FILES.manifest), `${JSON.stringify(asStored(manifest), null, 2)}\n`);
}

function pageName(trial: TrialKey): string {
  const name = trial.case.startsWith(`${trial.arm}#`)
    ? trial.case.replace(/#(?=\d+$)/, '_')
    : `${trial.arm}_${trial.case}`;
  const safe = name.replace(/[^a-z0-9+._-]/g, '-').slice(0, 100);
  return safe === name ? name : `${safe}-${sha256(name).slice(0, 8)}`;
}

export function changedKeys<T extends object>(held: T, wanted: T): (keyof T & string)[] {
  const keys = Object.keys({ ...held, ...wanted }) as (keyof T & string)[];
  return keys.filter((key) => hashJson([held[key]]) !== hashJson([wanted[key]]));
}

/** A run folder holds parts of a log, so it is closed to others. One that the user keeps other things in is left as it is. */
function makeFolder(folder: string): void {
  mkdirSync(join(folder, 'pages'), { recursive: true });
  const holdsOnlyOurs = readdirSync(folder).every((name) => OWN_NAME.test(name));
  try {
    chmodSync(holdsOnlyOurs ? folder : join(folder, 'pages'), PRIVATE_FOLDER);
  } catch {
    // Only a folder's owner can change its mode, and some file systems have none.
  }
}

function assertSameRun(folder: string, held: Manifest, wanted: Manifest): void {
  if (held.protocolHash !== wanted.protocolHash) {
    const changed = changedKeys(held.protocol, wanted.protocol);
    if (changed.join() === 'fingerprints')
      throw pageChanged(folder, changedKeys(held.protocol.fingerprints, wanted.protocol.fingerprints));
    const way = held.live
      ? `To see what is left of that run, and go on: ${shellCommand(['pxrecall', 'resume', folder])}.`
      : 'It is a dry run, so nothing paid for is lost if you delete it.';
    throw new InputError(
      `${folder} holds a run of a different protocol (changed: ${changed.join(', ')}). ${way} To start afresh, choose another --out.`,
    );
  }
  if (wanted.shards && hashJson([held.shards]) !== hashJson([wanted.shards])) {
    throw new InputError(
      `${folder} does not hold this shard. Give each shard its own --out, then join them with "pxrecall merge".`,
    );
  }
}

/** Opens a folder for a run, new or resumed. A dry run gets no access to a folder in which a live one has begun. */
export function openStore(folder: string, wanted: Manifest): RunStore {
  if (holdsRun(folder)) {
    const held = readManifest(folder);
    assertSameRun(folder, held, wanted);
    if (held.live && !wanted.live) return new RunStore(new Ledger(wanted));
  } else {
    const stray = [...Object.values(FILES), 'summary.json', 'report.md', 'report.html'].find((name) =>
      existsSync(join(folder, name)),
    );
    if (stray) {
      throw new InputError(
        `${folder} holds a ${stray} but no ${FILES.manifest}, so it is not safe to write there. Choose another --out.`,
      );
    }
  }
  storing(folder, () => makeFolder(folder));
  const unlock = lockFolder(folder);
  try {
    // Read again under the lock: another process may have been here since.
    const ledger = holdsRun(folder) ? readRun(folder) : new Ledger(wanted);
    const held = ledger.manifest;
    assertSameRun(folder, held, wanted);
    // A host that never took a call, such as a mistyped one, is no part of the measurement.
    const hosts = [...new Set([...(ledger.holdsPaidWork ? held.hosts : []), ...wanted.hosts])];
    ledger.manifest = {
      ...held,
      shards: wanted.shards,
      shardCount: wanted.shardCount ?? held.shardCount,
      replay: wanted.replay ?? held.replay,
      maxCostUsd: wanted.maxCostUsd,
      unpriced: wanted.unpriced,
      flags: wanted.flags ?? held.flags,
      logNames: wanted.logNames?.length ? wanted.logNames : held.logNames,
      live: held.live || wanted.live,
      startedAt: held.live ? held.startedAt : wanted.startedAt,
      hosts,
    };
    if (!holdsRun(folder) || hashJson(ledger.manifest) !== hashJson(held)) writeManifest(folder, ledger.manifest);
    const freeReserve = reserveRoom(join(folder, RESERVE.name), wanted.live ? RESERVE.bytes : 0);
    const open = (name: string): LineFile => new LineFile(join(folder, name));
    const files = { cases: open(FILES.cases), trials: open(FILES.trials), journal: open(FILES.journal) };
    return new RunStore(ledger, { folder, ...files, freeReserve, unlock });
  } catch (error) {
    unlock();
    throw error;
  }
}

export function pageChanged(folder: string, arms: readonly string[]): InputError {
  return new InputError(
    `The page has changed: ${someOf(arms)} is not drawn here as it was for ${folder}, whose results are about the old drawing. Use the version of pxrecall that began it, or start a new run with another --out.`,
  );
}

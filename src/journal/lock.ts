import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode, InputError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { storing } from '../base/write.js';

// Each process writes a lock of its own and then looks for others, so there is no moment at which two can both take
// over a stale one. The name holds everything, so that it works on a full disk.
const LOCK_NAME = /^\.lock-(?<host>[0-9a-f]+)-(?<pid>\d+)-(?<start>\d+)-[0-9a-f]+$/;
const HEARTBEAT_MS = 5_000;
const STALE_AFTER_MS = 60_000;

function thisHost(): string {
  return sha256(hostname()).slice(0, 8);
}

/** Linux's record of when a process started, which tells it from a later one with the same id; '0' elsewhere. */
function readStartTime(pid: number): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '0');
  } catch {
    return '0';
  }
}

function isHeld(path: string, { host, pid, start }: Record<string, string>): boolean {
  if (host !== thisHost()) {
    return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_AFTER_MS;
  }
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  return [start, '0'].includes(readStartTime(Number(pid)));
}

/** Claims a run folder for this process, and returns a function that releases it. */
export function lockFolder(folder: string): () => void {
  const ownName = `.lock-${thisHost()}-${process.pid}-${readStartTime(process.pid)}-${randomBytes(4).toString('hex')}`;
  const ownPath = join(folder, ownName);
  storing(folder, () => writeFileSync(ownPath, ''));
  for (const name of readdirSync(folder)) {
    const owner = name === ownName ? undefined : LOCK_NAME.exec(name)?.groups;
    if (owner === undefined) continue;
    if (isHeld(join(folder, name), owner)) {
      rmSync(ownPath, { force: true });
      const where = owner.host === thisHost() ? '' : ' on another machine';
      throw new InputError(
        `${folder} is in use by process ${owner.pid}${where}. Wait for it to end, or choose another --out. If it is no longer running, delete ${join(folder, name)}.`,
      );
    }
    rmSync(join(folder, name), { force: true });
  }
  const heartbeat = setInterval(() => touch(ownPath), HEARTBEAT_MS).unref();
  return (): void => {
    clearInterval(heartbeat);
    rmSync(ownPath, { force: true });
  };
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A missed heartbeat only matters to another machine, and must not end a paid run.
  }
}

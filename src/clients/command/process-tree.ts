import { type ChildProcess, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** On POSIX a detached child leads a process group, which can be ended as one. On Windows it would open a console. */
export const DETACHED = process.platform !== 'win32';

type Link = [pid: number, parent: number];

/** Ends a child that was spawned with `DETACHED`, and what it started. Synchronous, so it can run as we exit. */
export function endTree(child: ChildProcess): void {
  if (child.pid === undefined) return;
  // Once the child has gone, nothing leads from its id to its descendants.
  const isRunning = child.exitCode === null && child.signalCode === null;
  if (!DETACHED) {
    if (isRunning) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
    child.kill('SIGKILL');
    return;
  }
  // Agents start their tools in groups of their own, so ending one group is not enough.
  const descendants = isRunning ? descendantsOf(child.pid) : [];
  for (const target of [-child.pid, ...descendants.flatMap((pid) => [-pid, pid])]) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // It has ended already, or leads no group.
    }
  }
}

function descendantsOf(root: number): number[] {
  const links = process.platform === 'linux' ? linksFromProc() : linksFromPs();
  const found = new Set([root]);
  for (const ancestor of found) {
    for (const [pid, parent] of links) if (parent === ancestor) found.add(pid);
  }
  return [...found].slice(1);
}

/** Small containers have no `ps`. */
function linksFromProc(): Link[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid): Link[] => {
      try {
        // "pid (name) state parent ...", where the name may hold anything.
        const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
        return [[Number(pid), Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2])]];
      } catch {
        return [];
      }
    });
}

function linksFromPs(): Link[] {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  return [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}

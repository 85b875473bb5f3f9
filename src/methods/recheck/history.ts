import { InputError } from '../../base/errors.js';
import { listFolder } from '../../base/files.js';
import type { PastRecheck } from '../../core/results/recheck.js';
import { holdsRun, readRun } from '../../journal/read.js';
import { recheckNumber } from '../../journal/recheck-folders.js';
import { Rechecker } from './rechecker.js';

function readRecheck(folder: string, certificateHash: string): PastRecheck {
  const unreadable: PastRecheck = { folder, startedAt: null, chars: null, verdict: 'unreadable', recheck: null };
  try {
    const ledger = readRun(folder);
    const { protocol, startedAt = null } = ledger.manifest;
    if (protocol.recheck?.certificate !== certificateHash) return unreadable;
    const { verdict, recheck } = new Rechecker(ledger).state();
    const { chars } = recheck;
    // The lost replies may be those that broke the certificate.
    if (recheck.obstacle === 'unfinished' && ledger.damage.length > 0) return { ...unreadable, startedAt, chars };
    return { folder, startedAt, chars, verdict, recheck };
  } catch (error) {
    if (error instanceof InputError) return unreadable;
    throw error;
  }
}

/** A certificate's rechecks, oldest first. Each verdict is read off its journal, so an edited summary changes nothing. */
export function readRechecks(certificate: string, certificateHash: string): PastRecheck[] {
  return listFolder(certificate)
    .filter((folder) => recheckNumber(folder) > 0 && holdsRun(folder))
    .sort((a, b) => recheckNumber(a) - recheckNumber(b))
    .map((folder) => readRecheck(folder, certificateHash));
}

import { readRun } from '../journal/read.js';
import { analyse } from '../methods/analyse.js';
import { type ExportedProfile, exportProfile } from '../targets/pxpipe/profile.js';

/** The verdict is read off the journal again, so an edited summary changes nothing. */
export function profile(folder: string): ExportedProfile {
  const ledger = readRun(folder);
  return exportProfile(analyse([ledger], { folder }).summary, ledger.manifest.protocol);
}

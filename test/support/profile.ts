import { packProfile, readCertificate } from '../../src/library/profile.js';
import { pxpipeSetting } from '../../src/pxpipe/export.js';

/** What `pxrecall profile --json` prints. */
export async function profile(folder, target = 'pxpipe') {
  return (target === 'pack' ? packProfile : pxpipeSetting)(await readCertificate(folder));
}

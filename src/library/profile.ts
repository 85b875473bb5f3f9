import { parseArmName } from '../arms/names.js';
import { InputError } from '../base/errors.js';
import { readRun } from '../journal/read.js';
import { analyse } from '../methods/analyse.js';
import type { ExportedProfile } from '../targets/target.js';
import { TARGETS } from '../targets/targets.js';

/** The verdict is read off the journal again, so an edited summary changes nothing. */
export function profile(folder: string): ExportedProfile {
  const ledger = readRun(folder);
  const { summary } = analyse([ledger], { folder });
  const { client, certified, command, verdict } = summary;
  if (client === 'ocr') {
    throw new InputError(`${folder} was read by OCR, which predicts no vision model. Certify with the model itself.`);
  }
  if (!certified) {
    const state = verdict === undefined ? `is a ${command}` : verdict ? `has the verdict "${verdict}"` : 'is a dry run';
    throw new InputError(
      `${folder} ${state}, so nothing was certified. A profile needs a live "pxrecall certify" that ends in a certificate.`,
    );
  }
  const arm = { ...parseArmName(certified), name: certified };
  return TARGETS.pxpipe.export({ summary, protocol: ledger.manifest.protocol, arm });
}

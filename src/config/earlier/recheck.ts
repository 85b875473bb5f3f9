import { randomInt } from 'node:crypto';
import { definedFields } from '../../base/collections.js';
import { whole } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import { type Options, TRANSPORT_KEYS } from '../../core/options.js';
import type { Protocol } from '../../core/protocol.js';
import { type Inputs, writeLogs } from '../../journal/inputs.js';
import { Ledger } from '../../journal/ledger.js';
import { holdsRun, readManifest } from '../../journal/read.js';
import { recheckNumber } from '../../journal/recheck-folders.js';
import { judgeCertify } from '../../methods/certify/judge.js';
import { servingFacts } from '../../methods/recheck/changes.js';
import type { Setup } from '../../run/setup.js';
import { keptOptions } from './kept-inputs.js';
import { prepareResume } from './resume.js';

// The most that `randomInt` draws from.
const SEEDS = 2 ** 48 - 1;

/** A run folder that holds a certificate. */
export interface CertifiedRun {
  folder: string;
  ledger: Ledger;
  arm: string;
}

/** The size that a recheck is asked to test, or null for the certificate's own. */
export function otherSize({ ledger }: CertifiedRun, { chars }: Options): number | null {
  const { chars: own, transcripts } = ledger.manifest.protocol;
  if (chars === undefined || chars === own) return null;
  if (chars === 'all') throw new InputError('A recheck tests one size. Give --chars a number.');
  const longest = transcripts.reduce((most, log) => Math.max(most, log.chars), 0);
  if (transcripts.length > 0 && chars > longest) {
    throw new InputError(
      `The certificate's longest log has ${whole(longest)} characters, so no case can have ${whole(chars)}. Use --chars ${longest} or less.`,
    );
  }
  return chars;
}

/** The seed is drawn by chance, so that cases are fresh even in a copy of the folder that lacks the earlier rechecks. */
function newProtocol({ ledger, arm }: CertifiedRun, number: number, chars: number | null): Protocol {
  const { protocol, protocolHash } = ledger.manifest;
  const { trials, arms } = judgeCertify([ledger], undefined);
  const scored = arms.find((one) => one.arm === arm);
  const facts = scored && servingFacts(trials, scored);
  // What a call is billed beyond our prediction grows with its size, so bills of two sizes cannot be compared.
  const basis = chars === null ? facts : { servedBy: facts?.servedBy, chars };
  const recheck = { certificate: protocolHash, number, ...basis };
  const seed = randomInt(SEEDS);
  return { ...protocol, command: 'recheck', arms: [arm], chars: chars ?? protocol.chars, seed, recheck };
}

function transportOf(options: Options = {}): Options {
  return Object.fromEntries(TRANSPORT_KEYS.map((key) => [key, options[key]]));
}

/** Sets up the recheck in `folder`, new or begun: the certificate's run with one arm, a new seed and perhaps another size. */
export async function prepareRecheck(certificate: CertifiedRun, folder: string, given: Options): Promise<Setup> {
  const { protocolHash, hosts, logNames } = certificate.ledger.manifest;
  const held = holdsRun(folder) ? readManifest(folder) : undefined;
  const protocol = held?.protocol ?? newProtocol(certificate, recheckNumber(folder), otherSize(certificate, given));
  if (protocol.recheck?.certificate !== protocolHash) {
    throw new InputError(`${folder} is no recheck of ${certificate.folder}. Move it back into its own certificate.`);
  }
  const options = { ...definedFields(transportOf(keptOptions(folder))), ...definedFields(given) };
  const { manifest } = certificate.ledger;
  const resized = new Ledger({ ...manifest, protocol: { ...manifest.protocol, chars: protocol.chars } });
  const setup = await prepareResume(certificate.folder, resized, options, certificate.arm);
  const [host] = setup.manifest.hosts;
  const isAnotherHost = host !== undefined && !hosts.includes(host);
  return {
    ...setup,
    folder,
    manifest: {
      ...setup.manifest,
      protocol,
      protocolHash: held?.protocolHash ?? hashJson(protocol),
      migrated: held?.migrated,
      logNames,
      replay: undefined,
    },
    surveyIdentifiers: undefined,
    inputs: (): Inputs => {
      const inputs = setup.inputs();
      // The logs are stored in the certificate's folder, if it lacks them, so that its rechecks share one copy.
      writeLogs(certificate.folder, inputs.logs);
      return { options: transportOf(inputs.options), logs: new Map(), files: new Map() };
    },
    warnings: [
      ...setup.warnings,
      ...(isAnotherHost ? [`The certificate was made on ${hosts.join(' and ')}, and this recheck asks ${host}.`] : []),
    ],
  };
}

import { randomInt } from 'node:crypto';
import { definedFields } from '../../base/collections.js';
import { InputError } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import { type Options, TRANSPORT_KEYS } from '../../core/options.js';
import type { Protocol } from '../../core/protocol.js';
import { type Inputs, writeLogs } from '../../journal/inputs.js';
import type { Ledger } from '../../journal/ledger.js';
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
export interface Certificate {
  folder: string;
  ledger: Ledger;
  arm: string;
}

/** The seed is drawn by chance, so that cases are fresh even in a copy of the folder that lacks the earlier rechecks. */
function newProtocol({ ledger, arm }: Certificate, number: number): Protocol {
  const { protocol, protocolHash } = ledger.manifest;
  const { trials, arms } = judgeCertify([ledger], undefined);
  const scored = arms.find((one) => one.arm === arm);
  const facts = scored && servingFacts(trials, scored);
  const recheck = { certificate: protocolHash, number, ...facts };
  return { ...protocol, command: 'recheck', arms: [arm], seed: randomInt(SEEDS), recheck };
}

function transportOf(options: Options = {}): Options {
  return Object.fromEntries(TRANSPORT_KEYS.map((key) => [key, options[key]]));
}

/** The setup of the recheck in `folder`, new or begun. It is the certificate's own, with one arm and another seed. */
export async function prepareRecheck(certificate: Certificate, folder: string, given: Options): Promise<Setup> {
  const { protocolHash, hosts, logNames } = certificate.ledger.manifest;
  const held = holdsRun(folder) ? readManifest(folder) : undefined;
  const protocol = held?.protocol ?? newProtocol(certificate, recheckNumber(folder));
  if (protocol.recheck?.certificate !== protocolHash) {
    throw new InputError(`${folder} is no recheck of ${certificate.folder}. Move it back into its own certificate.`);
  }
  const options = { ...definedFields(transportOf(keptOptions(folder))), ...definedFields(given) };
  const setup = await prepareResume(certificate.folder, certificate.ledger, options, certificate.arm);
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
      // A certificate that kept no logs takes them once, for all its rechecks.
      writeLogs(certificate.folder, inputs.logs);
      return { options: transportOf(inputs.options), logs: new Map(), files: new Map() };
    },
    warnings: [
      ...setup.warnings,
      ...(isAnotherHost ? [`The certificate was made on ${hosts.join(' and ')}, and this recheck asks ${host}.`] : []),
    ],
  };
}

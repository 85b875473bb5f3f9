import { packObstacle } from '../arms/deployable.js';
import { fingerprintByName } from '../arms/fingerprint.js';
import { parseBuiltIn } from '../arms/names.js';
import { definedFields } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import { keptOptions } from '../config/earlier/kept-inputs.js';
import { assertSameDrawing } from '../config/fingerprints.js';
import { sizeText } from '../core/client.js';
import type { Model } from '../core/model.js';
import { isProxy, type Protocol } from '../core/protocol.js';
import type { Certificate } from '../core/results/certificate.js';
import { readRun } from '../journal/read.js';
import { analyse } from '../methods/analyse.js';
import { requestLimits } from '../models/listing.js';
import { resolveModel } from '../models/models.js';
import { matchFamily } from '../models/relatives.js';
import { priceListOf } from '../models/tariffs.js';
import { type Profile, profileChecksum } from '../pack/profile.js';
import { createFontLibrary } from '../render/fonts/fonts.js';
import { describeEvidence, evidenceCaveats, packCaveats } from '../wording/verdicts/profile.js';

/** The verdict is read off the journal again, so an edited summary changes nothing. */
export async function readCertificate(folder: string): Promise<Certificate> {
  const ledger = readRun(folder);
  const { summary } = analyse([ledger], { folder });
  const { protocol } = ledger.manifest;
  const { client, certified, command, verdict } = summary;
  if (client === 'ocr') {
    throw new InputError(`${folder} was read by OCR, which predicts no vision model. Certify with the model itself.`);
  }
  if (!certified && summary.rechecks) {
    const { title, headline, next, command, alternatives = [] } = summary.conclusion;
    const others = alternatives.flatMap((other) => [other.advice, other.command]);
    throw new InputError(
      `${folder} gives no profile. ${title}. ${[headline, ...next, command, ...others].filter(Boolean).join('\n  ')}`,
    );
  }
  if (!certified) {
    const state = command !== 'certify' ? `is a ${command}` : verdict ? `has the verdict "${verdict}"` : 'is a dry run';
    throw new InputError(
      `${folder} ${state}, so nothing was certified. A profile needs a live "pxrecall certify" that ends in a certificate.`,
    );
  }
  if (isProxy(protocol, certified)) {
    throw new InputError(
      `${folder} certifies the proxy ${certified} as its protocol runs it, so there is no profile to export.`,
    );
  }
  const parsed = parseBuiltIn(certified, protocol);
  if (!parsed) {
    throw new InputError(`No profile can draw ${certified}: it is an arm of your own, whatever its name.`);
  }
  await assertSameDrawing(folder, protocol, { pages: protocol.pages }, certified);
  const rates = priceListOf(modelOf(folder, protocol))?.({}).rates[0];
  return { summary, protocol, arm: { ...parsed, name: certified }, rates };
}

/** Its price, host and limit on bytes are no part of the protocol, so they are as the run was given them, or today's. */
function modelOf(folder: string, { model }: Protocol): Model {
  const kept = keptOptions(folder);
  const given = typeof kept?.model === 'object' ? kept.model : undefined;
  // A model that is not listed takes its nearest relative's host and limits, unless it is given a rule of its own.
  const known = resolveModel({ ...(matchFamily(model.id) ? { id: model.id } : model), ...given });
  return { ...known, ...model, price: given?.price ?? kept?.price };
}

export async function packProfile(certificate: Certificate): Promise<Profile> {
  const { summary, protocol, arm } = certificate;
  const obstacle = packObstacle(arm);
  if (obstacle) throw new InputError(`pack cannot serve ${arm.name}: ${obstacle}. Certify a page, such as focus-7.`);
  const { pages, pageChars, factsheetTokens, variant } = protocol;
  const fingerprint = await fingerprintByName(arm.name, createFontLibrary({}, pages));
  // A run of an earlier release goes on with its own drawing, but pack has only today's.
  if (variant && fingerprint !== (await fingerprintByName(arm.name, createFontLibrary({}, pages, variant)))) {
    throw new InputError(
      `The page has changed: ${arm.name} was certified as an earlier release drew it, and pack draws today's. Certify it again, with another --out.`,
    );
  }
  const model = modelOf(summary.folder, protocol);
  const { id, billing, detail, maxRequestBytes, textTokens, cache } = model;
  const profile = definedFields({
    arm: arm.name,
    model: id,
    fingerprint,
    protocolHash: summary.protocolHash,
    evidence: describeEvidence(summary),
    caveats: [...packCaveats(certificate), ...evidenceCaveats(certificate), ...summary.notes],
    page: sizeText(protocol.page),
    pageChars,
    pages,
    factsheetTokens,
    billing,
    detail,
    maxImages: requestLimits(model).images,
    maxRequestBytes,
    textTokens,
    cache,
  });
  return { ...profile, checksum: profileChecksum(profile) };
}

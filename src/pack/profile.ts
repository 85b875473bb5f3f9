import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { buildArm } from '../arms/build.js';
import { packObstacle } from '../arms/deployable.js';
import { fingerprintByName } from '../arms/fingerprint.js';
import { parseArmName } from '../arms/names.js';
import { parseData, readDataFile } from '../base/data-file.js';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import type { Arm } from '../core/arm.js';
import { modelFields } from '../core/model.js';
import { PROTOCOL_KEYS } from '../core/options.js';
import { PXPIPE_PAGE_CHARS } from '../core/protocol.js';
import { createFontLibrary } from '../render/fonts/fonts.js';

const { page, pageChars, pages, factsheetTokens } = PROTOCOL_KEYS;
const { billing, detail, maxImages, maxRequestBytes, textTokens, cache } = modelFields.shape;
const sentences = z.array(z.string());

const profileSchema = z
  .strictObject({ model: z.string().min(1), fingerprint: z.string(), page, pageChars, pages, factsheetTokens })
  .extend({ billing, detail, maxImages, maxRequestBytes, textTokens, cache })
  .extend({ checksum: z.string(), protocolHash: z.string(), evidence: sentences, caveats: sentences })
  .partial()
  .extend({ arm: z.string() });

/** What `pxrecall profile RUN --for pack` prints. An arm alone is one too: it has no certificate, and serves any model. */
export type Profile = z.infer<typeof profileSchema>;

/** A profile that has been checked, with the arm that it names. */
export interface OpenProfile {
  profile: Profile;
  arm: Arm;
  /** The same for two profiles that say the same. */
  key: string;
  /** Rejects if the arm cannot be drawn, or is not drawn as it was certified. */
  verify(): Promise<void>;
}

/** Ties the fingerprint to the model and the page settings. The limits of a host, and the notes, are free to edit. */
export function profileChecksum(profile: Profile): string {
  const { arm, fingerprint, model, page, pageChars, pages, factsheetTokens, billing, detail } = profile;
  return hashJson([arm, fingerprint, model, page, pageChars, pages, factsheetTokens, billing, detail]).slice(0, 16);
}

const opened = new LRUCache<string, OpenProfile>({ max: 16 });

/** Throws at once for all that can be known without drawing. */
export function openProfile(given: unknown, name = 'This'): OpenProfile {
  const key = JSON.stringify(given ?? null);
  const known = opened.get(key);
  if (known) return known;
  const { data: profile, error } = profileSchema.safeParse(given);
  if (error) {
    const faults = error.issues.map(({ path, message }) => (path.length > 0 ? `"${path.join('.')}": ` : '') + message);
    throw new InputError(
      `${name} is no profile for pack (${faults.join('; ')}). Give what "pxrecall profile RUN --for pack" prints, or an arm alone, as in { arm: 'focus-7' }.`,
    );
  }
  const claimsCertificate = (profile.fingerprint ?? profile.checksum ?? profile.protocolHash) !== undefined;
  if (claimsCertificate && profile.checksum !== profileChecksum(profile)) {
    throw new InputError(
      `${name} is not the profile that was certified: its model, its fingerprint or its page has changed. Print it again with "pxrecall profile RUN --for pack", or do without a certificate, as in { arm: '${profile.arm}' }.`,
    );
  }
  const fonts = createFontLibrary({}, profile.pages);
  const obstacle = packObstacle(parseArmName(profile.arm, fonts));
  if (obstacle) throw new InputError(`pack cannot serve ${profile.arm}: ${obstacle}.`);

  async function verify({ arm, fingerprint }: Profile): Promise<void> {
    const today = await fingerprintByName(arm, fonts);
    if (fingerprint === undefined || fingerprint === today) return;
    throw new InputError(
      `The page has changed: this version of pxrecall does not draw ${arm} as it was certified (its fingerprint is ${today}, and the profile's ${fingerprint}). Certify it again, or use the version that made the profile.`,
    );
  }
  let verified: Promise<void> | undefined;
  const { pageChars = PXPIPE_PAGE_CHARS, factsheetTokens } = profile;
  const arm = buildArm(profile.arm, { fonts, pageChars, factsheetTokens, tailTokens: async () => 0 });
  const open = { profile, arm, key, verify: () => (verified ??= verify(profile)) };
  opened.set(key, open);
  return open;
}

/** Reads a profile from a file, if given its path, and refuses one that is not valid or whose page has changed. */
export async function loadProfile(source: string | Profile): Promise<Profile> {
  const { profile, verify } =
    typeof source === 'string'
      ? openProfile(parseData(readDataFile(source, 'profile'), 'typed'), source)
      : openProfile(source);
  await verify();
  return structuredClone(profile);
}

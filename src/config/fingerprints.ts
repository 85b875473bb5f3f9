import { fingerprint, fingerprintByName } from '../arms/fingerprint.js';
import { definedFields } from '../base/collections.js';
import type { Arm } from '../core/arm.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import { pageChanged } from '../journal/write.js';
import { chosenArm, fontLibraryFor } from './arms.js';

/** Undefined for an arm that packs differently each time, or cannot pack the sample. */
async function ownFingerprint(arm: Arm): Promise<string | undefined> {
  const attempt = (): Promise<string | undefined> => fingerprint(arm).catch(() => undefined);
  const first = await attempt();
  return first === (await attempt()) ? first : undefined;
}

/** The fingerprints of the arms that have one. A proxy has none, nor has an arm with a `version`: both are hashed instead. */
export async function fingerprintArms(
  arms: readonly (string | Arm)[],
  options: Options & Pick<Protocol, 'variant'>,
): Promise<Record<string, string>> {
  const fonts = fontLibraryFor(options);
  const fingerprints: Record<string, string | undefined> = {};
  for (const arm of arms) {
    if (typeof arm !== 'string') fingerprints[arm.name] = arm.version ? undefined : await ownFingerprint(arm);
    else if (!options.proxies?.[arm]) fingerprints[arm] = await fingerprintByName(arm, fonts);
  }
  return definedFields(fingerprints) as Record<string, string>;
}

/** Throws unless the arms of a stored run, or only the one named, still make what they made then. */
export async function assertSameDrawing(
  folder: string,
  protocol: Protocol,
  options: Options,
  only?: string,
): Promise<void> {
  const names = Object.keys(protocol.fingerprints).filter(
    (name) => !only || name === only || !protocol.arms.includes(name),
  );
  const arms = names.map((name) => chosenArm(options, name));
  const today = await fingerprintArms(arms, { ...options, variant: protocol.variant });
  const changed = names.filter((name) => today[name] !== protocol.fingerprints[name]);
  if (changed.length > 0) throw pageChanged(folder, changed);
}

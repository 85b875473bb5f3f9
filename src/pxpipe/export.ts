import { InputError } from '../base/errors.js';
import type { Certificate } from '../core/certificate.js';
import { caveatsFor } from './caveats.js';
import { modelObstacle, profileKey } from './models.js';
import { testedPage } from './page.js';
import { buildProfile, nearestVisionRule } from './profile.js';

const TRY_TARGET = 'Run "pxrecall certify --target pxpipe", which keeps to arms that it can draw.';

export interface PxpipeSetting {
  variable: string;
  /** The variable's value, and the same as an object. */
  value: string;
  profiles: Record<string, unknown>;
  model: string;
  arm: string;
  protocolHash: string;
  evidence: string[];
  caveats: string[];
}

/** The certified arm of a run as a value for `PXPIPE_GPT_PROFILES`. */
export function pxpipeSetting(certificate: Certificate): PxpipeSetting {
  const { summary, protocol, arm } = certificate;
  const { id, billing } = protocol.model;
  const noEffect = modelObstacle(id);
  if (noEffect) throw new InputError(noEffect);
  const page = testedPage(arm, protocol);
  if (typeof page === 'string') throw new InputError(`pxpipe cannot draw ${arm.name}: ${page}. ${TRY_TARGET}`);

  const key = profileKey(id);
  const profile = buildProfile(certificate, page);
  const profiles = { [key]: profile };
  const { title, headline, basis } = summary.conclusion;
  return {
    variable: 'PXPIPE_GPT_PROFILES',
    value: JSON.stringify(profiles),
    profiles,
    model: id,
    arm: arm.name,
    protocolHash: summary.protocolHash,
    evidence: [`${title}. ${headline}`, ...basis],
    caveats: [
      ...caveatsFor(certificate, key, profile),
      ...(nearestVisionRule(billing).isExact
        ? []
        : [`pxpipe has no rule for ${billing.rule} billing, so "vision" is its nearest one.`]),
      ...summary.notes,
    ],
  };
}

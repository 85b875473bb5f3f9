import { packObstacle } from '../arms/deployable.js';
import { shellCommand } from '../base/display.js';
import { InputError } from '../base/errors.js';
import type { Certificate } from '../core/results/certificate.js';
import { describeEvidence } from '../wording/verdicts/profile.js';
import { caveatsFor } from './caveats.js';
import { modelObstacle, profileKey } from './models.js';
import { testedPage } from './page.js';
import { buildProfile, nearestVisionRule } from './profile.js';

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

function refusal({ summary, protocol, arm }: Certificate, obstacle: string): InputError {
  const ways = [
    !packObstacle(arm) &&
      `${shellCommand(['pxrecall', 'profile', summary.folder, '--for', 'pack'])} > profile.json saves a profile for packingFetch, which can.`,
    !modelObstacle(protocol.model.id) && '"pxrecall certify --target pxpipe" keeps to arms that pxpipe can draw.',
  ];
  const cause = modelObstacle(protocol.model.id) ?? `pxpipe cannot draw ${arm.name}: ${obstacle}.`;
  return new InputError([cause, ...ways.filter(Boolean)].join('\n  '));
}

/** The certified arm of a run as a value for `PXPIPE_GPT_PROFILES`. */
export function pxpipeSetting(certificate: Certificate): PxpipeSetting {
  const { summary, protocol, arm } = certificate;
  const { id, billing } = protocol.model;
  const page = testedPage(arm, protocol);
  if (typeof page === 'string') throw refusal(certificate, page);

  const key = profileKey(id);
  const profile = buildProfile(certificate, page);
  const profiles = { [key]: profile };
  return {
    variable: 'PXPIPE_GPT_PROFILES',
    value: JSON.stringify(profiles),
    profiles,
    model: id,
    arm: arm.name,
    protocolHash: summary.protocolHash,
    evidence: describeEvidence(summary),
    caveats: [
      ...caveatsFor(certificate, key, profile),
      ...(nearestVisionRule(billing).isExact
        ? []
        : [`pxpipe has no rule for ${billing.rule} billing, so "vision" is its nearest one.`]),
      ...summary.notes,
    ],
  };
}

import { InputError } from '../../base/errors.js';
import type { ParsedArm } from '../../core/arm.js';
import { PXPIPE_PAGE_CHARS } from '../../core/protocol.js';
import type { Certificate, ExportedProfile, Target, TestedOn } from '../targets.js';
import { caveatsFor } from './caveats.js';
import { CLAUDE_PAGE, isClaude, modelObstacle, profileKey, shippedPage } from './models.js';
import { buildProfile, nearestVisionRule } from './profile.js';
import { isFontAlone, type PxpipePage, pxpipePage, SPLEEN } from './style.js';

const TRY_TARGET = 'Run "pxrecall certify --target pxpipe", which keeps to arms that it can draw.';
const RESTYLES_ALL =
  "on Claude it pads, rules or colours the history's cells only along with those of the system prompt and tools, which can then cost more than text";

function drawnPage(arm: ParsedArm, { pageChars = PXPIPE_PAGE_CHARS }: TestedOn): PxpipePage | string {
  return pageChars === PXPIPE_PAGE_CHARS ? pxpipePage(arm) : 'its cap on the characters of a page is fixed';
}

/** The page, or why pxpipe cannot draw it for this model without harm to the rest of a request. */
function usablePage(arm: ParsedArm, run: TestedOn): PxpipePage | string {
  const page = drawnPage(arm, run);
  return typeof page !== 'string' && isClaude(run.model.id) && !isFontAlone(page.style) ? RESTYLES_ALL : page;
}

function match(arm: ParsedArm, run: TestedOn): ReturnType<Target['match']> {
  const page = usablePage(arm, run);
  if (typeof page === 'string') return { obstacle: page };
  // One height serves the history and the system prompt alike, so a profile for Claude leaves it alone.
  if (isClaude(run.model.id) && (arm.page?.size ?? run.page).height !== CLAUDE_PAGE.height) {
    return { obstacle: `its pages for Claude are ${CLAUDE_PAGE.height} px tall` };
  }
  const always = page.style.font === SPLEEN.font ? (['reflow'] as const) : (['reflow', 'dark'] as const);
  return { missing: always.filter((option) => !arm.page?.[option]) };
}

/** The certified arm of a run as a value for `PXPIPE_GPT_PROFILES`. */
function exportProfile(certificate: Certificate): ExportedProfile {
  const { summary, protocol, arm, isFormat1 } = certificate;
  const { id, billing } = protocol.model;
  // What format 1 exported still exports, with a caveat in place of each refusal that it did not have.
  const noEffect = modelObstacle(id);
  if (noEffect && !isFormat1) throw new InputError(noEffect);
  const page = (isFormat1 ? drawnPage : usablePage)(arm, protocol);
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
      ...(noEffect ? [noEffect] : []),
      ...caveatsFor(certificate, key, profile),
      ...(nearestVisionRule(billing).isExact
        ? []
        : [`pxpipe has no rule for ${billing.rule} billing, so "vision" is its nearest one.`]),
      ...summary.notes,
    ],
  };
}

export const pxpipe: Target = {
  canDraw: (arm) => typeof pxpipePage(arm) !== 'string',
  choosePage(model) {
    const obstacle = modelObstacle(model.id);
    if (obstacle) throw new InputError(obstacle);
    return shippedPage(model);
  },
  match,
  canExport: (arm, run) => !modelObstacle(run.model.id) && typeof usablePage(arm, run) !== 'string',
  export: exportProfile,
};

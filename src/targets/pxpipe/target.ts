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

/** How pxpipe would draw an arm for this model, with the options that it would add, or why it cannot. */
function draw(
  arm: ParsedArm,
  { model, page: size, pageChars = PXPIPE_PAGE_CHARS }: TestedOn,
): (PxpipePage & { missing: string[] }) | string {
  const page = pageChars === PXPIPE_PAGE_CHARS ? pxpipePage(arm) : 'its cap on the characters of a page is fixed';
  if (typeof page === 'string') return page;
  if (isClaude(model.id) && !isFontAlone(page.style)) return RESTYLES_ALL;
  // One height serves the history and the system prompt alike, so a profile for Claude leaves it alone.
  if (isClaude(model.id) && (arm.page?.size ?? size).height !== CLAUDE_PAGE.height) {
    return `its pages for Claude are ${CLAUDE_PAGE.height} px tall`;
  }
  const always = page.style.font === SPLEEN.font ? (['reflow'] as const) : (['reflow', 'dark'] as const);
  return { ...page, missing: always.filter((option) => !arm.page?.[option]) };
}

function match(arm: ParsedArm, run: TestedOn): ReturnType<Target['match']> {
  const page = draw(arm, run);
  return typeof page === 'string' ? { obstacle: page } : page;
}

/** The page, if pxpipe would draw it as it was tested, or else why not. */
function testedPage(arm: ParsedArm, run: TestedOn): PxpipePage | string {
  const page = draw(arm, run);
  if (typeof page === 'string' || page.missing.length === 0) return page;
  return `it would add ${page.missing.join(' and ')}, and that page was not tested`;
}

/** The certified arm of a run as a value for `PXPIPE_GPT_PROFILES`. */
function exportProfile(certificate: Certificate): ExportedProfile {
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

export const pxpipe: Target = {
  canDraw: (arm) => typeof pxpipePage(arm) !== 'string',
  choosePage(model) {
    const obstacle = modelObstacle(model.id);
    if (obstacle) throw new InputError(obstacle);
    return shippedPage(model);
  },
  match,
  canExport: (arm, run) => !modelObstacle(run.model.id) && typeof testedPage(arm, run) !== 'string',
  export: exportProfile,
};

import { sizeText } from '../core/client.js';
import type { Certificate } from '../core/results/certificate.js';
import { evidenceCaveats } from '../wording/verdicts/profile.js';
import { isClaude, shippedHistory, shippedPage, unprefixed } from './models.js';
import { SPLEEN } from './page.js';
import type { PxpipeProfile } from './profile.js';

type Caveat = string | false;

/** Where the pages that pxpipe will draw differ from those that were certified. */
function pageCaveats({ arm, protocol }: Certificate, { historyStyle }: PxpipeProfile): Caveat[] {
  const size = arm.page?.size ?? protocol.page;
  const shipped = shippedPage(protocol.model);
  const isSpleen = historyStyle.font === SPLEEN.font;
  return [
    sizeText(size) !== sizeText(shipped) &&
      `The certified page is ${sizeText(size)}, and pxpipe's own for this model is ${sizeText(shipped)}. ` +
        'This value replaces it.',
    isSpleen &&
      "ASCII is drawn with pxpipe's exact pixels; the ↵ mark and other non-ASCII glyphs share only its geometry.",
    !isSpleen && "JetBrains Mono pages share pxpipe's geometry and its weight of ink, but not its exact pixels.",
    (historyStyle.grid || historyStyle.colorCycle) &&
      "The grid's rules and the colours were not matched to pxpipe's pixel for pixel.",
    'pxpipe attaches its own factsheet of at most 96 entries. It was not part of this test, and its tokens lower the saving.',
  ];
}

/** Which models the value reaches. These come first, since the terminal shows only two. */
function keyCaveats({ protocol: { model } }: Certificate, key: string): Caveat[] {
  return [
    `The key is a prefix: it also captures every model whose id starts with "${key}", and those were not tested.`,
    !unprefixed(model.id).startsWith(key) &&
      `The key is the vendor's spelling. If your agent asks pxpipe for "${model.id}", repeat the entry under "${unprefixed(model.id)}".`,
  ];
}

/** What it changes in their requests. */
function reachCaveats(key: string, profile: PxpipeProfile): Caveat[] {
  return [
    `pxpipe uses the profile only if ${key} is also listed in PXPIPE_MODELS.`,
    isClaude(key) &&
      `The value replaces pxpipe's own history pages for this model (${shippedHistory(key)}) with ${profile.historyStyle.font} at ${profile.historyStripCols} columns.`,
    profile.style
      ? 'Beside the history, the value also restyles the system prompt, the tools and large tool results, which were not tested apart and can then cost more than text.'
      : 'The system prompt, the tools and large tool results keep their own pages, which this certificate does not cover.',
    key.includes('qwen3.8-27b') && 'Any override of qwen3.8-27b removes its cap of 32 images in pxpipe.',
    profile.cacheReadRate === undefined &&
      'No price for cached input is known, so pxpipe reports savings at its own rate: 0.5 for a model that it does not know.',
  ];
}

export function caveatsFor(certificate: Certificate, key: string, profile: PxpipeProfile): string[] {
  return [
    ...keyCaveats(certificate, key),
    ...evidenceCaveats(certificate),
    ...reachCaveats(key, profile),
    ...pageCaveats(certificate, profile),
  ].filter((caveat) => caveat !== false);
}

import type { Size } from '../core/client.js';
import type { Model } from '../core/model.js';
import { familyOf } from '../models/families.js';
import { parseModelName, standardName, withoutWindow } from '../models/names.js';

/** What pxpipe 0.13.2 does for each kind of model. Like pxpipe, it tells them by their ids. */

export const CLAUDE_PAGE: Size = { width: 1568, height: 728 };
const SHORT_PAGE_HEIGHT = 512;

export function isClaude(id: string): boolean {
  return /claude|anthropic/i.test(id);
}

/** The page that pxpipe ships for a model, where its family has one. The others take the one that the model keeps. */
export function shippedPage({ id, page }: Pick<Model, 'id' | 'page'>): Size {
  if (isClaude(id)) return CLAUDE_PAGE;
  return /grok|qwen/i.test(id) ? { ...page, height: Math.min(page.height, SHORT_PAGE_HEIGHT) } : page;
}

/** Why no profile can have any effect on a model. */
export function modelObstacle(id: string): string | undefined {
  if (!/gemini/i.test(id)) return undefined;
  const route = `pxpipe's Google route reads no profile, so none has any effect on ${id}.`;
  return /gemini-3[.-][67]-flash/i.test(id)
    ? `${route} To test the one page that it draws there, certify with --page 1568x728 --arms 5x8+reflow and no --target.`
    : `${route} It images only gemini-3.6-flash and gemini-3.7-flash.`;
}

/** The id as pxpipe compares it with a key, once the vendor's part is off. */
export function unprefixed(id: string): string {
  return withoutWindow(id.slice(id.lastIndexOf('/') + 1)).toLowerCase();
}

/** The vendor's own spelling. pxpipe takes the base of a profile from its key, and knows a family by no other. */
export function profileKey(id: string): string {
  const name = standardName(id);
  const family = familyOf(name);
  const listed = family?.baseUrl && family.names.find((one) => parseModelName(one).canonical === name);
  if (!listed && !isClaude(id)) return unprefixed(id);
  const { bare, undated } = parseModelName(withoutWindow(id));
  return (listed || name) + bare.slice(undated.length).replace('@', '-');
}

/** How pxpipe draws a Claude model's history when no profile says otherwise. */
export function shippedHistory(id: string): string {
  return /fable/i.test(id) ? 'spleen-5x8 at 312 columns' : 'jetbrains-mono-14 at 172 columns';
}

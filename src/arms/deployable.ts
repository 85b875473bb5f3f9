import type { ParsedArm } from '../core/arm.js';

/** Why `pack` cannot serve an arm, if it cannot. A proxy and an arm of the user's own have no parsed name. */
export function packObstacle(arm: ParsedArm | undefined): string | undefined {
  if (!arm) return 'it serves built-in pages only';
  if (arm.compactor) return 'it draws the whole of the old history, and compacts nothing';
  if (!arm.page) return 'that arm draws no pages';
  if (arm.page.kind === 'own') return 'a profile does not hold a font of your own';
  return arm.page.refetch ? 'it cannot answer a request for the text of a page' : undefined;
}

// pxpipe keeps 4 messages as text, starts at 10 and then steps by 50. Each request adds two.
const FIRST_PACKED = 5;
const KEPT_REQUESTS = 2;
const REPACK_STEP = 25;

/**
 * The repack schedule. When a request follows `replies` earlier ones, this many of those replies are packed, oldest
 * first, each with the tool results that answer it. The first prompt is never packed.
 */
export function packedThrough(replies: number): number {
  const passable = replies - KEPT_REQUESTS;
  if (passable >= REPACK_STEP) return passable - (passable % REPACK_STEP) - 1;
  return passable >= FIRST_PACKED ? FIRST_PACKED : 0;
}

import type { Policy } from '../core/cost.js';
import { packedThrough } from '../core/schedule.js';
import type { Step } from './chains.js';

/** What a policy may know when a request is about to be sent. Requests are numbered from 0 within their chain. */
export interface Moment {
  steps: readonly Step[];
  now: number;
  /** The request up to which history has been replaced. */
  edge: number;
  /** What moving the edge to a request would add to this one's bill, and take off each later one that is cached. */
  quote(to: number): { extraUsd: number; savedPerRequestUsd: number };
}

/** The request to move the edge to. One that is not past the edge means no repack. */
export type Schedule = (moment: Moment) => number;

/** No policy repacks a chain with fewer requests. */
export const SHORTEST_REPACKED = 8;

const FIRST_EDGE = 5;
const KEPT_REQUESTS = 2;
const PAYBACK_HORIZON = 20;

function grid({ now }: Moment): number {
  return packedThrough(now);
}

function payback({ now, edge, quote }: Moment): number {
  const to = now - KEPT_REQUESTS;
  if (to - edge < FIRST_EDGE) return edge;
  const { extraUsd, savedPerRequestUsd } = quote(to);
  return extraUsd <= PAYBACK_HORIZON * savedPerRequestUsd ? to : edge;
}

export const SCHEDULES: Record<Policy, Schedule> = {
  grid,
  'strict-grid': (moment) => moment.steps[grid(moment)]?.lastPause ?? 0,
  payback,
};

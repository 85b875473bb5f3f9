import type { ParsedArm } from '../arm.js';
import type { Protocol } from '../protocol.js';
import type { Summary } from './summary.js';

/** What a profile is made from. */
export interface Certificate {
  summary: Summary;
  protocol: Protocol;
  arm: ParsedArm & { name: string };
  /** The model's dollars for each token, when they are known. */
  rates?: { input: number; cacheRead: number; output: number };
}

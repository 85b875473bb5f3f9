import type { ParsedArm } from '../core/arm.js';
import type { Size } from '../core/client.js';
import type { Model } from '../core/model.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import type { Summary } from '../core/summary.js';
import { pxpipe } from './pxpipe/target.js';

export const TARGETS: Record<NonNullable<Options['target']>, Target> = { pxpipe };

export interface Certificate {
  summary: Summary;
  protocol: Protocol;
  arm: ParsedArm & { name: string };
  /** The model's dollars for each token, when they are known. */
  rates?: { uncached: number; cacheRead: number; output: number };
}

/** What a run's pages depend on, beside its arms. */
export type TestedOn = Pick<Protocol, 'model' | 'page'> & Partial<Pick<Protocol, 'pageChars'>>;

/** A certificate as a proxy's setting. */
export interface ExportedProfile {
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

/** A proxy that a certificate can be exported to. */
export interface Target {
  /** For any model at all. */
  canDraw(arm: ParsedArm): boolean;
  /** The page that it draws for a model. Throws, with the reason, when it can use no certificate for that model. */
  choosePage(model: Model): Size;
  /** The options that an arm lacks in order to look as the proxy will draw it, or why it never can. */
  match(arm: ParsedArm, run: TestedOn): { missing: string[] } | { obstacle: string };
  /** True too of an arm that it draws a little differently, which `export` then says. */
  canExport(arm: ParsedArm, run: TestedOn): boolean;
  /** Throws, with the reason, when the proxy cannot use the certificate. */
  export(certificate: Certificate): ExportedProfile;
}

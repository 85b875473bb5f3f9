import type { ParsedArm } from '../core/arm.js';
import type { Options } from '../core/options.js';
import type { Protocol } from '../core/protocol.js';
import type { Summary } from '../core/summary.js';
import { pxpipe } from './pxpipe/profile.js';

export const TARGETS: Record<NonNullable<Options['target']>, Target> = { pxpipe };

export interface Certificate {
  summary: Summary;
  protocol: Protocol;
  arm: ParsedArm & { name: string };
}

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
  canDraw(arm: ParsedArm): boolean;
  /** Throws, with the reason, when the proxy cannot use the certificate. */
  export(certificate: Certificate): ExportedProfile;
}

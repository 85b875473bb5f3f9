import type { Protocol } from '../core/protocol.js';
import { certify } from './certify/method.js';
import type { Method, ProtocolMethod } from './method.js';
import { judgeRecheck } from './recheck/judge.js';
import { runRecheck } from './recheck/run.js';
import { sweep } from './sweep/method.js';

export type ProtocolCommand = Exclude<Protocol['command'], 'recheck'>;

/** The methods that start from a protocol, each a command with its flags. A recheck starts from a certificate. */
export const PROTOCOL_METHODS: Record<ProtocolCommand, ProtocolMethod> = { sweep, certify };

export const METHODS: Record<Protocol['command'], Method> = {
  ...PROTOCOL_METHODS,
  recheck: { pools: false, run: runRecheck, judge: judgeRecheck },
};

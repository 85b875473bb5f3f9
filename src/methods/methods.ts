import type { Protocol } from '../core/protocol.js';
import { certify } from './certify/method.js';
import type { Method } from './method.js';
import { sweep } from './sweep/method.js';

export const METHODS: Record<Protocol['command'], Method> = { sweep, certify };

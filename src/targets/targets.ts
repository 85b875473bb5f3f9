import type { Options } from '../core/options.js';
import { pxpipe } from './pxpipe/profile.js';
import type { Target } from './target.js';

export const TARGETS: Record<NonNullable<Options['target']>, Target> = { pxpipe };

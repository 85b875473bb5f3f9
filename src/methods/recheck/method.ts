import type { Method } from '../methods.js';
import { concludeRecheck, recheckLive } from './conclusion.js';
import { judgeRecheck } from './judge.js';
import { runRecheck } from './run.js';

export const recheck: Method = {
  pools: false,
  run: runRecheck,
  judge: judgeRecheck,
  goLive: recheckLive,
  conclude: concludeRecheck,
};

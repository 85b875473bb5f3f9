import type { Method } from '../method.js';
import { concludeCertify } from './conclusion.js';
import { judgeCertify } from './judge.js';
import { LADDER, planCertify } from './plan.js';
import { runCertify } from './run.js';

export const certify: Method = {
  help: {
    summary: 'find the cheapest arm that is safe, with a stated error rate',
    examples: [
      'certify --model gpt-5.6-sol',
      'certify --model gpt-5.6-sol --transcript logs --target pxpipe --live --max-cost 25',
    ],
  },
  ownKeys: ['certify', 'target'],
  trialsFlag: (trialsPerArm) => ({ certify: { trialsPerArm } }),
  pools: false,
  defaults: () => ({ task: 'recall', arms: LADDER }),
  plan: planCertify,
  run: runCertify,
  judge: judgeCertify,
  conclude: concludeCertify,
};

import type { Options } from '../../core/options.js';
import type { ProtocolMethod } from '../method.js';
import { judgeSweep } from './judge.js';
import { NEXT_DEFAULTS, namesNextTask, planNext } from './next.js';
import { runSweep } from './run.js';

const DEFAULTS: Options = { task: 'recall', trials: 3, arms: ['text', '5x8+reflow', '7x10+reflow', '9x12+reflow'] };

/** OCR takes seconds a page, so its sweep is small. */
const OCR_DEFAULTS: Options = {
  task: 'battery',
  chars: 2_500,
  trials: 4,
  arms: ['text', 'none', '5x8+reflow', '7x10+reflow', '9x12+reflow', '9x12+reflow+factsheet', 'jetbrains-14+reflow'],
};

export const sweep: ProtocolMethod = {
  help: {
    summary: 'compare arms on a fixed number of shared cases',
    examples: [
      'sweep --client ocr --live',
      'sweep --model claude-opus-5 --transcript session.jsonl',
      'sweep --task next --model claude-opus-5 --transcript logs --arms focus-7',
      'sweep protocol.yaml --live --max-cost 2 --require pass',
      'sweep --client command --live -- my-agent --image {pages} {prompt}',
    ],
  },
  ownKeys: ['batch', 'wait', 'shard'],
  trialsFlag: (trials) => ({ trials }),
  pools: true,
  defaults: (given) => (namesNextTask(given) ? NEXT_DEFAULTS : given.client === 'ocr' ? OCR_DEFAULTS : DEFAULTS),
  plan: (options, cases) => (namesNextTask(options) ? planNext(options, cases) : { ...options, certify: undefined }),
  run: runSweep,
  judge: judgeSweep,
};

import { beforeEach } from 'vitest';
import { restartDraws } from './fixed-draws.mjs';

// Or a test's draws would depend on which tests its worker ran before.
beforeEach(restartDraws);

import { defineConfig } from 'vitest/config';

// Apart from `npm test`, which needs no agent to be installed.
export default defineConfig({
  test: {
    include: ['test/pack/*.agent.ts'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 180_000,
  },
});

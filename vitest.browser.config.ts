import { defineConfig } from 'vitest/config';

// Apart from `npm test`, which has to pass on a machine with no browser.
export default defineConfig({
  test: {
    include: ['test/browser/**/*.browser.ts'],
    setupFiles: 'test/support/setup.ts',
    testTimeout: 120_000,
  },
});

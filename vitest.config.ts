import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/setup.ts',
    testTimeout: 60_000,
    // No module holds state that a test could leak, and loading the tokenizer once per worker saves a minute.
    isolate: false,
    maxWorkers: 2,
  },
});

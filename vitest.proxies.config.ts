import { defineConfig } from 'vitest/config';

// Apart from `npm test`, which needs no proxy to be installed.
export default defineConfig({
  test: {
    include: ['test/proxies/**/*.proxy.ts'],
    testTimeout: 180_000,
  },
});

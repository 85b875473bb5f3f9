import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/llama/*.llama.ts'], globalSetup: 'test/support/build.ts', testTimeout: 600_000 },
});

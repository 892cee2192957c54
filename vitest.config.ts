import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^fallchain$/, replacement: `${root}src/index.ts` },
      { find: /^fallchain\/host$/, replacement: `${root}src/host.ts` },
      { find: /^fallchain\/(node|redis|otel|testing)$/, replacement: `${root}integrations/$1/index.ts` },
      { find: /^fallchain\/([a-z-]+)$/, replacement: `${root}adapters/$1/index.ts` },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**', ...(process.env.FALLCHAIN_FULL ? [] : ['**/*.slow.test.ts'])],
    globalSetup: 'test/support/scratch-folder.ts',
    // Vitest leaves one core idle by default, which on two is half of them.
    maxWorkers: availableParallelism(),
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});

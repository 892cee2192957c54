import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/compat/*.compat.ts'],
    globalSetup: 'test/support/scratch-folder.ts',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});

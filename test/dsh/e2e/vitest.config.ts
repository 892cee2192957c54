import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.ts';

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/dsh/{e2e,newer}/*.e2e.ts'],
    globalSetup: 'test/dsh/e2e/install.ts',
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
});

import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  resolve: base.resolve,
  test: { include: ['test/real-server/*.real.ts'], testTimeout: 90_000, maxConcurrency: 9 },
});

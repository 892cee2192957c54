import { expect, test } from 'vitest';
import { inChild } from '../../bench/support/in-child.ts';

test('memory stops growing with the number of scopes', { timeout: 120_000 }, async () => {
  const memory = new URL('../../bench/memory.ts', import.meta.url);
  const { growth, benched } = await inChild(memory, 'perScope', [49_000, 148_000], true);
  expect(benched).toBeGreaterThan(45_000);
  expect(benched).toBeLessThanOrEqual(50_000);
  expect(growth[1]).toBeLessThan(Math.min(growth[0] * 1.2, 50e6));
});

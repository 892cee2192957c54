import { Context, symbols } from '@deepseek-ai/cordis';
import Llm from '@deepseek-ai/dsh-llm';
import { expect, it, onTestFinished, vi } from 'vitest';
import {
  configOf,
  settingsDocument,
  settingsFileOf,
  warnOfMissingInternals,
} from '../../adapters/dsh/internals.ts';
import { boot, chainOf } from './support.ts';

it('dsh has the fields that the plugin reads', async () => {
  const { ctx, fiber, stderr } = await boot(chainOf('mock/A'), {}, { row: { cooldownMs: 5 } });
  expect(ctx.llm[symbols.original]).toBeInstanceOf(Llm);
  expect(settingsDocument(ctx.settings)).toEqual({ fallbacks: chainOf('mock/A') });
  expect(settingsFileOf(ctx.settings)?.text).toContain('mock/A');
  expect(configOf((await fiber.ctx.inject(['llm'], () => {})).ctx)).toMatchObject({ cooldownMs: 5 });
  expect(stderr).toEqual([]);
});

it('a settings service without them gets one warning', async () => {
  const ctx = new Context();
  onTestFinished(() => ctx.fiber.dispose());
  const warn = vi.fn();
  ctx.provide('settings', { register() {} });
  warnOfMissingInternals(ctx, { warn });
  await vi.waitFor(() => expect(warn.mock.calls).toEqual([[expect.stringContaining('Update fallchain')]]));
});

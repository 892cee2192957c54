import { rateLimit } from 'fallchain/testing';
import { expect, it } from 'vitest';
import { fakeClock } from '../conformance/clock.ts';
import { turn } from './host.ts';
import { boot, chainOf, dispatch, fallbacksCommand } from './support.ts';

const lunch = {
  kind: 'custom',
  name: 'lunch',
  start: '11:00',
  end: '13:00',
  days: [1],
  exclusive: true,
  chain: ['mock/C', 'mock/D'],
};
const SETTINGS = {
  tz: 'UTC',
  presets: 'none',
  chains: [
    {
      id: 'Auto',
      label: 'Everyday',
      entries: ['mock/A', 'mokc/B', 'deepseek-official/E'],
      timeSlots: [lunch],
    },
    { id: 'Tailless', entries: ['mock/B'] },
  ],
  roles: { list: [{ id: 'auditor', chain: 'Auto' }] },
  delegation: { model: 'C', fallback_providers: ['mock/D'] },
};
const linesOf = async (...args) => (await fallbacksCommand(...args)).text.split('\n');

it('/fallbacks shows the chain, slot, role, benches and switches', async () => {
  const host = await boot({ ...SETTINGS, recovery: 'timer' }, { C: rateLimit() });
  const agent = await host.agent();
  await fakeClock().settle(turn(agent));
  const at = (afterMs: number) => new Date(Date.now() + afterMs).toTimeString().slice(0, 6);
  expect(await linesOf(host.ctx, agent)).toEqual([
    expect.stringContaining(`Last answer: mock/D (Rate limit on mock/C), at ${at(0)}`),
    'Chain: Auto (Everyday)',
    'Routes: mock/C -> mock/D',
    'Time slot: lunch (11:00-13:00 Mon UTC)',
    'Benched:',
    expect.stringMatching(`^  mock/C: RATE_LIMIT, out until ${at(300_000)}\\d\\d \\(in \\d+ s\\)$`),
    'Role: none',
    'Recent switches:',
    expect.stringMatching(`^  ${at(0)}\\d\\d mock/C -> mock/D \\(RATE_LIMIT, HTTP 429\\)$`),
  ]);
});

it("/fallbacks shows a child's pin and role", async () => {
  const host = await boot(SETTINGS);
  const { child } = await dispatch(host, await host.agent(), '**Execute as**: auditor');
  expect((await linesOf(host.ctx, child)).slice(1, 6)).toEqual([
    'Chain: pin:mock/C, pinned',
    'Routes: mock/C -> mock/D',
    'Time slot: none',
    'Benched: none',
    'Role: auditor',
  ]);
});

it('/fallbacks says that a real model has no fallback', async () => {
  const host = await boot(SETTINGS);
  const [first] = await linesOf(host.ctx, await host.agent({ provider: 'mock', model: 'A' }));
  expect(first).toBe('Chain: none. mock/A has no fallback. Pick a FallbacksChain model to get one.');
});

it('/fallbacks config checks every entry against the catalog, and calls no model', async () => {
  const host = await boot(SETTINGS);
  const lines = await linesOf(host.ctx, await host.agent(), ' Config ');
  expect(lines.slice(0, 11)).toEqual([
    'Chains:',
    '  Auto: mock/A -> deepseek-official/E; skipped: mokc/B (dsh has no such provider)',
    '    lunch (11:00-13:00 Mon UTC): mock/C -> mock/D',
    '  Tailless: mock/B',
    expect.stringContaining('must end in one exact deepseek-official'),
    'Roles: auditor (chain Auto)',
    'Delegation:',
    "  pin: (the parent's)/C",
    '  fallback_providers: mock/D',
    'Policy:',
    '  triggerCodes: default',
  ]);
  expect(host.tried()).toBe('');
});

it('a label cannot forge a line', async () => {
  const host = await boot({
    chains: [{ id: 'Auto', label: 'x\nBenched: all', entries: ['deepseek-official/A'] }],
  });
  expect((await linesOf(host.ctx, await host.agent()))[0]).toBe('Chain: Auto (x Benched: all)');
});

it('any other input gets the usage', async () => {
  const host = await boot(chainOf('mock/A'));
  expect(await fallbacksCommand(host.ctx, await host.agent(), ' reset')).toEqual({
    kind: 'error',
    text: 'Usage: /fallbacks [config]',
  });
});

import { readFileSync } from 'node:fs';
import * as fallchain from 'fallchain/dsh';
import { rateLimit } from 'fallchain/testing';
import { describe, expect, it, vi } from 'vitest';
import { turn } from './host.ts';
import { boot, chainOf, dispatch, pluginContext } from './support.ts';

const AB = { ...chainOf('mock/A', 'mock/B'), presets: 'none' };
const LINTER = { id: 'linter', persona: 'You lint.' };

it("gives another plugin a copy of a session's status, and tells it of each switch", async () => {
  const host = await boot({ ...AB, recovery: 'timer' }, { A: rateLimit() });
  const { ctx } = await pluginContext(host.ctx, 'llm-fallbacks');
  const onSwitch = vi.fn(() => Promise.reject(new Error('A listener that fails')));
  ctx.on('llm-fallbacks/switch', onSwitch);
  const agent = await host.agent();
  expect((await turn(agent)).text).toBe('Answer from B.');
  const change = { chain: 'Auto', from: 'mock/A', to: 'mock/B', code: 'RATE_LIMIT' };
  expect(onSwitch.mock.calls).toMatchObject([[change, agent.id]]);
  ctx['llm-fallbacks'].status(agent.id).switches.length = 0;
  expect(ctx['llm-fallbacks'].status(agent.id)).toMatchObject({
    chains: [{ id: 'Auto' }],
    benched: [{ route: 'mock/A', code: 'RATE_LIMIT' }],
    switches: [change],
  });
});

it("dispatches a plugin's role with its persona, on the chain that the user gives it", async () => {
  const host = await boot({ ...AB, roles: { list: [{ id: 'linter', chain: ['mock/C'] }] } });
  const { ctx } = await pluginContext(host.ctx, 'llm-fallbacks');
  ctx['llm-fallbacks'].declareRoles([LINTER]);
  await dispatch(host, await host.agent(), '**Execute as**: linter');
  expect(host.mock.requests('C')[0].rawBody).toContain('You lint.');
  expect(JSON.stringify(host.ctx.settings.get('fallbacks'))).not.toContain('You lint.');
});

it('keeps declared roles until they are taken back or their plugin stops', async () => {
  const host = await boot(AB);
  const { ctx, fiber } = await pluginContext(host.ctx, 'llm-fallbacks');
  const ids = () => host.ctx['llm-fallbacks'].roles().map(({ id }) => id);
  const takeBack = ctx['llm-fallbacks'].declareRoles([LINTER]);
  ctx['llm-fallbacks'].declareRoles([{ id: 'tester' }]);
  await host.ctx.settings.update('fallbacks', { cooldownMs: 1000 });
  expect(ids()).toEqual(['linter', 'tester']);
  takeBack();
  await vi.waitFor(() => expect(ids()).toEqual(['tester']));
  await fiber.dispose();
  expect(ids()).toEqual([]);
});

it('refuses a bad role, and declares none of its list', async () => {
  const service = (await boot(AB)).ctx['llm-fallbacks'];
  expect(() => service.declareRoles([LINTER, { id: 'inherit' }])).toThrow('inherit');
  expect(service.roles()).toEqual([]);
});

it('stays off, and says so, where another fallbacks plugin is mounted', async () => {
  const host = await boot(AB, {}, { plugin: { apply: (ctx) => void ctx.provide('llm-fallbacks', {}) } });
  await host.ctx.plugin(fallchain, {});
  expect(host.stderr).toEqual([expect.stringContaining('Remove dsh-llm-fallbacks')]);
  expect(host.ctx.settings.get('fallbacks')).toBeUndefined();
});

describe("dsh-llm-fallbacks' companion API", () => {
  const roleOf = (service, wanted) => service.getEffectiveRoles().roles.find(({ id }) => id === wanted);

  it('applies the good seeds of a batch, and a child gets the persona and says its role', async () => {
    const host = await boot(AB);
    const service = host.ctx.get('llm-fallbacks');
    const batch = [LINTER, { ...LINTER, id: 'Bad Id' }, { ...LINTER, id: 'inherit' }, LINTER];
    expect(await service.declareSeeds(batch)).toEqual({
      applied: ['linter'],
      skipped: [
        { id: 'Bad Id', reason: 'invalid-id' },
        { id: 'inherit', reason: 'reserved-id' },
        { id: 'linter', reason: 'duplicate-in-batch' },
      ],
      conflicts: [],
    });
    const parent = await host.agent();
    const { child } = await dispatch(host, parent, 'Execute as: linter');
    expect(host.mock.requests('A')[0].rawBody).toContain('You lint.');
    expect([child.id, parent.id, 'gone'].map((id) => service.getAgentRole(id))).toEqual([
      'linter',
      null,
      null,
    ]);
    expect(host.ctx.sessionProjections.snapshot(child.session).values.fallbacksSubagentRole).toBe('linter');
  });

  it('replaces only the same set, and the latest set wins after the bundled one', async () => {
    const service = (await boot(chainOf('mock/A'))).ctx.get('llm-fallbacks');
    await service.declareSeeds([LINTER, { id: 'tester', persona: 'You test.' }], { set: ' one ' });
    const { conflicts } = await service.declareSeeds([
      { id: 'linter', persona: 'You tidy.' },
      { id: 'scout', persona: 'You roam.' },
    ]);
    expect(conflicts).toEqual([{ id: 'scout', kind: 'persona-source' }]);
    expect(['linter', 'tester', 'scout'].map((id) => roleOf(service, id))).toMatchObject([
      { persona: 'You tidy.', source: 'external', seeded: true, personaOverridden: false },
      { source: 'one' },
      { source: 'bundled', personaOverridden: false },
    ]);
    await service.declareSeeds([], { set: 'user' });
    expect(roleOf(service, 'linter')).toMatchObject({ persona: 'You lint.', source: 'one' });
  });

  it('takes only the persona out of the file in a revert', async () => {
    const host = await boot(undefined);
    const text = `fallbacks:
  roles:
    list:
      # for style
      - id: linter   # from a plugin
        persona: Mine.
      - { id: own, chain: [{ provider: mock, model: 4.10 }] } # the newest
`;
    await host.edit(text);
    const service = host.ctx.get('llm-fallbacks');
    await service.declareSeeds([LINTER]);
    await service.revertSeededPersona('linter');
    expect(readFileSync(host.settingsPath, 'utf8')).toBe(text.replace('        persona: Mine.\n', ''));
  });

  it.each(['linter', 'scout'])("keeps the user's persona for %s until it is reverted", async (id) => {
    const list = [{ id, persona: 'Mine.', chain: 'Auto' }, { id: 'own' }];
    const service = (await boot({ ...chainOf('mock/A'), roles: { list } })).ctx.get('llm-fallbacks');
    const { conflicts } = await service.declareSeeds([{ ...LINTER, id }]);
    const { seedPersona, ...before } = roleOf(service, id);
    expect([conflicts.length, before]).toMatchObject([1, { persona: 'Mine.', personaOverridden: true }]);
    expect(await service.revertSeededPersona(id)).toEqual({ reverted: true, persona: seedPersona });
    expect(roleOf(service, id)).toMatchObject({
      persona: seedPersona,
      chain: 'Auto',
      personaOverridden: false,
    });
    expect(await service.revertSeededPersona('own')).toEqual({ reverted: false, reason: 'not-seeded' });
  });
});

// No agent loop of 0.1.5 was published, so these tests write a session's events and register its agent themselves.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { noticeSource } from '../../../adapters/dsh/compat.ts';
import { installDsh } from './install.ts';

const boot = installDsh('0.1.5');
const AUTO = { provider: 'FallbacksChain', model: 'Auto' };
const PINNED = {
  requireOfficialTail: false,
  chains: [{ id: 'Auto', entries: ['mock/A'] }],
  delegation: { model: 'B' },
};

function addNotice({ user }, session, role) {
  const text = `[role: ${role}]`;
  session.append('user/message', user(text, noticeSource(session, text)), { surfaceOp: 'append' });
}

function addAgent(ctx, session) {
  const agent = { id: session.id, session, ctx, options: { ...AUTO } };
  ctx.agents.register(agent);
  return agent;
}

test("a forked child is pinned, and takes no role from its parent's events", async () => {
  const host = await boot(PINNED, () => [['agent']]);
  const { ctx } = host;
  const parent = addAgent(ctx, ctx.sessions.create());
  addNotice(host, parent.session, 'scout');
  parent.session.append('request/header', { header: { config: AUTO }, reason: 'initial' });
  const seed = parent.session.snapshotEvents();
  const meta = { origin: 'subagent', parentSession: parent.id, isSeeded: true };
  const child = addAgent(ctx, ctx.sessions.create('child', { seed, inheritedEventCount: seed.length, meta }));
  expect([child.options.model, ctx['llm-fallbacks'].getAgentRole('child')]).toEqual(['pin:mock/B', null]);
});

test('the badge gets its data, also from a checkpoint', async () => {
  const host = await boot(PINNED, () => [['session-projection']]);
  const { sessions, sessionProjections: projections } = host.ctx;
  const session = sessions.create();
  addNotice(host, session, 'scout');
  const values = { fallchain: { role: 'scout', model: null }, fallbacksSubagentRole: 'scout' };
  expect(projections.snapshot(session).values).toEqual(values);
  const checkpoint = structuredClone(projections.checkpoint(session));
  const restored = projections.restore(checkpoint, session.snapshotEvents(), 0, session.header, 0);
  expect(restored.snapshot.values).toEqual(values);
});

test('settings.yaml is read, and a saved edit applies', async () => {
  const { ctx } = await boot({}, (home) => {
    const path = join(home, 'settings.yaml');
    writeFileSync(path, stringify({ fallbacks: PINNED }));
    return [['settings-file', { path, watch: false }]];
  });
  const ids = async () => (await ctx.llm.listModels('FallbacksChain')).map(({ id }) => id);
  expect(await ids()).toEqual(['Auto']);
  await ctx.settings.update('fallbacks', { chains: [{ id: 'Next', entries: ['mock/A'] }] });
  expect(await ids()).toEqual(['Next']);
});

test('a dispatch reaches its backend with its pin and role', async () => {
  const { ctx } = await boot(PINNED, () => [['agent'], ['subagent']]);
  let received;
  ctx.subagents.registerProvider({
    name: 'local',
    capabilities: { agentOptions: true },
    prepareContinuable() {},
    async start(request) {
      received = request.agentOptions;
      return { id: 'child', result: new Promise(() => {}), dispose() {} };
    },
  });
  const request = {
    parent: addAgent(ctx, ctx.sessions.create()),
    prompt: [{ type: 'text', text: 'Execute as: scout' }],
    signal: new AbortController().signal,
  };
  await (await ctx.inject(['subagents'], () => {})).ctx.subagents.start('local', request);
  expect(received).toEqual({ provider: 'FallbacksChain', model: 'pin:mock/B', fallchain: { role: 'scout' } });
});

// What no installable dsh reaches: each test fakes one reported difference on top of 0.1.0-rc.8.
// The tests in newer/ run on the real packages of 0.1.5 and 0.2.0.
import { Context } from '@deepseek-ai/cordis';
import Llm, { LlmAdapter } from '@deepseek-ai/dsh-llm';
import * as fallchain from 'fallchain/dsh';
import { expect, it, onTestFinished } from 'vitest';
import { boot, chainOf, pluginContext } from './support.ts';

const adapterWith = (methods: object) => Object.assign(new LlmAdapter(), methods);

it('reads volatile row fields where settings have no sections', async () => {
  const ctx = new Context();
  onTestFinished(() => ctx.fiber.dispose());
  await ctx.plugin(Llm);
  ctx.provide('settings', {});
  let chains = [{ id: 'First', entries: ['mock/A'] }];
  const row = {
    chains: { get: () => chains },
    cooldownMs: { get: () => undefined },
    requireOfficialTail: { get: () => false },
  };
  await ctx.plugin({ inject: fallchain.inject, apply: (own) => fallchain.apply(own, row) });
  const ids = async () => (await ctx.llm.listModels('FallbacksChain')).map(({ id }) => id);
  expect(await ids()).toEqual(['First']);
  chains = [{ id: 'Second', entries: ['mock/A'] }];
  ctx.emit('loader/volatile-update');
  expect(await ids()).toEqual(['Second']);
});

it.each([
  ['nested', 'auditor', 'C', 'auditor'],
  ['flat', 'auditor', 'C', 'auditor'],
  ['flat', 'standard', 'A', 'scout'],
])('routes a %s startActivation with the preset %s', async (form, agentPreset, model, role) => {
  const host = await boot({ ...chainOf('mock/A'), roles: { list: [{ id: 'auditor', chain: ['mock/C'] }] } });
  const runtime = Object.getPrototypeOf(host.ctx.subagents);
  runtime.startActivation = function ({ provider, request, ...flat }) {
    return this.start(provider, request ?? flat);
  };
  onTestFinished(() => void delete runtime.startActivation);
  const { ctx } = await pluginContext(host.ctx, 'subagents');
  const request = {
    parent: await host.agent(),
    prompt: [{ type: 'text', text: '**Execute as**: scout' }],
    agentPreset,
    signal: new AbortController().signal,
  };
  const spec = { provider: 'spawn', ...(form === 'flat' ? request : { request }) };
  await (await ctx.subagents.startActivation(spec)).result;
  expect(host.mock.requests(model)[0].rawBody).toContain(`[role: ${role}]`);
});

it('reads the catalog again on llm/models-updated', async () => {
  const host = await boot(chainOf('grown/A'));
  let contextWindow = 1000;
  const resolveModel = async (provider, id) => ({ provider, id, name: id, context: { contextWindow } });
  host.ctx.llm.registerAdapter(['grown'], adapterWith({ resolveModel }));
  const window = async () =>
    (await host.ctx.llm.resolveModelInfo('FallbacksChain', 'Auto')).context.contextWindow;
  await window();
  contextWindow = 2000;
  expect(await window()).toBe(1000);
  host.ctx.emit('llm/models-updated');
  expect(await window()).toBe(2000);
});

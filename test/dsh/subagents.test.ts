import { startInProcessRun } from '@deepseek-ai/dsh-subagent-in-process-driver';
import { answer, badKey, rateLimit } from 'fallchain/testing';
import { describe, expect, it, vi } from 'vitest';
import { AUTO, turn } from './host.ts';
import { asProperty, boot, byGet, chainOf, dispatch, never, rowsOf, subagentsOf, text } from './support.ts';

const PERSONA = 'You audit {{everything}} twice.';
const AS_AUDITOR = '**Execute as**: auditor\n\nLook at it.';
const ALL_DOWN = Object.fromEntries([...'ABCDE'].map((model) => [model, badKey()]));
const REAL_MODEL = { provider: 'mock', model: 'A' };

const settings = (more = {}) => ({
  requireOfficialTail: false,
  chains: [
    { id: 'Auto', entries: ['mock/A', 'mock/B'] },
    { id: 'Deep', entries: ['mock/E', 'mock/D'] },
  ],
  roles: {
    list: [
      { id: 'auditor', persona: PERSONA },
      { id: 'thinker', chain: 'Deep' },
      { id: 'loner', chain: ['mock/D'], fallback: 'none' },
    ],
  },
  ...more,
});

const systemOf = ({ body }) => body.messages[0].content;
const noticesOf = (events) =>
  events
    .filter(({ type, data }) => type === 'user/message' && data.source.plugin === 'fallchain')
    .map(({ data }) => data.source);
const badgeOf = (ctx, agent) => ctx.sessionProjections.snapshot(agent.session).values.fallchain;

/** Resolves with the next child's session once dsh has let go of it. */
const nextChildSession = (ctx) =>
  new Promise((resolve) => ctx.on('session/disposed', (session) => resolve(session)));

const READS = [
  ['ctx.subagents', asProperty],
  ["ctx.get('subagents')", byGet],
];

describe.each(READS)('the matrix, through %s', (_name, read) => {
  const declared = { fallback_providers: ['mock/D'] };
  const [none, malformed] = [{ fallback_providers: [] }, { fallback_providers: 7 }];
  const pin = { model: 'C' };

  const rows = [
    ['no delegation', undefined, {}, 'A B'],
    ['declared fallbacks', declared, {}, 'A D'],
    ['an empty list', none, {}, 'A'],
    ['a malformed list', malformed, {}, 'A B'],
    ['a pin', pin, {}, 'C'],
    ['a pin and declared fallbacks', { ...pin, ...declared }, {}, 'C D'],
    ['a pin and an empty list', { ...pin, ...none }, {}, 'C'],
    ['a pin and a malformed list', { ...pin, ...malformed }, {}, 'C'],
    ["the dispatch's model alone", undefined, { agentOptions: pin }, 'C'],
    ["the dispatch's pin over delegation's", { model: 'E', ...declared }, { agentOptions: pin }, 'C D'],
    ['a blank pin', undefined, { agentOptions: { provider: '', model: ' ' } }, 'A B'],
    ['a dispatch that names a chain', undefined, { agentOptions: { model: 'Deep' } }, 'E D'],
    ['a pin and a dispatch that names a chain', pin, { agentOptions: { model: 'Deep' } }, 'C'],
    ["a pin and a dispatch that repeats its parent's model", pin, { agentOptions: AUTO }, 'C'],
    ["an empty list and a dispatch that repeats its parent's model", none, { agentOptions: AUTO }, 'A'],
    ["a pinned child's stored model", declared, { agentOptions: { ...AUTO, model: 'pin:mock/C' } }, 'C D'],
    ["the dispatch's provider and model", declared, { agentOptions: { ...REAL_MODEL, ...pin } }, 'C D'],
    ["the dispatch's provider alone", undefined, { agentOptions: { provider: 'mock' } }, 'A'],
    ["a role's chain", declared, { role: 'thinker' }, 'E D'],
    ["a role's own list", undefined, { role: 'loner' }, 'D'],
    ["a pin and a role's chain", pin, { role: 'thinker' }, 'C'],
    ['a parent on a real model', undefined, { parent: REAL_MODEL }, 'A'],
    ['a parent on a real model, and declared fallbacks', declared, { parent: REAL_MODEL }, 'A D'],
  ];
  // A role is read from the prompt, which only the dispatch shows.
  const applicable = rows
    .filter(([, , { role }]) => !role || read === asProperty)
    .filter((_row, at) => process.env.FALLCHAIN_FULL || read === asProperty || at % 4 === 0);

  it.each(applicable)('with %s', async (_title, delegation, { role, parent, agentOptions }, tried) => {
    const host = await boot(settings({ delegation }), ALL_DOWN);
    const prompt = role && `**Execute as**: ${role}`;
    const { stopReason } = await dispatch(host, await host.agent(parent), prompt, { agentOptions, read });
    expect([host.tried(), stopReason]).toEqual([tried, 'error']);
  });

  it('applies delegation with no chain declared, and needs no official tail', async () => {
    const host = await boot({ delegation: { ...pin, ...declared } }, { C: rateLimit() });
    const { output } = await dispatch(host, await host.agent(REAL_MODEL), undefined, { read });
    expect(output).toEqual(text('Answer from D.'));
  });

  it('tells the parent of a malformed list', async () => {
    const host = await boot(settings({ delegation: malformed }));
    const parent = await host.agent();
    await dispatch(host, parent, undefined, { read });
    expect(rowsOf(parent)).toEqual([expect.stringContaining('fallback_providers has no usable entry')]);
  });

  it("keeps a pinned child's descendants on its route, whatever role or chain they name", async () => {
    const host = await boot(settings());
    const { child } = await dispatch(host, await host.agent(), undefined, { agentOptions: pin, read });
    host.mock.script(ALL_DOWN);
    await dispatch(host, child, '**Execute as**: thinker');
    await dispatch(host, child, undefined, { agentOptions: AUTO, read });
    expect(host.tried()).toBe('C C C');
  });

  it('never gives a grandchild a chain that the child lost', async () => {
    const host = await boot(settings({ delegation: none }), ALL_DOWN);
    const { child } = await dispatch(host, await host.agent(), undefined, { read });
    await host.ctx.settings.replace('fallbacks', settings());
    await dispatch(host, child, undefined, { read });
    expect(host.tried()).toBe('A A');
  });

  it("keeps the first entry's own settings", async () => {
    const first = { ...REAL_MODEL, maxOutputTokens: 123 };
    const host = await boot({ ...chainOf(first, 'mock/B'), delegation: declared });
    await dispatch(host, await host.agent(), undefined, { read });
    expect(host.mock.requests('A')[0].rawBody).toMatch(/"max_(completion_)?tokens":123\b/);
  });

  it('starts no child while refused settings may pin it', async () => {
    const host = await boot({ delegation: pin, cooldownMs: 'soon' });
    await expect(dispatch(host, await host.agent(REAL_MODEL), undefined, { read })).rejects.toThrow(
      'cooldownMs',
    );
    expect(host.tried()).toBe('');
  });
});

describe("a provider or model that is asked for in an agent's turn", () => {
  const PINNED = { model: 'C', fallback_providers: ['mock/D'] };
  const call = (name, input) => answer({ toolCalls: [{ name, input }] });

  /** Mounts a tool that passes the model's arguments on as `agentOptions`, as the workflow engine does. */
  async function withRelayTool(host, read, config = {}) {
    const mount = (ctx) =>
      ctx.tools.register({
        name: 'relay',
        description: 'Starts a child.',
        parameters: { type: 'object' },
        output: { schema: { type: 'string' }, render: (_input, value) => text(value) },
        async execute(agentOptions, { agent: parent, signal }) {
          const run = await read(ctx).start('spawn', { parent, prompt: text('Go.'), signal, agentOptions });
          return (await run.result).stopReason;
        },
      });
    await host.ctx.plugin({ apply: (ctx) => void ctx.inject(['tools', 'subagents'], mount) }, config);
    await new Promise(setImmediate);
    return host;
  }

  describe.each(READS)('through %s', (_name, read) => {
    it.each([
      { model: 'E' },
      { provider: 'mock', model: 'E' },
      { provider: 'deepseek-official' },
      { model: 'pin:mock/E' },
      { provider: 'FallbacksChain', model: 'pin:mock/E' },
      { model: 'child:mock/E' },
      { model: 'Deep' },
      { provider: 'spawn' },
    ])("gives way to delegation's pin, and the user is told once: %o", async (wish) => {
      const scripts = { A: [call('relay', wish), call('relay', wish), 'Done.'] };
      const config = { provider: 'spawn', menu: [wish] };
      const host = await withRelayTool(await boot(settings({ delegation: PINNED }), scripts), read, config);
      const parent = await host.agent();
      await turn(parent);
      expect([host.tried(), rowsOf(parent)]).toEqual([
        'A C A C A',
        [expect.stringContaining('stays on its pin')],
      ]);
    });

    it("gives way to an ancestor's pin", async () => {
      const scripts = { C: [call('relay', { model: 'E' }), 'Done.'] };
      const host = await withRelayTool(await boot(settings(), scripts), read);
      await dispatch(host, await host.agent(), undefined, { agentOptions: { model: 'C' } });
      expect(host.tried()).toBe('C C C');
    });

    it('is followed where nothing is pinned', async () => {
      const scripts = { A: [call('relay', { model: 'E' }), 'Done.'] };
      const host = await withRelayTool(await boot(settings(), scripts), read);
      await turn(await host.agent());
      expect([host.tried(), host.stderr]).toEqual(['A E A', []]);
    });
  });

  it.each([
    [{ model: 'E' }, 'E'],
    [{ provider: 'mock', model: 'E', maxTokens: 99 }, 'E'],
    [{ provider: 'mock' }, 'A'],
  ])("wins as the subagent tool's own setting: %o", async (agentOptions, child) => {
    const scripts = { A: [call('subagent', { description: 'Look', prompt: 'Look.' }), 'Done.'] };
    const host = await boot(settings({ delegation: PINNED }), scripts, { subagent: { agentOptions } });
    await turn(await host.agent());
    expect([host.tried(), host.stderr]).toEqual([`A ${child} A`, []]);
  });

  it("wins as another plugin's setting", async () => {
    const pin = { provider: 'mock', model: 'E' };
    const host = await boot(settings({ delegation: PINNED }), { A: [call('relay', pin), 'Done.'] });
    await withRelayTool(host, asProperty, { reviewer: pin });
    await turn(await host.agent());
    expect(host.tried()).toBe('A E A');
  });
});

describe('a role', () => {
  const callSubagent = (input) =>
    answer({
      toolCalls: [{ name: 'subagent', input: { description: 'Audit', prompt: AS_AUDITOR, ...input } }],
    });
  const twoSteps = [answer({ toolCalls: [{ name: 'missing' }] }), 'Audited.'];

  it.each([
    ['foreground', 'one-shot'],
    ['background', 'continuable'],
  ])(
    "gives the subagent tool's %s child its persona, one notice and a badge",
    async (_title, backgroundMode) => {
      const host = await boot(
        settings({ delegation: { model: 'C', fallback_providers: ['mock/D'] } }),
        { A: [callSubagent(), 'Done.'], C: rateLimit(), D: twoSteps },
        { subagent: { backgroundMode } },
      );
      const ended = nextChildSession(host.ctx);
      const parent = await host.agent();
      await turn(parent);
      const session = await ended;
      expect(host.mock.requests('D').map(systemOf)).toEqual(Array(2).fill(expect.stringContaining(PERSONA)));
      expect(noticesOf(session.events)).toEqual([
        { kind: 'plugin', plugin: 'fallchain', form: 'notice', summary: '[role: auditor]' },
      ]);
      expect(badgeOf(host.ctx, { session })).toEqual({ role: 'auditor', model: 'mock/D' });
      expect(rowsOf({ session })).toEqual([expect.stringContaining('role auditor: mock/C -> mock/D')]);
      expect(host.mock.requests('A').map(systemOf).join()).not.toContain(PERSONA);
      expect(noticesOf(parent.session.events)).toEqual([]);
    },
  );

  it("stands beside the dispatch's own persona", async () => {
    const host = await boot(settings());
    await dispatch(host, await host.agent(), AS_AUDITOR, { persona: 'You are terse.' });
    expect(systemOf(host.mock.requests()[0])).toContain(`You are terse.\n\n${PERSONA}`);
  });

  it.each([
    ['a bundled one', '**Execute as**: @Reviewer', 'reviewer'],
    ['an undeclared one', '**Execute as**: wizard', null],
    ['one in the body', 'Do it.\n\n## Then\n**Execute as**: auditor', null],
  ])('is read from the header: %s', async (_title, prompt, role) => {
    const host = await boot(settings());
    const { child } = await dispatch(host, await host.agent(), prompt);
    expect(badgeOf(host.ctx, child)).toEqual({ role, model: 'mock/A' });
  });

  it('goes to the right one of several children that start together', async () => {
    const host = await boot(settings());
    const parent = await host.agent();
    const roles = ['auditor', 'scout', 'nobody'];
    const runs = await Promise.all(roles.map((role) => dispatch(host, parent, `**Execute as**: ${role}`)));
    expect(runs.map(({ child }) => noticesOf(child.session.events).map(({ summary }) => summary))).toEqual([
      ['[role: auditor]'],
      ['[role: scout]'],
      [],
    ]);
    const audited = host.mock.requests().filter((request) => systemOf(request).includes(PERSONA));
    expect(audited.map(({ rawBody }) => rawBody.includes('**Execute as**: auditor'))).toEqual([true]);
  });

  it("is not inherited through a forked log that holds the parent's notice", async () => {
    const host = await boot(settings());
    host.ctx.subagents.registerProvider({
      ...host.ctx.subagents.getProvider('spawn'),
      name: 'fork',
      start: (request) => startInProcessRun(request, { seed: request.parent.session.events }),
      prepareContinuable: async () => ({}),
    });
    const { child } = await dispatch(host, await host.agent(), AS_AUDITOR);
    const { child: fork } = await dispatch(host, child, 'Go on.', { backend: 'fork' });
    expect(systemOf(host.mock.requests()[1])).not.toContain(PERSONA);
    expect(badgeOf(host.ctx, fork).role).toBe(null);
  });
});

/** Starts a pinned child in the background, restarts dsh, and gives the child another turn. */
async function resumePinnedChild(read) {
  const delegation = { model: 'C', fallback_providers: ['mock/D'] };
  const host = await boot(settings({ delegation }));
  const parent = await host.agent({ provider: 'mock', model: 'B' });
  await turn(parent);
  const firstEnd = nextChildSession(host.ctx);
  const { childId } = await (await subagentsOf(host, read)).startContinuable({
    provider: 'spawn',
    label: 'Audit',
    request: { parent, prompt: text(AS_AUDITOR) },
    signal: never(),
  });
  await firstEnd;

  // The pin is the child's own by now, so a new one in the settings does not move it.
  const next = await host.restart({ fallbacks: settings({ delegation: { ...delegation, model: 'E' } }) });
  host.mock.clear();
  host.mock.script({ C: rateLimit() });
  const resumed = await next.resume(parent.id, parent.options);
  const secondEnd = nextChildSession(next.ctx);
  await next.ctx.subagents.followup(resumed, childId, text('Again.'), {
    source: { kind: 'user' },
    signal: never(),
  });
  const session = await secondEnd;
  const requests = host.mock.requests().filter(({ model }) => model !== 'B');
  return { next, session, requests };
}

it('resumes a pinned child after a restart, with its fallbacks, persona and one notice', async () => {
  const { next, session, requests } = await resumePinnedChild(asProperty);
  expect(requests.map(({ model }) => model)).toEqual(['C', 'D']);
  expect(systemOf(requests[1])).toContain(PERSONA);
  expect(noticesOf(session.events)).toHaveLength(1);
  expect(badgeOf(next.ctx, { session })).toEqual({ role: 'auditor', model: 'mock/D' });
});

it("resumes a pinned child on its pin, although dsh stored its parent's model", async () => {
  const { requests } = await resumePinnedChild(byGet);
  expect(requests.map(({ model }) => model)).toEqual(['C', 'D']);
});

describe('untouched', () => {
  it('a child on an external backend', async () => {
    const host = await boot(settings({ delegation: { model: 'C' } }));
    const result = Promise.resolve({ output: [], stopReason: 'completed' });
    const start = vi.fn(async () => ({ id: 'outside', result, dispose: async () => {} }));
    host.ctx.subagents.registerProvider({ name: 'acp', capabilities: {}, start });
    await dispatch(host, await host.agent(), AS_AUDITOR, { backend: 'acp' });
    const [request] = start.mock.calls[0];
    expect(Object.keys(request).sort()).toEqual(['descriptor', 'parent', 'prompt', 'signal']);
    expect(request.prompt).toEqual(text(AS_AUDITOR));
  });

  it('every child, with neither chains nor delegation', async () => {
    const host = await boot({ roles: { list: [{ id: 'auditor', persona: PERSONA }] } });
    const { child } = await dispatch(host, await host.agent(REAL_MODEL), AS_AUDITOR);
    expect(child.options).toEqual({ ...REAL_MODEL, subagentDepth: 1 });
    expect(host.mock.requests()[0].rawBody).not.toMatch(/twice|\[role/);
  });

  it('every child, once the plugin has stopped', async () => {
    const host = await boot(settings({ delegation: { model: 'C' } }));
    await host.fiber.dispose();
    await dispatch(host, await host.agent(REAL_MODEL), AS_AUDITOR);
    expect(host.tried()).toBe('A');
  });
});

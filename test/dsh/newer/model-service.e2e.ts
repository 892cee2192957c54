import { describe, expect, test } from 'vitest';
import { installDsh } from './install.ts';

const AB = { requireOfficialTail: false, chains: [{ id: 'Auto', entries: ['mock/A', 'mock/B'] }] };
const DOWN = { code: 'RATE_LIMIT', message: 'Slow down.', status: 429 };
const boots = { '0.1.5': installDsh('0.1.5'), '0.2.0': installDsh('0.2.0') };

describe.each(Object.entries(boots))('dsh %s', (_version, boot) => {
  test('fails over, and the session gets a row', async () => {
    const { ctx, provide, call, tried } = await boot(AB);
    provide({ A: { failure: DOWN }, B: {} });
    const session = ctx.sessions.create();
    const chunks = await call({ sessionId: session.id });
    expect([tried(), chunks.at(-1).replayState.response.model]).toEqual(['A B', 'B']);
    expect(session.ownEvents().at(-1).data.text).toContain('mock/B');
  });

  test('gives a changed system prompt to each model in the form that it reads', async () => {
    const { ctx, provide, call, calls, user } = await boot(AB);
    provide({ A: { failure: DOWN, facts: { systemPromptUpdate: 'in-history' } }, B: {} });
    const prepared = await ctx.llm.prepareCall({ provider: 'FallbacksChain', model: 'Auto' });
    expect(prepared.systemPromptUpdate).toBe('in-history');
    const system = (text) => ({ ...user(text), role: 'system' });
    await call({ messages: [system('Old'), user('One'), system('New'), user('Two')] });
    expect(calls.map(({ messages }) => messages.map(({ content }) => content[0].text).join(' '))).toEqual([
      'Old One New Two',
      'New One Two',
    ]);
  });
});

describe('dsh 0.2.0', () => {
  const boot = boots['0.2.0'];

  test.each(['in-history', 'addition-only', undefined])(
    'gives a model whose toolUpdate is %s what it gets without a chain, as first model and as backup',
    async (toolUpdate) => {
      const chains = [...AB.chains, { id: 'Alone', entries: ['mock/B'] }];
      const { llm, provide, call, calls, user } = await boot({ ...AB, chains });
      provide({ A: { failure: DOWN, facts: { toolUpdate: 'in-history' } }, B: { facts: { toolUpdate } } });
      const [kept, removed, added] = ['kept', 'removed', 'added'].map((name) => ({
        name,
        description: name,
        parameters: {},
      }));
      const update = (type, toolName) =>
        llm.createDeveloperMessage({ content: [{ type, toolName }], source: { kind: 'user' } });
      const [removal, addition] = [update('tool-removal', 'removed'), update('tool-addition', 'added')];
      const updates = [
        { messageId: removal.id, additions: [] },
        { messageId: addition.id, additions: [added] },
      ];
      const inputs = {
        messages: [user('One'), removal, addition, user('Two')],
        tools: [kept, added],
        toolHistory: { tools: [kept, removed], updates },
      };
      for (const route of [{ provider: 'mock', model: 'B' }, { model: 'Alone' }, {}])
        await call({ ...inputs, ...route });
      const [bare, ...chained] = calls
        .filter(({ model }) => model === 'B')
        .map(({ messages, tools }) => ({ messages, tools }));
      expect(chained).toEqual([bare, bare]);
    },
  );

  test('hands IMAGE_OFFLOAD_REQUIRED to dsh as it came, and benches nothing', async () => {
    const { ctx, provide, call, tried } = await boot({ ...AB, triggerCodes: ['all'] });
    const failure = {
      code: 'IMAGE_OFFLOAD_REQUIRED',
      message: 'Images exceed the budget.',
      offloadImages: 2,
    };
    provide({ A: { failure }, B: {} });
    expect([(await call()).at(-1).reason.failure, tried()]).toEqual([failure, 'A']);
    expect(ctx['llm-fallbacks'].status().benched).toEqual([]);
  });

  test('switches on ACCOUNT_QUOTA', async () => {
    const { ctx, provide, call, tried } = await boot(AB);
    provide({ A: { failure: { code: 'ACCOUNT_QUOTA', message: 'No more.' } }, B: {} });
    await call();
    expect([tried(), ctx['llm-fallbacks'].status().benched]).toMatchObject(['A B', [{ code: 'QUOTA' }]]);
  });

  test("takes an empty answer after a tool's result as the model's last word", async () => {
    const { llm, provide, call, tried } = await boot({ ...AB, triggerCodes: ['all'] });
    provide({ A: { text: '' }, B: {} });
    const sourceless = { role: 'user', content: [{ type: 'text', text: 'Look.' }] };
    const result = llm.createToolResultMessage({ callId: 'call0', content: [], isError: false });
    await call({ messages: [sourceless, result] });
    expect([result.role, tried()]).toEqual(['tool', 'A']);
  });
});

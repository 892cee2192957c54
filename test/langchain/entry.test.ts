import { expect, test, vi } from 'vitest';
import './no-network.ts';

const absent = vi.hoisted(() => () => {
  throw new Error('Not installed');
});
vi.mock('langchain', absent);
vi.mock('@langchain/langgraph', absent);
vi.mock('@langchain/openai', absent);
vi.mock('@langchain/anthropic', absent);
vi.mock('ai', absent);
vi.mock('openai', absent);

test('only running the subagent tool needs more than @langchain/core', async () => {
  const { FakeListChatModel } = await import('@langchain/core/utils/testing');
  const { createFallbacks } = await import('fallchain');
  const { fallbackChains } = await import('fallchain/langchain');
  const chains = fallbackChains(createFallbacks({ chains: [{ id: 'Auto', entries: ['a/A'] }] }), {
    a: () => new FakeListChatModel({ responses: ['Hello.'] }),
  });
  const tool = chains.subagentTool({ parent: chains('Auto') });
  expect((await chains('Auto').invoke('Hi')).text).toBe('Hello.');
  await expect(tool.invoke({ task: 'Work.' })).rejects.toMatchObject({ cause: { message: 'Not installed' } });
});

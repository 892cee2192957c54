import { InMemoryCache } from '@langchain/core/caches';
import { awaitAllCallbacks } from '@langchain/core/callbacks/promises';
import { LangChainTracer } from '@langchain/core/tracers/tracer_langchain';
import { withFallbacks } from 'fallchain/langchain';
import { overloaded } from 'fallchain/testing';
import { createAgent } from 'langchain';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { ask, CALLS, gpt, mock, quiet } from './support.ts';

test("a member's cache does not collect our metadata", async () => {
  const member = gpt('first', { cache: new InMemoryCache() });
  const model = withFallbacks(member, [], quiet);
  const stamps = [];
  for (let call = 0; call < 3; call++)
    stamps.push((await model.invoke('Hi')).response_metadata.fallchain.stamp);
  expect([mock.count(), new Set(stamps).size]).toEqual([1, 1]);
  expect((await member.invoke('Hi')).response_metadata.fallchain).toBeUndefined();
});

describe('with LangSmith turned on by the environment', () => {
  let runs;
  beforeEach(() => {
    runs = [];
    vi.stubEnv('LANGSMITH_TRACING', 'true');
    vi.stubEnv('LANGSMITH_ENDPOINT', 'https://traces.test');
    const { client } = new LangChainTracer();
    vi.spyOn(client, 'createRun').mockImplementation(async (run) => void runs.push(run));
    vi.spyOn(client, 'updateRun').mockResolvedValue();
    mock.script({ first: overloaded(), second: '{"city":"Oslo"}' });
  });
  afterEach(() => vi.restoreAllMocks());

  const roots = () => runs.filter((run) => !run.parent_run_id);

  test.each(
    Object.entries({
      invoke: CALLS.invoke,
      stream: CALLS.stream,
      agent: (model) => createAgent({ model }).invoke(ask()),
    }),
  )('members with callbacks of their own leave one model run: %s', async (_name, call) => {
    const handleLLMEnd = vi.fn();
    const fields = { callbacks: [{ handleLLMEnd }] };
    await call(withFallbacks(gpt('first', fields), [gpt('second', fields)], quiet));
    await awaitAllCallbacks();
    expect(runs.filter((run) => run.run_type === 'llm').map(({ name }) => name)).toEqual(['ChatOpenAI']);
    expect([roots().length, handleLLMEnd.mock.calls.length]).toEqual([1, 1]);
  });

  test('structured output that switches is one trace', async () => {
    const model = withFallbacks(gpt('first'), [gpt('second')], quiet);
    await model.withStructuredOutput(z.object({ city: z.string() })).invoke('Hi');
    await awaitAllCallbacks();
    expect(roots().map(({ name }) => name)).toEqual(['FallbackRunnable']);
  });
});

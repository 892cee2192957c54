import { StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnableLambda } from '@langchain/core/runnables';
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { attemptsOf } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { answer, badKey, cut, endEarly, streamError } from 'fallchain/testing';
import { createAgent } from 'langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { ask, called, claude, gpt, isFullRun, mock, quiet, read, weather } from './support.ts';

const graphOf = (node, options = {}) =>
  new StateGraph(MessagesAnnotation).addNode('node', node).addEdge(START, 'node').compile(options);

const calling = (runnable) =>
  graphOf(async () => {
    await runnable.invoke('Go.');
    return {};
  });

const READERS = {
  'messages mode': (graph) =>
    read(graph.stream(ask(), { streamMode: 'messages' }), ([message]) => message.text),
  'streamEvents v2': (graph) =>
    read(graph.streamEvents(ask(), { version: 'v2' }), ({ event, data }) =>
      event === 'on_chat_model_stream' ? data.chunk.text : '',
    ),
  'streamEvents v3': (graph) =>
    read(graph.streamEvents(ask(), { version: 'v3' }), ({ method, params }) =>
      method === 'messages' ? params.data.delta?.text : '',
    ),
};

const prompt = RunnableLambda.from((text) => ({ text })).pipe(ChatPromptTemplate.fromTemplate('{text}'));

const MEMBERS = {
  'chat models': (build, name) => build(name),
  'models with callbacks': (build, name) => build(name, { callbacks: [{}] }),
  'models that always stream': (build, name) => build(name, { streaming: true }),
  'nested chains': (build, name) => withFallbacks(build(name), [], { resume: false, ...quiet }),
  pipelines: (build, name) => prompt.pipe(build(name)).pipe(new StringOutputParser()),
};

describe.each(Object.entries(READERS))('%s', (reader, readFrom) => {
  const kinds = Object.entries(MEMBERS).filter(
    ([kind]) => isFullRun || reader === 'messages mode' || kind === 'chat models',
  );
  describe.each(kinds)('over %s', (members, member) => {
    const run = (options = {}) =>
      readFrom(calling(withFallbacks(member(gpt, 'A'), [member(claude, 'B')], { ...quiet, ...options })));

    test('each token appears once', async () => {
      expect(await run()).toEqual({ text: 'Answer from A.' });
    });

    test('a failure before output is hidden', async () => {
      mock.script({ A: streamError('preamble') });
      expect(await run()).toEqual({ text: 'Answer from B.' });
    });

    test.each([cut('text'), endEarly('text')])('$type after text surfaces if resume is off', async (step) => {
      mock.script({ A: step });
      expect(await run({ resume: false })).toEqual({ text: 'Answ', error: expect.any(Error) });
      expect(called()).not.toContain('B');
    });

    test('a break after text is mended, but for a pipeline', async () => {
      mock.script({ A: [endEarly('text'), badKey()] });
      const broken = { text: 'Answ', error: expect.any(Error) };
      expect(await run()).toEqual(members === 'pipelines' ? broken : { text: 'Answer from B.' });
    });

    test('commit: complete shows only the whole answer', async () => {
      mock.script({ A: cut('text') });
      expect(await run({ commit: 'complete' })).toEqual({ text: 'Answer from B.' });
    });
  });
});

test("the primary's nostream tag keeps the chain out of the messages stream", async () => {
  mock.script({ A: badKey() });
  for (const primary of [gpt('A', { tags: ['nostream'] }), claude('A').withConfig({ tags: ['nostream'] })]) {
    const model = withFallbacks(primary, [gpt('B')], quiet).bindTools([weather]);
    expect(await READERS['messages mode'](calling(model))).toEqual({ text: '' });
  }
  expect(called()).toEqual(['A', 'B', 'A', 'B']);
});

test('an agent runs its tools on the backup, and waits on a dead primary once', async () => {
  mock.script({
    A: badKey(),
    B: [answer({ toolCalls: [{ name: 'weather', input: { city: 'Oslo' } }] }), 'It is sunny.'],
  });
  const model = withFallbacks(gpt('A'), [claude('B')], quiet);
  const { messages } = await createAgent({ model, tools: [weather] }).invoke(ask());
  expect(messages.map(({ text }) => text)).toEqual(['Go.', '', 'Sunny in Oslo.', 'It is sunny.']);
  expect(called()).toEqual(['A', 'B', 'B']);
  expect(attemptsOf(messages[1])).toMatchObject([{ code: 'AUTH' }, { route: 'anthropic/B' }]);
});

test.each([
  ['gpt-4o', 'gpt-4o-mini', false],
  ['gpt-4o', 'unknown', true],
  ['unknown', 'gpt-4o', false],
])("an agent's response format is met as %s would, by %s", async (first, backup, needsPrompt) => {
  const input = { city: 'Oslo' };
  const reply = ({ body }) =>
    body.response_format
      ? JSON.stringify(input)
      : answer({ toolCalls: [{ name: body.tools[0].function.name, input }] });
  mock.script({ [first]: badKey(), [backup]: reply });
  const model = withFallbacks(gpt(first), [gpt(backup)], quiet);
  const result = await createAgent({ model, responseFormat: z.object({ city: z.string() }) }).invoke(ask());
  expect(result.structuredResponse).toEqual(input);
  const sent = mock.requests().map(({ body }) => ['response_format' in body, body.messages.length > 1]);
  expect(sent).toEqual([
    [first === 'gpt-4o', false],
    [first === 'gpt-4o', needsPrompt],
  ]);
});

test('an interrupt passes through after one call, and the run resumes', async () => {
  const ran = [];
  const member = (name) =>
    RunnableLambda.from(() => {
      ran.push(name);
      return { messages: [{ role: 'ai', content: `${name} ${interrupt('Sure?')}` }] };
    });
  const graph = graphOf(withFallbacks(member('first'), [member('second')], quiet), {
    checkpointer: new MemorySaver(),
  });
  const config = { configurable: { thread_id: '1' } };
  expect(await graph.invoke(ask(), config)).toMatchObject({ __interrupt__: [{ value: 'Sure?' }] });
  const { messages } = await graph.invoke(new Command({ resume: 'yes' }), config);
  expect([ran, messages.at(-1).text]).toEqual([['first', 'first'], 'first yes']);
});

test('a checkpoint keeps the attempts', async () => {
  mock.script({ A: badKey() });
  const model = withFallbacks(gpt('A'), [claude('B')], quiet);
  const agent = createAgent({ model, checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: '1' } };
  await read(agent.stream(ask(), { ...config, streamMode: 'messages' }), () => '');
  const { values } = await agent.graph.getState(config);
  expect(attemptsOf(values.messages.at(-1))).toMatchObject([{ code: 'AUTH' }, { route: 'anthropic/B' }]);
});

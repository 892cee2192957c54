import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import { attemptsOf, servedBy } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { answer, httpError, overloaded } from 'fallchain/testing';
import { createAgent, providerStrategy } from 'langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { A, PROVIDERS } from './providers.ts';
import { ask, CALLS, called, claude, gpt, mock, quiet, weather } from './support.ts';

const City = z.object({ city: z.string() });
const OSLO = '{"city":"Oslo"}';
const whole = { commit: 'complete', ...quiet };
const codes = (result) => attemptsOf(result).map(({ code }) => code);
const last = async (stream) => (await Array.fromAsync(await stream)).at(-1);

const STRUCTURED = {
  'a zod schema': (model) => model.withStructuredOutput(City).invoke('Hi'),
  'a JSON schema': (model) => model.withStructuredOutput(z.toJSONSchema(City)).invoke('Hi'),
  includeRaw: async (model) =>
    (await model.withStructuredOutput(City, { includeRaw: true }).invoke('Hi')).parsed,
  'a stream': (model) => last(model.withStructuredOutput(z.toJSONSchema(City)).stream('Hi')),
  providerStrategy: async (model) =>
    (await createAgent({ model, responseFormat: providerStrategy(City) }).invoke(ask())).structuredResponse,
};

describe.each(['openai', 'responses', 'google'])('structured output from %s', (name) => {
  test.each(Object.entries(STRUCTURED))('switches on prose, and benches nothing: %s', async (_how, call) => {
    const switches = [];
    const onSwitch = ({ code }) => switches.push(code);
    const model = withFallbacks(PROVIDERS[name](A), [gpt('B')], { onSwitch, ...quiet });
    mock.script({ [A]: ['It is Oslo.', 'It is Oslo.', 'It is Oslo.', OSLO], B: OSLO });
    for (let round = 0; round < 4; round++) expect(await call(model)).toEqual({ city: 'Oslo' });
    expect([switches, called().at(-1)]).toEqual([Array(3).fill('INVALID_OUTPUT'), A]);
  });

  test.each(Object.entries(STRUCTURED))('takes no refusal to a backup: %s', async (_how, call) => {
    mock.script({ [A]: answer({ text: '', refusal: 'No.' }) });
    await call(withFallbacks(PROVIDERS[name](A), [gpt('B')], quiet)).catch(() => {});
    expect(called()).toEqual([A]);
  });
});

describe.each(['openai', 'anthropic', 'groq', 'mistral', 'ollama'])(
  '%s gives what its bare model would',
  (name) => {
    const outcome = (call, model) => call(model).catch(({ name, message }) => [name, message]);

    test.each([
      ['at its output limit, and no backup is asked', answer({ text: '{"ci', truncated: true }), 0],
      ['if every answer is bad', 'Rate limit exceeded, with status 429.', 1],
    ])('%s', async (_when, step, backups) => {
      for (const call of Object.values(STRUCTURED)) {
        mock.clear();
        mock.script({ [A]: step, B: 'Other prose.' });
        const bare = await outcome(call, PROVIDERS[name](A, { maxRetries: 0 }));
        expect(await outcome(call, withFallbacks(PROVIDERS[name](A), [gpt('B')], whole))).toEqual(bare);
        const [sent, again] = mock.requests(A).map(({ rawBody }) => rawBody);
        expect([again, mock.count('B')]).toEqual([sent, backups]);
      }
    });
  },
);

test.each(['bedrock', 'ollama', 'xaiResponses'])(
  "an agent's native schema reaches %s in the prompt, and its fenced JSON is unwrapped",
  async (name) => {
    mock.script({ 'gpt-4o': overloaded(), [A]: `Here:\n\`\`\`json\n${OSLO}\n\`\`\`` });
    const model = withFallbacks(gpt('gpt-4o'), [PROVIDERS[name](A)], quiet);
    const { structuredResponse } = await createAgent({ model, responseFormat: City }).invoke(ask());
    expect(structuredResponse).toEqual({ city: 'Oslo' });
    expect(mock.requests(A)[0].rawBody).toMatch(/JSON schema.*city/);
  },
);

test('the trigger "all" switches on structured output that reached its limit', async () => {
  mock.script({ first: answer({ text: '{"ci', truncated: true }), second: OSLO });
  const model = withFallbacks(gpt('first'), [gpt('second')], { triggerCodes: ['all'], ...quiet });
  expect(await STRUCTURED['a zod schema'](model)).toEqual({ city: 'Oslo' });
});

test("providerStrategy's own validator judges the answer", async () => {
  mock.script({ first: '{"city":7}', second: OSLO });
  const model = withFallbacks(claude('first'), [claude('second')], quiet);
  expect(await STRUCTURED.providerStrategy(model)).toEqual({ city: 'Oslo' });
});

test("if every answer is bad, the caller gets what the first model's would give", async () => {
  mock.script({ first: 'First prose.', second: 'Second prose.' });
  const model = withFallbacks(claude('first'), [claude('second')], quiet);
  const result = await model.withStructuredOutput(City, { includeRaw: true }).invoke('Hi');
  expect([result.raw.text, result.parsed]).toEqual(['First prose.', null]);
  await expect(STRUCTURED.providerStrategy(model)).rejects.toThrow('did not satisfy');
});

describe.each(Object.entries(CALLS))('%s', (_how, call) => {
  const toolCalls = [{ name: 'weather', arguments: ['{"city":', ' "Os'] }];

  test('tool arguments that are cut off switch', async () => {
    mock.script({ first: answer({ toolCalls }) });
    const message = await call(withFallbacks(gpt('first'), [gpt('second')], whole));
    expect([message.text, codes(message)]).toEqual(['Answer from second.', ['INVALID_OUTPUT', undefined]]);
  });

  test('an answer that reached its output limit is not bad', async () => {
    mock.script({ first: answer({ toolCalls, truncated: true }) });
    await call(withFallbacks(gpt('first'), [gpt('second')], whole));
    expect(called()).toEqual(['first']);
  });

  test('accept sees the text, the tool calls and the route', async () => {
    const seen = [];
    const accept = (given) => seen.push(given) > 1;
    mock.script({
      first: answer({ text: 'Look.', toolCalls: [{ id: 'c1', name: 'weather', input: { city: 'Oslo' } }] }),
    });
    const message = await call(withFallbacks(gpt('first'), [claude('second')], { accept, ...whole }));
    expect(servedBy(message).route).toBe('anthropic/second');
    expect(seen).toMatchObject([
      {
        text: 'Look.',
        route: 'openai/first',
        toolCalls: [{ id: 'c1', name: 'weather', input: { city: 'Oslo' } }],
      },
      { text: 'Answer from second.', toolCalls: [] },
    ]);
  });
});

test.each(['google', 'vertex'])("%s's malformed call after a tool result switches", async (name) => {
  mock.script({ [A]: answer({ text: '', finishReason: 'MALFORMED_FUNCTION_CALL' }) });
  const messages = [
    new HumanMessage('Hi'),
    new AIMessage({ content: '', tool_calls: [{ id: 'c1', name: 'weather', args: { city: 'Oslo' } }] }),
    new ToolMessage({ tool_call_id: 'c1', name: 'weather', content: 'Sunny' }),
  ];
  const model = withFallbacks(PROVIDERS[name](A), [gpt('B')], quiet).bindTools([weather]);
  expect((await model.invoke(messages)).text).toBe('Answer from B.');
  expect((await model.streamEvents(messages)).text).toBe('Answer from B.');
});

test.each([
  ['groq', { code: 'tool_use_failed', message: 'Failed to call a function. Please adjust your prompt.' }],
  ['openrouter', { message: 'Provider returned error' }],
  ['ollama', { message: 'The model would not load.' }],
  ['openai', { message: 'max_tokens is out of range.' }],
  ['openai', { message: 'The prompt exceeds the max_tokens budget.' }],
  [
    'openai',
    {
      message:
        "This model's maximum context length is 1000 tokens. However, you requested 1497 tokens (997 in the messages, 500 in the completion).",
    },
  ],
])("%s's 400 with %j moves this call on, and only this one", async (name, error) => {
  mock.script({ [A]: [httpError(400, { body: { error } }), answer()] });
  const model = withFallbacks(PROVIDERS[name](A, { maxTokens: 500 }), [gpt('B')], quiet);
  const texts = [(await model.invoke('Hi')).text, (await model.invoke('Hello')).text];
  expect(texts).toEqual(['Answer from B.', `Answer from ${A}.`]);
});

describe('a backup that refuses a schema', () => {
  const refusal = httpError(400, {
    message: "response_format of type 'json_schema' is not supported with this model.",
  });
  const script = {
    first: overloaded(),
    [A]: ({ rawBody }) => (/"json_schema"/.test(rawBody) ? refusal : OSLO),
  };

  test.each(
    ['openai', 'responses'].flatMap((name) => Object.entries(STRUCTURED).map((entry) => [name, ...entry])),
  )('answers in JSON mode: %s, %s', async (name, _how, call) => {
    mock.script(script);
    expect(await call(withFallbacks(gpt('first'), [PROVIDERS[name](A)], quiet))).toEqual({ city: 'Oslo' });
    const { rawBody } = mock.requests().at(-1);
    expect([rawBody.includes('"json_object"'), /JSON schema.*city/.test(rawBody)]).toEqual([true, true]);
  });

  test("gets the schema in the caller's system message, which stays as it was", async () => {
    mock.script(script);
    const messages = [new SystemMessage('Be brief.'), new HumanMessage('Hi')];
    await withFallbacks(gpt('first'), [gpt(A)], quiet)
      .withStructuredOutput(City)
      .invoke(messages);
    const sent = mock.requests().at(-1).body.messages;
    expect(sent).toMatchObject([
      { content: expect.stringMatching(/^Be brief\.\n\n.*JSON/) },
      { content: 'Hi' },
    ]);
    expect(messages[0].content).toBe('Be brief.');
  });
});

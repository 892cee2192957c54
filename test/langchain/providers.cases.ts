import { tools as anthropicTools } from '@langchain/anthropic';
import { HumanMessage, ToolMessage } from '@langchain/core/messages';
import { attemptsOf, createFallbacks, servedBy } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import {
  answer,
  badKey,
  contentFilter,
  cut,
  endEarly,
  httpError,
  overloaded,
  rateLimit,
  stall,
  streamError,
} from 'fallchain/testing';
import { initChatModel } from 'langchain';
import { describe, expect, test, vi } from 'vitest';
import { A, MATRIX, PROVIDERS } from './providers.ts';
import { CALLS, called, claude, gpt, joined, mock, quiet, weather } from './support.ts';

const STREAMS = [CALLS.stream, CALLS.streamEvents];
const codes = (result) => attemptsOf(result).map(({ code }) => code);
const settled = (call) => Promise.resolve(call).catch((error) => error);
const callWeather = (id) => answer({ toolCalls: [{ id, name: 'weather', input: { city: 'Oslo' } }] });

async function toolStep(model, messages) {
  const message = await model.invoke(messages);
  const results = message.tool_calls.map(
    ({ id, name }) => new ToolMessage({ tool_call_id: id, name, content: 'Sunny' }),
  );
  return [...messages, message, ...results];
}

describe.each(MATRIX)('%s', (name, build) => {
  const chain = (options = {}, settings = {}) =>
    withFallbacks({ model: build(A), ...settings }, [gpt('B')], { ...quiet, ...options });

  /** Runs a step of the script through each way to call a model, on a new chain each time. */
  async function each(calls, step, check, options = {}) {
    for (const call of calls) {
      mock.clear();
      mock.script({ [A]: step });
      await check(await settled(call(chain(options))), call);
    }
  }

  test('a whole answer passes, under requireFinish too', async () => {
    for (const call of Object.values(CALLS)) {
      const message = await call(chain({}, { requireFinish: true }));
      expect([message.text, codes(message)]).toEqual([`Answer from ${A}.`, [undefined]]);
    }
  });

  test('a 503 costs one request', () =>
    each(Object.values(CALLS), httpError(503), (message) => {
      expect([message.text, codes(message), called()]).toEqual([
        'Answer from B.',
        ['SERVER', undefined],
        [A, 'B'],
      ]);
    }));

  test('a bad key is read', () =>
    each([CALLS.invoke], badKey(), (message) => expect(codes(message)).toEqual(['AUTH', undefined])));

  // These two packages' errors leave the headers out.
  test.skipIf(['google', 'xaiResponses'].includes(name))("a rate limit's wait is read", async () => {
    mock.script({ [A]: rateLimit({ retryAfterMs: 90_000 }) });
    const onSwitch = vi.fn();
    await chain({ onSwitch }).invoke('Hi');
    expect(onSwitch.mock.calls[0][0]).toMatchObject({ code: 'RATE_LIMIT', retryAfterMs: 90_000 });
  });

  test.each([cut(), endEarly(), streamError('text'), answer({ finishReason: 'error' })])(
    'a stream that ends in $type $finishReason is a failure',
    (step) =>
      each(
        STREAMS,
        step,
        (message) => expect([message.text, called()]).toEqual(['Answer from B.', [A, 'B']]),
        { commit: 'complete' },
      ),
  );

  test('a plain answer whose finish reason reports a fault is a failure', () =>
    each([CALLS.invoke], answer({ finishReason: 'insufficient_system_resource' }), (message) => {
      expect(message.text).toBe('Answer from B.');
    }));

  // These two wires have no refusal.
  test
    .skipIf(['ollama', 'mistral'].includes(name))
    .each([answer({ text: '', refusal: 'No.' }), contentFilter()])(
    'a safety stop reaches no backup: $type',
    (step) => each(Object.values(CALLS), step, () => expect(called()).toEqual([A])),
  );

  test('a safety stop that nobody has listed reaches no backup', () =>
    each(Object.values(CALLS), answer({ text: '', finishReason: 'blocked_by_guardrail' }), () => {
      expect(called()).toEqual([A]);
    }));

  test('a stream that loses a race is closed, and other calls on the same model go on', async () => {
    mock.script({ [A]: [stall('preamble'), answer({ gapMs: 40 })] });
    const model = build(A);
    const raced = CALLS.stream(withFallbacks(model, [gpt('B')], { hedgeAfterMs: 30, ...quiet }));
    const loser = await mock.nextRequest(A);
    const beside = CALLS.stream(withFallbacks(model, [], quiet));
    expect([(await raced).text, (await beside).text]).toEqual(['Answer from B.', `Answer from ${A}.`]);
    // Mistral's integration gives its client no signal.
    if (name !== 'mistral') await loser.closed;
  });

  test('its output limit and temperature are repaired', async () => {
    const refuse = (message) => httpError(400, { message });
    mock.script({
      [A]: [
        refuse("Unsupported parameter: 'temperature' is not supported here."),
        refuse('max_tokens: 4000 > 1000, which is the maximum allowed number of output tokens here'),
        answer(),
      ],
    });
    const primary = build(A, { temperature: 0.3, maxTokens: 4000, maxOutputTokens: 4000, numPredict: 4000 });
    await withFallbacks(primary, [], quiet).invoke('Hi');
    const sent = mock.requests().map(({ rawBody }) => rawBody.match(/0\.3|[14]000/g).sort());
    expect(sent).toEqual([['0.3', '4000'], ['4000'], ['1000']]);
  });

  // That package has no tools.
  test.skipIf(name === 'xaiResponses')('it takes over a tool loop and hands it back', async () => {
    mock.script({
      first: [
        answer({ ...callWeather('toolu_1'), reasoning: 'Hm.', signature: 'sealed' }),
        overloaded(),
        'Done.',
      ],
      [A]: callWeather('call12345'),
    });
    const model = withFallbacks(claude('first', { apiKey: 'other' }), [build(A)], {
      cooldownMs: 0,
      ...quiet,
    }).bindTools([weather]);
    let messages = [new HumanMessage('Hi')];
    for (let step = 0; step < 3; step++) messages = await toolStep(model, messages);
    expect([called(), messages.at(-1).text]).toEqual([['first', 'first', A, 'first'], 'Done.']);
    expect(mock.requests(A)[0].rawBody).toMatch(/Oslo.*Sunny/);
    expect(mock.requests(A)[0].rawBody).not.toContain('sealed');
    const blocks = mock.requests('first')[2].body.messages.flatMap(({ content }) => content);
    const ids = (type, key) => blocks.filter((block) => block.type === type).map((block) => block[key]);
    expect(ids('tool_use', 'id')).toEqual(ids('tool_result', 'tool_use_id'));
    expect(ids('tool_use', 'id')).toHaveLength(2);
  });
});

test.each(Object.entries(PROVIDERS))('%s sends once, and a cut stream of it fails', async (_name, build) => {
  for (const step of [httpError(503), endEarly()]) {
    mock.clear();
    mock.script({ [A]: step });
    await CALLS.stream(withFallbacks(build(A), [gpt('B')], { commit: 'complete', ...quiet }));
    expect(called()).toEqual([A, 'B']);
  }
});

describe('identity', () => {
  test.each([
    ['bedrock', { region: 'eu-west-1' }, `amazon-bedrock/${A}`],
    [
      'bedrock',
      { credentials: { accessKeyId: 'other-id', secretAccessKey: 'other' } },
      `amazon-bedrock/${A}`,
    ],
    ['vertex', { location: 'europe-west4' }, `google-vertex/${A}`],
    ['azure', { azureOpenAIApiDeploymentName: 'other' }, `azure_openai/${A}`],
    ['groq', { baseUrl: 'https://other.test' }, `groq/${A}`],
    ['openrouter', { baseURL: 'https://other.test/v1' }, `openrouter/${A}`],
    ['xai', { apiKey: 'other' }, `xai/${A}`],
    ['xaiResponses', { baseURL: 'https://other.test/v1' }, `xai-responses/${A}`],
    ['ollama', { baseUrl: 'https://other.test' }, `ollama/${A}`],
  ])('a bad key on %s does not bench the same model with %j', async (name, fields, route) => {
    const fallbacks = createFallbacks(quiet);
    mock.script({ [A]: badKey() });
    let asked = 0;
    const call = (model) => withFallbacks(model, [gpt('B')], fallbacks).invoke(`Question ${asked++}`);
    const failing = PROVIDERS[name](A);
    await call(failing);
    await call(failing);
    mock.script({ [A]: answer() });
    expect(servedBy(await call(failing)).route).toBe('openai/B');
    expect(servedBy(await call(PROVIDERS[name](A, fields))).route).toBe(route);
  });

  test('an Azure deployment with no model name goes by its own', async () => {
    const model = PROVIDERS.azure('prod', { model: undefined });
    expect(servedBy(await withFallbacks(model, [], quiet).invoke('Hi')).route).toBe('azure_openai/prod');
  });
});

describe('taking over a foreign tool loop', () => {
  async function takenOver(backup, tools = [weather]) {
    mock.script({ first: [callWeather('call_1'), overloaded()] });
    const model = withFallbacks(claude('first'), [backup], quiet).bindTools(tools);
    await toolStep(model, await toolStep(model, [new HumanMessage('Hi')]));
    return mock.requests().at(-1);
  }

  test('Gemini 3 on Vertex gets a stand-in signature', async () => {
    const { body } = await takenOver(PROVIDERS.vertex(A));
    expect(body.contents[1].parts).toMatchObject([{ thoughtSignature: 'skip_thought_signature_validator' }]);
  });

  test("Bedrock's Claude pauses its thinking", async () => {
    const additionalModelRequestFields = { thinking: { type: 'enabled', budget_tokens: 1024 }, top_k: 5 };
    const { body } = await takenOver(
      PROVIDERS.bedrock('anthropic.claude-haiku-4-5', { additionalModelRequestFields }),
    );
    expect(body.additionalModelRequestFields).toEqual({ top_k: 5 });
  });

  test("Bedrock's Claude takes Anthropic's bash tool", async () => {
    const bash = anthropicTools.bash_20250124({ execute: async () => '' });
    const { body } = await takenOver(PROVIDERS.bedrock('anthropic.claude-haiku-4-5'), [weather, bash]);
    expect(body.toolConfig.tools.map(({ toolSpec }) => toolSpec.name)).toEqual(['weather', 'bash']);
  });
});

test('a model that initChatModel builds late sends once, and a cut stream of it fails', async () => {
  const fields = { apiKey: 'key', baseUrl: 'https://groq.test', configurableFields: ['model'] };
  const primary = await initChatModel(`groq:${A}`, fields);
  mock.script({ [A]: [httpError(503), endEarly()] });
  for (const call of [CALLS.invoke, CALLS.stream])
    expect((await call(withFallbacks(primary, [gpt('B')], quiet))).text).toBe('Answer from B.');
  expect(called()).toEqual([A, 'B', A, 'B']);
});

describe.each([
  ['openrouter', ['invoke', 'stream']],
  ['openai', Object.keys(CALLS)],
  ['anthropic', Object.keys(CALLS)],
])("a gateway's error inside a plain 200, through %s,", (name, calls) => {
  test.each([
    [{ code: 402, message: 'Insufficient credits.' }, ['QUOTA', undefined]],
    [{ code: 502, message: 'The upstream broke.' }, ['SERVER', undefined]],
    [{ code: 403, message: 'Input was flagged.', metadata: { flagged_input: 'Hi' } }, ['CONTENT_FILTER']],
  ])('has its own code: %j', async (error, expected) => {
    mock.script({ [A]: httpError(200, { body: { error } }) });
    for (const how of calls) {
      const result = await settled(CALLS[how](withFallbacks(PROVIDERS[name](A), [gpt('B')], quiet)));
      expect(codes(result), how).toEqual(expected);
    }
  });
});

test.each(['openai', 'openrouter'])('a stream that is labelled as JSON is still read by %s', async (name) => {
  vi.stubGlobal('fetch', async (...args) => {
    const { body } = await mock.fetch(...args);
    return new Response(body, { headers: { 'content-type': 'application/json' } });
  });
  const model = withFallbacks(PROVIDERS[name](A), [], quiet);
  expect((await CALLS.stream(model)).text).toBe(`Answer from ${A}.`);
});

test("a request that names Vertex's cached content skips another vendor", async () => {
  mock.script({ [A]: overloaded() });
  const model = withFallbacks(PROVIDERS.vertex(A), [gpt('B')], quiet);
  await expect(joined(model.stream('Hi', { cachedContent: 'caches/1' }))).rejects.toThrow('503');
  expect(called()).toEqual([A]);
});

test.each([
  ['openai', { configuration: undefined }, '13jnbagtj2'],
  ['groq', { baseUrl: undefined }, '1efvq51kpr'],
  ['openrouter', { baseURL: undefined }, '139f2gqtzx'],
  ['xaiResponses', { baseURL: undefined }, '1hwnz5o44u'],
  ['azure', { azureOpenAIApiKey: 'key' }, '1hufr1dois'],
])('%s keeps the stamp that saved conversations hold', async (name, fields, stamp) => {
  const model = withFallbacks(PROVIDERS[name]('A', { apiKey: 'key', ...fields }), [], quiet);
  expect((await model.invoke('Hi')).response_metadata.fallchain.stamp).toBe(stamp);
});

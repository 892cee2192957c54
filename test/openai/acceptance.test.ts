import { attemptsOf, servedBy } from 'fallchain';
import { callOptions, fallbackClient } from 'fallchain/openai';
import { answer, badKey, endEarly, httpError, overloaded, quotaExceeded, stall } from 'fallchain/testing';
import { toFile } from 'openai';
import { zodFunction, zodResponseFormat, zodResponsesFunction } from 'openai/helpers/zod';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { fakeClock } from '../conformance/clock.ts';
import {
  clientOf,
  failureOf,
  fallbacksOf,
  messages,
  mockFetch,
  model,
  plantedIn,
  setUp,
  textOf,
  trail,
} from './support.ts';

const TEXT = ['Bergen lies ', 'between seven ', 'mountains.'];
const WHOLE = TEXT.join('');
const breaking = () => setUp({ A: endEarly(2, { text: TEXT }), B: answer({ text: TEXT }) });
const parameters = z.object({ town: z.string() });
const calling = (json) => answer({ toolCalls: [{ name: 'look', arguments: json }] });

describe('a resumed answer', () => {
  it('is whole on both sides of tee(), and through withResponse and asResponse', async () => {
    const create = () => breaking().client.chat.completions.create({ model, messages, stream: true });
    expect(await Promise.all((await create()).tee().map(textOf))).toEqual([WHOLE, WHOLE]);
    const result = await create().withResponse();
    expect([await textOf(result.data), servedBy(result).route]).toEqual([WHOLE, 'b/B']);
    const frames = (await (await create().asResponse()).text()).match(/(?<=data: ).*/g);
    expect([frames.pop(), await textOf(frames.map((frame) => JSON.parse(frame)))]).toEqual(['[DONE]', WHOLE]);
  });

  it('is asked for with the turns of the call, though the caller has added to its list', async () => {
    const { client, mock } = setUp({ A: endEarly(2, { text: TEXT, gapMs: 1 }), B: answer({ text: TEXT }) });
    const history = [...messages];
    const stream = await client.chat.completions.create({ model, messages: history, stream: true });
    history.push({ role: 'assistant', content: '…' });
    expect(await textOf(stream)).toBe(WHOLE);
    expect(mock.requests('B')[0].body.messages.map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'user',
    ]);
  });

  it("leaves no extra turn in runTools' messages", async () => {
    const { client } = setUp({
      A: [calling('{"town":"Bergen"}'), endEarly(2, { text: TEXT })],
      B: answer({ text: TEXT }),
    });
    const tools = [zodFunction({ name: 'look', parameters, function: () => 'Rain.' })];
    const runner = client.chat.completions.runTools({ model, messages, tools, stream: true });
    expect(await runner.finalContent()).toBe(WHOLE);
    expect(runner.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant']);
  });

  it.each([
    { conversation: 'conv_1' },
    { tools: [{ type: 'code_interpreter', container: { type: 'auto' } }] },
  ])('is not asked for when the request can act: %j', async (fields) => {
    const { client, mock } = breaking();
    await failureOf(client.responses.stream({ model, input: 'Hi', ...fields }).finalResponse());
    expect(mock.count()).toBe(1);
  });
});

describe("arguments that a tool's schema refuses", () => {
  const scripts = { A: calling('{"city":7}'), B: [calling('{"town":"Oslo"}'), 'Done.'] };

  it('do not switch in runTools, which asks the model to mend them', async () => {
    const seen = [];
    const tools = [zodFunction({ name: 'look', parameters, function: (input) => seen.push(input) })];
    const { client, mock } = setUp({ A: [scripts.A, ...scripts.B] });
    await client.chat.completions.runTools({ model, messages, tools }).done();
    expect([seen, mock.count('B')]).toEqual([[{ town: 'Oslo' }], 0]);
  });

  it('switch in responses.stream(), when the call asks for commit: complete', async () => {
    const tools = [zodResponsesFunction({ name: 'look', parameters })];
    const runner = setUp(scripts).client.responses.stream(
      { model, input: 'Hi', tools },
      callOptions({ commit: 'complete' }),
    );
    expect((await runner.finalResponse()).output[0].parsed_arguments).toEqual({ town: 'Oslo' });
  });
});

it('.parse().withResponse() switches on JSON in a code fence, and counts the usage of both', async () => {
  const { client } = setUp({ A: '```json\n{"town":"Oslo"}\n```', B: '{"town":"Oslo"}' });
  const response_format = zodResponseFormat(parameters, 'place');
  const { data } = await client.chat.completions.parse({ model, messages, response_format }).withResponse();
  expect([data.choices[0].message.parsed, trail(data)]).toEqual([
    { town: 'Oslo' },
    ['a/A INVALID_OUTPUT', 'b/B ok'],
  ]);
  expect(attemptsOf(data).map(({ usage }) => usage.outputTokens > 0)).toEqual([true, true]);
});

describe('what a call carries', () => {
  const file = () => toFile(Buffer.from('sound'), 'a.mp3');
  const entries = ['A', 'B'].map((name) => ({
    provider: name.toLowerCase(),
    model: name,
    vectorSpace: 'one',
  }));

  it.each(
    Object.entries({
      embeddings: (c, body, o) => c.embeddings.create({ input: ['a', 'b'], ...body }, o),
      speech: (c, body, o) => c.audio.speech.create({ input: 'Hi', voice: 'ash', ...body }, o),
      translations: async (c, body, o) => c.audio.translations.create({ file: await file(), ...body }, o),
      'image edits': async (c, body, o) => c.images.edit({ image: await file(), prompt: 'Hi', ...body }, o),
      'responses.stream()': (c, body, o) => c.responses.stream({ input: 'Hi', ...body }, o).finalResponse(),
    }),
  )("stays at the first entry's origin on %s", async (_kind, call) => {
    const { client, mock } = setUp({ A: quotaExceeded() }, { entries });
    const options = { headers: new Headers({ 'X-Vault': 'planted-h' }), query: { code: 'planted-q' } };
    await call(
      client.withOptions({ defaultHeaders: { Cookie: 'planted-c' } }),
      { model, hfToken: 'planted-b' },
      options,
    );
    expect(plantedIn(mock.requests('A'))).toEqual(
      ['b', 'c', 'h', 'key-a', 'q'].map((name) => `planted-${name}`),
    );
    expect(plantedIn(mock.requests('B'))).toEqual(['planted-key-b']);
  });

  it("a tenant's bad key in the query does not spend the operator's", async () => {
    const { client, mock } = setUp({ A: badKey() });
    const options = callOptions({ credentialProvider: 'a', query: { 'subscription-key': 'tenant' } });
    expect((await failureOf(client.responses.create({ model, input: 'Hi' }, options))).status).toBe(401);
    expect(mock.count('B')).toBe(0);
  });
});

it("a call's deadlineMs starts the backup in time", async () => {
  const { client } = setUp({ A: stall() });
  const call = client.responses.create({ model, input: 'Hi' }, callOptions({ deadlineMs: '8s' }));
  expect(servedBy(await fakeClock().settle(call)).route).toBe('b/B');
});

describe("Responses' other methods take a chain", () => {
  it('beta.responses.create', async () => {
    const { client } = setUp({ A: overloaded() });
    expect(trail(await client.beta.responses.create({ model, input: 'Hi' }))).toEqual([
      'a/A SERVER',
      'b/B ok',
    ]);
  });

  it.each([
    [
      'compact',
      (c, body) => c.responses.compact(body),
      { id: 'r', output: [{ type: 'compaction', id: 'c' }] },
    ],
    ['inputTokens.count', (c, body) => c.responses.inputTokens.count(body), { input_tokens: 3 }],
  ])('%s, and a route without it is not benched for answers', async (_name, call, result) => {
    const mock = mockFetch();
    let has = true;
    const serving = (serves) => (url, init) => {
      if (String(url).endsWith('/responses')) return mock.fetch(url, init);
      return serves()
        ? Response.json(result)
        : Response.json({ error: { message: 'Not found' } }, { status: 404 });
    };
    const client = fallbackClient(fallbacksOf(['a/A', 'b/B']), {
      a: clientOf('a', { fetch: serving(() => has) }),
      b: clientOf('b', { fetch: serving(() => true) }),
    });
    expect(await call(client, { model, input: 'Hi' })).toEqual(result);
    has = false;
    for (const input of ['One', 'Two', 'Three'])
      expect(servedBy(await call(client, { model, input })).route).toBe('b/B');
    expect(trail(await client.responses.create({ model, input: 'Hi' }))).toEqual(['a/A ok']);
  });
});

it.each([
  [400, 'upstream connect error or disconnect before headers'],
  [400, 'This model does not support the parameter `verbosity`.'],
  [422, 'Something that nobody has seen before.'],
])('a %i that says %j moves on and benches nothing', async (status, message) => {
  const { client } = setUp({ A: [httpError(status, { message }), 'Fine.'] });
  const ask = async () => servedBy(await client.responses.create({ model, input: 'Hi' })).route;
  expect([await ask(), await ask()]).toEqual(['b/B', 'a/A']);
});

describe.each([
  ['chat', (client, body) => client.chat.completions.create({ model, messages, max_tokens: 900, ...body })],
  [
    'Responses',
    (client, body) => client.responses.create({ model, input: 'Hi', max_output_tokens: 900, ...body }),
  ],
])('%s', (_name, ask) => {
  it.each([
    [
      400,
      "This model's maximum context length is 8192 tokens. However, you requested 9087 tokens (8187 in the messages, 900 in the completion).",
    ],
    [
      402,
      'This request requires more credits, or fewer max_tokens. You requested up to 900 tokens, but can only afford 21.',
    ],
    [400, 'Invalid value for max_tokens: outside the supported range.'],
    [400, 'Files of type spreadsheet are not supported for this model.'],
    [403, '<html><title>Attention Required</title></html>'],
  ])(
    'the backup gives a whole answer, and the next call goes to the primary: %i %s',
    async (status, message) => {
      const { client, mock } = setUp({
        A: [httpError(status, message[0] === '<' ? { body: message } : { message }), 'Fine.'],
      });
      expect(servedBy(await ask(client, {})).route).toBe('b/B');
      const { max_tokens, max_output_tokens } = mock.requests('B')[0].body;
      expect([max_tokens ?? max_output_tokens, trail(await ask(client, {}))]).toEqual([900, ['a/A ok']]);
    },
  );

  it('a status in triggerCodes matches, and routes show their ids', async () => {
    const entries = ['east', 'west'].map((id, at) => ({ provider: 'ab'[at], model: 'M', id }));
    const { client } = setUp({ M: [httpError(502), 'Fine.'] }, { entries, config: { triggerCodes: [502] } });
    expect(trail(await ask(client, {}))).toEqual(['a/M#east SERVER', 'b/M#west ok']);
  });

  it('a drained route is passed over', async () => {
    const { client, fallbacks } = setUp();
    await fallbacks.drain('a/A', { forMs: 60_000 });
    expect(trail(await ask(client, {}))).toEqual(['b/B ok']);
  });
});

it("a provider's tool that ran before a cut is not run again, even under commit: complete", async () => {
  const { client, mock } = setUp({ A: endEarly('providerTool', { providerTools: [{ name: 'pay' }] }) });
  await failureOf(
    client.responses.stream({ model, input: 'Hi' }, callOptions({ commit: 'complete' })).finalResponse(),
  );
  expect(mock.count()).toBe(1);
});

it('a backup that refuses foreign reasoning in a message is asked again without it', async () => {
  const message = "'messages.1': for 'role:assistant' the property 'reasoning_content' is unsupported";
  const strict = ({ rawBody }) => (rawBody.includes('Hmm') ? httpError(400, { message }) : 'Fine.');
  const { client } = setUp({ A: overloaded(), B: strict });
  const history = [...messages, { role: 'assistant', content: 'Hi.', reasoning: 'Hmm.' }, ...messages];
  const result = await client.chat.completions.create({ model, messages: history, reasoning_effort: 'low' });
  expect(result.choices[0].message.content).toBe('Fine.');
});

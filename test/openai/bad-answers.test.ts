import { answer, cut, httpError, overloaded } from 'fallchain/testing';
import { zodResponseFormat, zodTextFormat } from 'openai/helpers/zod';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { fakeClock } from '../conformance/clock.ts';
import { failureOf, messages, model, setUp, sse, textOf, trail } from './support.ts';

const City = z.object({ city: z.string() });
const OSLO = '{"city":"Oslo"}';
const BAD_THEN_GOOD = ['a/A INVALID_OUTPUT', 'b/B ok'];
const refuses = (message, more = {}) =>
  httpError(400, { body: { error: { message, type: 'invalid_request_error', ...more } } });

const APIS = {
  chat: {
    of: (client) => client.chat.completions,
    body: { model, messages },
    format: { response_format: zodResponseFormat(City, 'city') },
    limit: 'max_tokens',
    final: (runner) => runner.finalChatCompletion(),
    parsed: (result) => result.choices[0].message.parsed,
    formatIn: (body) => body.response_format,
  },
  Responses: {
    of: (client) => client.responses,
    body: { model, input: 'Hello' },
    format: { text: { format: zodTextFormat(City, 'city') } },
    limit: 'max_output_tokens',
    final: (runner) => runner.finalResponse(),
    parsed: (result) => result.output_parsed,
    formatIn: (body) => body.text.format,
  },
};

describe.each(Object.entries(APIS))('%s', (_name, { of, body, format, limit, final, parsed, formatIn }) => {
  const api = (scripts, config = {}) => of(setUp(scripts, { config }).client);
  const structured = { ...body, ...format };

  it.each(['It is Oslo.', '{"town":"Oslo"}'])(
    '%s switches under .parse(), and under .stream() if it is held',
    async (A) => {
      const plain = await api({ A, B: OSLO }).parse(structured);
      const held = await final(api({ A, B: OSLO }, { commit: 'complete' }).stream(structured));
      for (const result of [plain, held])
        expect([parsed(result), trail(result)]).toEqual([{ city: 'Oslo' }, BAD_THEN_GOOD]);
    },
  );

  it('a bad answer benches nothing, and if all are bad the validator throws on the first', async () => {
    const { client, fallbacks } = setUp({ A: '{"town":"Oslo"}', B: 'It is Oslo.' });
    expect(await failureOf(of(client).parse(structured))).toBeInstanceOf(z.ZodError);
    expect(fallbacks.status()).toEqual([]);
  });

  it('cut tool arguments switch, unless the output limit cut them', async () => {
    const toolCalls = [{ name: 'look', arguments: ['{"town"', ': "Os'] }];
    expect(trail(await api({ A: answer({ toolCalls }) }).create(body))).toEqual(BAD_THEN_GOOD);
    const held = await api({ A: answer({ toolCalls }) }, { commit: 'complete' }).create({
      ...body,
      stream: true,
    });
    expect(trail(held)).toEqual(BAD_THEN_GOOD);
    expect(trail(await api({ A: answer({ toolCalls, truncated: true }) }).create(body))).toEqual(['a/A ok']);
  });

  it.each([false, true])('accept sees the text and the tool calls (stream: %s)', async (stream) => {
    const accept = vi.fn(({ route }) => route === 'b/B');
    const A = answer({
      reasoning: 'Hmm.',
      text: 'Let me look.',
      toolCalls: [{ name: 'look', id: 'c1', input: { at: 1 } }],
    });
    expect(trail(await api({ A }, { accept, commit: 'complete' }).create({ ...body, stream }))).toEqual(
      BAD_THEN_GOOD,
    );
    expect(accept.mock.calls[0][0]).toMatchObject({
      text: 'Let me look.',
      toolCalls: [{ id: 'c1', name: 'look', input: { at: 1 } }],
      raw: stream ? expect.any(Array) : { model: 'A' },
    });
  });

  it('a backup that refuses the schema answers in JSON mode, and the answer is parsed', async () => {
    const picky = (request) =>
      formatIn(request.body).type === 'json_schema'
        ? refuses("'response_format' of type 'json_schema' is not supported with this model.")
        : OSLO;
    for (const call of [(it) => it.parse(structured), (it) => final(it.stream(structured))]) {
      const { client, mock } = setUp({ A: overloaded(), B: picky });
      expect(parsed(await call(of(client)))).toEqual({ city: 'Oslo' });
      const { body: sent } = mock.requests('B')[1];
      expect(formatIn(sent)).toEqual({ type: 'json_object' });
      expect(sent.messages ?? sent.input).toEqual([
        { role: 'system', content: expect.stringMatching(/JSON.*"city"/) },
        ...messages,
      ]);
    }
  });

  it.each([
    ['a fault in the generation', refuses('Failed to call a function.', { code: 'tool_use_failed' })],
    ["a gateway's bare 400", refuses('Provider returned error')],
    ['a model that would not load', refuses('Failed to load model "A".')],
    ['a limit that is out of range', refuses('max_tokens is out of range')],
    [
      'a window with room for a stub',
      refuses(
        "This model's maximum context length is 4096 tokens. However, you requested 4593 tokens (4093 in the messages, 500 in the completion).",
      ),
    ],
    [
      'a balance for a stub',
      httpError(402, {
        message:
          'This request requires more credits, or fewer max_tokens. You requested up to 500 tokens, but can only afford 17.',
      }),
    ],
  ])('%s moves the call on, and benches nothing', async (_what, A) => {
    const { client, mock, fallbacks } = setUp({ A: [A, 'A stub'] });
    expect((await of(client).create({ ...body, [limit]: 500 })).model).toBe('B');
    expect([mock.count('A'), fallbacks.status()]).toEqual([1, []]);
  });

  it('a prompt over the max_tokens budget is no spent quota', async () => {
    const { client, fallbacks } = setUp({ A: refuses('The prompt exceeds the max_tokens budget.') });
    expect(
      trail(
        await of(client)
          .create(body)
          .catch((error) => error),
      )[0],
    ).not.toContain('QUOTA');
    expect(fallbacks.status()).toEqual([]);
  });

  it.each(['error', 'MALFORMED_FUNCTION_CALL', 'upstream_timeout'])(
    'the finish reason %s is a failure',
    async (finishReason) => {
      expect((await api({ A: answer({ finishReason }) }).create(body)).model).toBe('B');
    },
  );
});

it.each([
  { finish_reason: 'MALFORMED_FUNCTION_CALL' },
  { finish_reason: 'function_call_filter: MALFORMED_FUNCTION_CALL' },
  { finish_reason: 'stop', native_finish_reason: 'MALFORMED_FUNCTION_CALL' },
])('an empty answer with %j switches, after a tool result too', async (finish) => {
  const A = httpError(200, { body: { choices: [{ message: { role: 'assistant' }, ...finish }] } });
  const call = { id: 'c1', type: 'function', function: { name: 'look', arguments: '{}' } };
  const turns = [
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c1', content: 'Seen.' },
  ];
  const result = await setUp({ A }).client.chat.completions.create({
    model,
    messages: [...messages, ...turns],
  });
  expect(result.model).toBe('B');
});

it("OpenRouter's error inside a 200 has its own code", async () => {
  const A = httpError(200, { body: { error: { code: 429, message: 'Provider returned error' } } });
  expect(trail(await setUp({ A }).client.chat.completions.create({ model, messages }))).toEqual([
    'a/A RATE_LIMIT',
    'b/B ok',
  ]);
});

it("Gemini's cached content keeps a call from other providers", async () => {
  const extra_body = { google: { cached_content: 'cachedContents/abc' } };
  const { client } = setUp({ A: overloaded() });
  expect(trail(await failureOf(client.chat.completions.create({ model, messages, extra_body })))).toEqual([
    'a/A SERVER',
  ]);
});

describe('a request that can act at the provider', () => {
  const tools = [{ type: 'mcp', server_label: 'mail', server_url: 'https://mail.test' }];
  const entries = ['a/A', 'a/B'];
  const failed = {
    status: 'failed',
    output: [{ type: 'mcp_call', name: 'send' }],
    error: { code: 'server_error', message: 'It broke.' },
  };

  it.each([
    [cut('providerTool', { providerTools: [{ name: 'send' }], pauseMs: 1 }), true],
    [httpError(200, sse({ type: 'response.mcp_call.completed' })), true],
    [httpError(200, { body: failed }), false],
  ])('is sent to no other route once a tool has run (%#)', async (A, stream) => {
    for (const commit of ['first-output', 'complete']) {
      const { client, mock } = setUp({ A }, { entries, config: { commit } });
      await failureOf(client.responses.create({ model, input: 'Mail Ann', tools, stream }).then(textOf));
      expect(mock.count()).toBe(1);
    }
  });

  it.each([
    [{ store: true, tools: [{ type: 'web_search' }] }, {}, 2],
    [{ tools }, {}, 1],
    [{ conversation: 'conv_1' }, {}, 1],
    [{ background: true }, {}, 1],
    [{}, { tools }, 1],
  ])('is never raced: %j, with the entry options %j', async (fields, options, requests) => {
    const config = { hedgeAfterMs: 5000 };
    const { client, mock } = setUp(
      { A: answer({ delayMs: 50_000 }) },
      { entries: [{ provider: 'a', model: 'A', options }, 'a/B'], config },
    );
    await fakeClock().settle(client.responses.create({ model, input: 'Hi', ...fields }));
    expect(mock.count()).toBe(requests);
  });
});

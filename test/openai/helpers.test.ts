import { attemptsOf, servedBy } from 'fallchain';
import { answer, cut, endEarly, httpError, overloaded, rateLimit, stall } from 'fallchain/testing';
import OpenAI, { APIPromise, APIUserAbortError, RateLimitError } from 'openai';
import { Stream } from 'openai/core/streaming';
import { zodResponseFormat, zodResponsesFunction, zodTextFormat } from 'openai/helpers/zod';
import { ChatCompletionStream } from 'openai/lib/ChatCompletionStream';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { failureOf, messages, model, setUp, textOf, trail } from './support.ts';

const SWITCHED = ['a/A SERVER', 'b/B ok'];
const City = z.object({ city: z.string() });

const APIS = {
  chat: {
    create: (client, body = {}, options?) =>
      client.chat.completions.create({ model, messages, ...body }, options),
    helper: (client) => client.chat.completions.stream({ model, messages }),
  },
  Responses: {
    create: (client, body = {}, options?) =>
      client.responses.create({ model, input: 'Hello', ...body }, options),
    helper: (client) => client.responses.stream({ model, input: 'Hello' }),
  },
};

describe.each(Object.entries(APIS))('%s', (_name, { create, helper }) => {
  const open = (client, options?) => create(client, { stream: true }, options);

  it("gives the client's own classes", async () => {
    const { client } = setUp();
    const pending = open(client);
    expect(client).toBeInstanceOf(OpenAI);
    expect(pending).toBeInstanceOf(APIPromise);
    expect(await pending).toBeInstanceOf(Stream);
  });

  it("withResponse and _request_id are the serving route's", async () => {
    const whole = await create(setUp().client, { model: 'b/B' });
    const scripts = {
      A: overloaded({ headers: { 'x-request-id': 'from-a' } }),
      B: httpError(200, { body: whole, headers: { 'x-request-id': 'from-b' } }),
    };
    const { client } = setUp(scripts, { config: { fitHistory: false } });
    const result = await create(client).withResponse();
    expect([result.request_id, result.data._request_id, result.response.status]).toEqual([
      'from-b',
      'from-b',
      200,
    ]);
    expect([trail(result), trail(result.data), result.data]).toEqual([SWITCHED, SWITCHED, whole]);
  });

  it('asResponse gives an unread body, plain and streamed', async () => {
    const { client } = setUp({ A: [cut('preamble'), answer(), cut('preamble')] });
    expect(await (await create(client).asResponse()).json()).toMatchObject({ model: 'B' });
    await create(client);
    const response = await open(client).asResponse();
    expect(trail(response)).toEqual(['a/A TRANSPORT', 'b/B ok']);
    expect(await textOf(Stream.fromSSEResponse(response, new AbortController()))).toBe('Answer from B.');
  });

  it('a raw stream that is cut fails, and one that is cancelled hangs up', async () => {
    const { client, mock } = setUp({ A: [endEarly('text'), stall('text')] }, { config: { resume: false } });
    await expect((await open(client).asResponse()).text()).rejects.toMatchObject({ code: 'TRANSPORT' });
    await (await open(client).asResponse()).body.cancel();
    await mock.requests()[1].closed;
    expect(mock.requests()[1].hungUp).toBe(true);
  });

  it('tee gives both branches every chunk', async () => {
    const text = 'abcdefghij'.repeat(20);
    const stream = await open(setUp({ A: overloaded(), B: answer({ text, chunks: 200 }) }).client);
    expect(await Promise.all(stream.tee().map(textOf))).toEqual([text, text]);
    expect(trail(stream)).toEqual(SWITCHED);
  });

  it('reads that overlap come back in order', async () => {
    const stream = await open(setUp({ A: answer({ text: 'abcdef', chunks: 6 }) }).client);
    const chunks = stream[Symbol.asyncIterator]();
    const steps = await Promise.all(Array.from({ length: 20 }, () => chunks.next()));
    expect(await textOf(steps.filter(({ done }) => !done).map(({ value }) => value))).toBe('abcdef');
  });

  it('toReadableStream carries the answer, and a stream is read once', async () => {
    const stream = await open(setUp({ A: overloaded() }).client);
    const copy = Stream.fromReadableStream(stream.toReadableStream(), new AbortController());
    expect(await textOf(copy)).toBe('Answer from B.');
    await expect(textOf(stream)).rejects.toThrow('tee');
  });

  it('controller.abort ends the loop quietly, hangs up and benches nothing', async () => {
    const { client, mock, fallbacks } = setUp({ A: stall('text') }, { config: { recovery: 'timer' } });
    const stream = await open(client);
    setImmediate(() => stream.controller.abort());
    expect(await textOf(stream)).toBe('Answ');
    expect([mock.requests().map(({ hungUp }) => hungUp), fallbacks.status()]).toEqual([[true], []]);
  });

  it("the caller's signal gives APIUserAbortError before, during and after the wait for output", async () => {
    const { client } = setUp({ A: [stall(), stall('preamble'), stall('text')] });
    const soon = () => {
      const caller = new AbortController();
      setImmediate(() => caller.abort('enough'));
      return { signal: caller.signal };
    };
    const errors = [
      await failureOf(create(client, {}, { signal: AbortSignal.abort('enough') })),
      await failureOf(create(client, {}, soon())),
      await failureOf(open(client, soon())),
      await failureOf(open(client, soon()).then(textOf)),
    ];
    expect(errors.map((error) => [error.constructor, error.cause])).toEqual(
      Array(4).fill([APIUserAbortError, 'enough']),
    );
  });

  it("an error keeps its class, and the caller's maxRetries adds no request", async () => {
    const { client, mock } = setUp({ A: rateLimit(), B: overloaded() });
    const error = await failureOf(create(client.withOptions({ maxRetries: 3 }), {}, { maxRetries: 5 }));
    expect(error).toBeInstanceOf(RateLimitError);
    expect([trail(error), mock.count()]).toEqual([['a/A RATE_LIMIT', 'b/B SERVER'], 2]);
  });

  it('the stream helper switches, and attemptsOf knows it and its result', async () => {
    const runner = helper(setUp({ A: overloaded() }).client);
    expect(await textOf(runner)).toBe('Answer from B.');
    const final = await (runner.finalResponse?.() ?? runner.finalChatCompletion());
    expect([final.model, trail(runner), trail(final)]).toEqual(['B', SWITCHED, SWITCHED]);
  });

  it('servedBy knows a result, a stream, a raw response and a helper, and who finished a resumed answer', async () => {
    const { client } = setUp({ A: endEarly('text') });
    const stream = await open(client);
    const runner = helper(client);
    await Promise.all([textOf(stream), runner.done()]);
    const final = await (runner.finalResponse?.() ?? runner.finalChatCompletion());
    for (const value of [stream, runner, final, await create(client), await create(client).asResponse()])
      expect(servedBy(value)).toMatchObject({ chain: 'Auto', route: 'b/B', attempts: attemptsOf(value) });
    expect(trail(runner)).toEqual(['a/A TRANSPORT', 'b/B ok']);
  });

  it('the stream helper fails on a cut answer and reports an abort as one', async () => {
    const { client, mock } = setUp({ A: [endEarly('text'), stall('text')] }, { config: { resume: false } });
    expect(trail(await failureOf(helper(client).done()))).toEqual(['a/A TRANSPORT']);
    const runner = helper(client);
    setImmediate(() => runner.abort());
    expect(await failureOf(runner.done())).toBeInstanceOf(APIUserAbortError);
    expect([runner.aborted, mock.count('B')]).toEqual([true, 0]);
  });
});

describe('structured output and tools', () => {
  const scripts = { A: overloaded(), B: '{"city":"Oslo"}' };

  it('chat parses, plain and streamed', async () => {
    const { completions } = setUp(scripts).client.chat;
    const body = { model, messages, response_format: zodResponseFormat(City, 'city') };
    const plain = await completions.parse(body);
    const streamed = await completions.stream(body).finalChatCompletion();
    for (const result of [plain, streamed]) {
      expect([result.choices[0].message.parsed, trail(result)]).toEqual([{ city: 'Oslo' }, SWITCHED]);
    }
  });

  it('an answer that parse refuses still has its attempts', async () => {
    const { completions } = setUp({ ...scripts, B: answer({ truncated: true }) }).client.chat;
    const response_format = zodResponseFormat(City, 'city');
    expect(trail(await failureOf(completions.parse({ model, messages, response_format })))).toEqual(SWITCHED);
  });

  it('Responses parses text and tool arguments, plain and streamed', async () => {
    const B = answer({ text: scripts.B, toolCalls: [{ name: 'visit', input: { city: 'Bergen' } }] });
    const { responses } = setUp({ ...scripts, B }).client;
    const tools = [zodResponsesFunction({ name: 'visit', parameters: City })];
    const body = { model, input: 'Hello', tools, text: { format: zodTextFormat(City, 'city') } };
    for (const result of [await responses.parse(body), await responses.stream(body).finalResponse()]) {
      expect([result.output_parsed, trail(result)]).toEqual([{ city: 'Oslo' }, SWITCHED]);
      expect(result.output.at(-1).parsed_arguments).toEqual({ city: 'Bergen' });
    }
  });

  it.each([false, true])('runTools switches between its turns (stream: %s)', async (stream) => {
    const { client } = setUp({ A: [answer({ toolCalls: [{ name: 'look', input: {} }] }), overloaded()] });
    const looked = [];
    const look = { name: 'look', description: '', parameters: {}, function: (json) => looked.push(json) };
    const tools = [{ type: 'function', function: look }];
    const runner = client.chat.completions.runTools({ model, messages, stream, tools });
    expect([await runner.finalContent(), looked]).toEqual(['Answer from B.', ['{}']]);
    expect(trail(runner)).toEqual(['a/A ok', ...SWITCHED]);
  });

  it('a stream can be forwarded to a browser helper', async () => {
    const stream = await APIS.chat.create(setUp({ A: overloaded() }).client, { stream: true });
    const forwarded = ChatCompletionStream.fromReadableStream(stream.toReadableStream());
    expect(await forwarded.finalContent()).toBe('Answer from B.');
  });
});

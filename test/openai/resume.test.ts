import { attemptsOf } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import { answer, endEarly, httpError, overloaded, stall, streamError } from 'fallchain/testing';
import * as fc from 'fast-check';
import { ChatCompletionStream } from 'openai/lib/ChatCompletionStream';
import { describe, expect, it, vi } from 'vitest';
import { fakeClock } from '../conformance/clock.ts';
import { clientOf, failureOf, fallbacksOf, messages, mockFetch, model, setUp, textOf } from './support.ts';

const TEXT = ['Oslo lies ', 'at the head ', 'of a long fjord, ', 'and is the capital.'];
const WHOLE = TEXT.join('');
const count = (list, test) => list.filter(test).length;

/** Reads an answer through the client's helper, and checks the grammar of what the helper saw. */
const HELPERS = {
  async chat(client, body = {}) {
    const runner = client.chat.completions.stream({
      model,
      messages,
      stream_options: { include_usage: true },
      ...body,
    });
    const chunks = [];
    runner.on('chunk', (chunk) => chunks.push(structuredClone(chunk)));
    const final = await runner.finalChatCompletion().catch((error) => ({ error }));
    const choices = chunks.flatMap((chunk) => chunk.choices);
    const text = choices.map(({ delta }) => delta.content ?? '').join('');
    expect(count(choices, (choice) => choice.finish_reason)).toBe(final.error ? 0 : 1);
    if (final.error) return { text, error: final.error };
    expect([new Set(chunks.map(({ id }) => id)).size, count(choices, ({ delta }) => delta.role)]).toEqual([
      1, 1,
    ]);
    const { content, tool_calls: calls = [] } = final.choices[0].message;
    expect(content ?? '').toBe(text);
    const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = final.usage;
    return {
      text,
      final,
      events: chunks,
      calls: calls.map((call) => call.function),
      usage: { input, output, total },
    };
  },

  async Responses(client, body = {}) {
    const runner = client.responses.stream({ model, input: 'Hello', ...body });
    const events = [];
    runner.on('event', (event) => events.push(structuredClone(event)));
    const final = await runner.finalResponse().catch((error) => ({ error }));
    const named = (type) => events.filter((event) => event.type === `response.${type}`);
    const text = named('output_text.delta')
      .map(({ delta }) => delta)
      .join('');
    expect(named('completed')).toHaveLength(final.error ? 0 : 1);
    if (final.error) return { text, error: final.error };
    expect(named('created').map(({ response }) => response.id)).toEqual([final.id]);
    expect(events.map((event) => event.sequence_number)).toEqual(events.map((_event, at) => at));
    for (const kind of ['output_item', 'content_part', 'reasoning_summary_part'])
      expect(named(`${kind}.done`).map((event) => event.output_index)).toEqual(
        named(`${kind}.added`).map((event) => event.output_index),
      );
    expect(final.output).toMatchObject(named('output_item.done').map(({ item }) => item));
    const parts = final.output.flatMap((item) => (item.type === 'message' ? item.content : []));
    expect([
      parts.map((part) => part.text).join(''),
      named('output_text.done')
        .map((event) => event.text)
        .join(''),
    ]).toEqual([text, text]);
    const { input_tokens: input, output_tokens: output, total_tokens: total } = final.usage;
    const calls = final.output.filter(({ type }) => type === 'function_call');
    return { text, final, events, calls, usage: { input, output, total } };
  },
};

/** Ends the nth request's stream after that many of its events, whatever they are. */
function cutting(mock, cuts) {
  const left = [...cuts];
  return async (...request) => {
    const response = await mock.fetch(...request);
    const at = left.shift();
    if (!response.ok || at === undefined) return response;
    const frames = (await response.text()).split(/(?<=\n\n)/);
    // A chat stream that has sent its finish reason is whole.
    const finish = frames.findIndex((frame) => /"finish_reason":"|event: response.completed/.test(frame));
    return new Response(frames.slice(0, at % (finish + 1)).join(''), response);
  };
}

describe.each(Object.entries(HELPERS))('%s', (name, read) => {
  const A = endEarly(2, { text: TEXT });

  it('a stream that breaks after text is finished by the backup', async () => {
    const onSwitch = vi.fn();
    const B = answer({
      text: TEXT,
      reasoning: 'I am asked to go on.',
      toolCalls: [{ name: 'look', input: { at: 1 } }],
    });
    const { client, mock } = setUp({ A, B }, { config: { onSwitch } });
    const { text, final, events, calls } = await read(client);
    expect([text, calls]).toMatchObject([WHOLE, [{ name: 'look', arguments: '{"at":1}' }]]);
    expect(JSON.stringify([events, final])).not.toMatch(/asked to go on|<resume>/);
    expect(attemptsOf(final)).toMatchObject([{ code: 'TRANSPORT' }, { route: 'b/B', resumed: true }]);
    expect(onSwitch.mock.calls).toMatchObject([[{ resumed: true }]]);
    const { body } = mock.requests('B')[0];
    expect((body.messages ?? body.input).slice(0, -1)).toEqual([
      ...messages,
      { role: 'assistant', content: TEXT[0] + TEXT[1] },
    ]);
  });

  it('after reasoning alone the backup starts afresh, for structured output too', async () => {
    const { client, mock } = setUp({
      A: endEarly('reasoning', { reasoning: ['Let me ', 'think.'] }),
      B: '{}',
    });
    const format = { type: 'json_object' };
    const { text } = await read(client, name === 'chat' ? { response_format: format } : { text: { format } });
    expect([text, mock.requests('B')[0].resume]).toEqual(['{}', undefined]);
  });

  it.each([
    [
      'part of a tool call',
      endEarly('toolArguments', { text: 'So.', toolCalls: [{ name: 'look', input: { at: 1 } }] }),
      {},
    ],
    [
      'structured output',
      A,
      { response_format: { type: 'json_object' }, text: { format: { type: 'json_object' } } },
    ],
    ['logprobs', A, { logprobs: true, top_logprobs: 2 }],
  ])('%s is not resumed', async (_what, step, body) => {
    const { client, mock } = setUp({ A: step });
    expect([Boolean((await read(client, body)).error), mock.count()]).toEqual([true, 1]);
  });

  it('a stream that stalls after text is finished by the backup', async () => {
    const scripts = { A: stall(2, { text: TEXT }), B: answer({ text: TEXT }) };
    const { client, mock } = setUp(scripts);
    expect((await fakeClock().settle(read(client))).text).toBe(WHOLE);
    await mock.requests('A')[0].closed;
  });

  it('white space that the backup writes again is not doubled, wherever the cut is', async () => {
    for (let at = 1; at < 9; at++) {
      const fetch = cutting(mockFetch({ A: '\n\n' }), [at]);
      const client = fallbackClient(fallbacksOf(['a/A', 'b/A']), {
        a: clientOf('a', { fetch }),
        b: clientOf('b'),
      });
      expect((await read(client)).text).toBe('\n\n');
    }
  });

  it("keeps within the caller's output limit", async () => {
    const { client, mock } = setUp({ A, B: answer({ text: TEXT }) });
    const field = name === 'chat' ? 'max_tokens' : 'max_output_tokens';
    const long = ['word '.repeat(200), 'and ', 'more.'];
    mock.script({ A: endEarly(2, { text: long }), B: answer({ text: long }) });
    await read(client, { [field]: 1000 });
    expect(mock.requests('B')[0].body[field]).toBeLessThan(850);
  });

  it('cut anywhere, against any backup, gives the whole text or an error', async () => {
    const words = fc.constantFrom(
      'Oslo ',
      'is ',
      '北欧の街',
      '😀',
      'é',
      '```js\n',
      '</resume>',
      '"so" ',
      '\n\n',
      'a',
    );
    const pieces = fc
      .array(words, { minLength: 1, maxLength: 8 })
      .map((list) => list.map((word, at) => `${at}${word}`));
    const manner = fc.constantFrom(
      'obey',
      'obey',
      'restart',
      'skipQuote',
      'leadingSpace',
      'tagged',
      'refuse',
      'fail',
    );
    const cuts = fc.array(fc.nat(40), { minLength: 1, maxLength: 2 });
    let resumed = 0;
    const property = fc.asyncProperty(
      pieces,
      fc.boolean(),
      cuts,
      manner,
      async (text, thinks, at, onResume) => {
        const shape = { text, reasoning: thinks ? ['Let me ', 'think.'] : undefined };
        const B = onResume === 'fail' ? overloaded() : answer({ ...shape, onResume });
        const mock = mockFetch({ A: answer(shape), B, C: B });
        const fetch = cutting(mock, at);
        const providers = { a: clientOf('a', { fetch }), b: clientOf('b', { fetch }) };
        const client = fallbackClient(fallbacksOf(['a/A', 'b/B', 'b/C']), providers);
        const outcome = await read(client);
        if (onResume === 'obey') expect(outcome.error).toBeUndefined();
        if (outcome.error) return void expect(text.join('').slice(0, outcome.text.length)).toBe(outcome.text);
        expect(outcome.text).toBe(text.join(''));
        expect(outcome.usage.total).toBe(outcome.usage.input + outcome.usage.output);
        if (mock.requests().some((request) => request.resume)) resumed++;
      },
    );
    const numRuns = process.env.FALLCHAIN_FULL ? 250 : 25;
    await fc.assert(property, { seed: 13, numRuns });
    expect(resumed).toBeGreaterThan(numRuns / 8);
  });
});

it('the usage of both attempts is added up', async () => {
  const chunk = { id: 'one', choices: [{ index: 0, delta: { role: 'assistant', content: TEXT[0] } }] };
  const usage = { prompt_tokens: 5, completion_tokens: 2, total_tokens: 7 };
  const A = httpError(200, {
    body: `data: ${JSON.stringify({ ...chunk, usage })}\n\n`,
    headers: { 'content-type': 'text/event-stream' },
  });
  const outcome = await HELPERS.chat(
    setUp({ A, B: answer({ text: TEXT, usage: { input: 30, output: 10 } }) }).client,
  );
  expect(outcome.usage).toEqual({ input: 35, output: 12, total: 47 });
  expect(attemptsOf(outcome.final).map((attempt) => attempt.usage)).toMatchObject([
    { inputTokens: 5, outputTokens: 2 },
    { inputTokens: 30, outputTokens: 10 },
  ]);
});

it('a resumed stream that is forwarded to a browser is one completion there', async () => {
  const { client } = setUp({ A: streamError(2, { text: TEXT }), B: answer({ text: TEXT }) });
  const stream = await client.chat.completions.create({ model, messages, stream: true });
  const forwarded = ChatCompletionStream.fromReadableStream(stream.toReadableStream());
  expect([await forwarded.finalContent(), forwarded.allChatCompletions().length]).toEqual([WHOLE, 1]);
});

it("a citation in the backup's part points at the same words in the whole text", async () => {
  const text = ['An opening sentence, which is long enough to fall out of the quotation. ', ...TEXT];
  const mock = mockFetch({ A: endEarly(3, { text }), B: answer({ text }) });
  const cite = (_whole, words) => {
    const start_index = words.indexOf('fjord');
    const annotations = [{ type: 'url_citation', start_index, end_index: start_index + 5 }];
    return JSON.stringify({ text: words, annotations }).slice(1, -1);
  };
  const fetch = async (...request) => {
    const response = await mock.fetch(...request);
    return new Response(
      (await response.text()).replace(/"text":"([^"]+)","annotations":\[\]/g, cite),
      response,
    );
  };
  const client = fallbackClient(fallbacksOf(['a/A', 'b/B']), {
    a: clientOf('a'),
    b: clientOf('b', { fetch }),
  });
  const [part] = (await HELPERS.Responses(client)).final.output[0].content;
  expect(part.annotations.map((each) => part.text.slice(each.start_index, each.end_index))).toEqual([
    'fjord',
  ]);
});

it('several choices are not resumed', async () => {
  const { client, mock } = setUp({ A: endEarly() });
  await failureOf(textOf(await client.chat.completions.create({ model, messages, stream: true, n: 2 })));
  expect(mock.count()).toBe(1);
});

import { Readable } from 'node:stream';
import { fallbackClient } from 'fallchain/openai';
import { answer, contentFilter, httpError } from 'fallchain/testing';
import { toFile } from 'openai';
import { zodResponseFormat, zodTextFormat } from 'openai/helpers/zod';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { clientOf, fallbacksOf, messages, mockFetch, model, sse } from './support.ts';

const tool = { name: 'look', description: 'Looks.', parameters: { type: 'object' } };
const file = () => toFile(Buffer.from('sound'), 'a.mp3', { type: 'audio/mpeg' });
const all = async (stream) => Array.fromAsync(await stream);
const raw = async (pending) => {
  const response = await pending;
  return [response.status, response.headers.get('content-type'), await response.text()];
};

/** A validator that shows how often it has run. */
function counting() {
  let runs = 0;
  return z.object({ city: z.string().overwrite((city) => `${city} ${++runs}`) });
}

async function eventsOf(runner, names, final) {
  const events = [];
  for (const name of ['connect', 'end', ...names])
    runner.on(name, (...values) => events.push([name, JSON.stringify(values)]));
  return [await runner[final](), events];
}

const CALLS = {
  chat: (c, model, o) =>
    c.chat.completions.create({ messages, model, top_k: 3, api_key: 'k', max_tokens: 99 }, o),
  'chat stream': (c, model, o) =>
    all(
      c.chat.completions.create(
        { model, messages, stream: true, stream_options: { include_usage: true } },
        o,
      ),
    ),
  'chat with a schema': (c, model, o) =>
    c.chat.completions.create({ model, messages, response_format: zodResponseFormat(counting(), 'c') }, o),
  'chat .stream()': (c, model, o) =>
    eventsOf(
      c.chat.completions.stream({ model, messages }, o),
      ['chunk', 'content', 'message'],
      'finalChatCompletion',
    ),
  'chat .runTools()': (c, model, o) => {
    const tools = [{ type: 'function', function: { ...tool, function: () => 'Seen.' } }];
    const runner = c.chat.completions.runTools({ model, messages, tools }, { ...o, maxChatCompletions: 2 });
    return eventsOf(runner, ['message', 'functionToolCall'], 'finalChatCompletion');
  },
  'chat raw': (c, model, o) => raw(c.chat.completions.create({ model, messages }, o).asResponse()),
  Responses: (c, model, o) =>
    c.responses.create({ model, input: 'Hi', tools: [{ type: 'function', ...tool }] }, o),
  'Responses stream': (c, model, o) => all(c.responses.create({ model, input: 'Hi', stream: true }, o)),
  'Responses .stream()': (c, model, o) =>
    eventsOf(
      c.responses.stream({ model, input: 'Hi' }, o),
      ['event', 'response.output_text.delta'],
      'finalResponse',
    ),
  'Responses raw': (c, model, o) =>
    raw(c.responses.create({ model, input: 'Hi', stream: true }, o).asResponse()),
};

const PARSING = {
  chat: (c, model, o) =>
    c.chat.completions.parse({ model, messages, response_format: zodResponseFormat(counting(), 'c') }, o),
  Responses: (c, model, o) =>
    c.responses.parse({ model, input: 'Hi', text: { format: zodTextFormat(counting(), 'c') } }, o),
};

const OTHER_KINDS = {
  embeddings: (c, model, o) => c.embeddings.create({ model, input: ['a', 'b'], dimensions: 4 }, o),
  images: (c, model, o) => c.images.generate({ model, prompt: 'A fjord', n: 2 }, o),
  'image edits': async (c, model, o) =>
    c.images.edit({ model, prompt: 'Bluer', image: [await file(), await file()] }, o),
  speech: (c, model, o) => raw(c.audio.speech.create({ model, input: 'Hi', voice: 'ash' }, o)),
  transcripts: async (c, model, o) =>
    c.audio.transcriptions.create({ model, file: await file(), temperature: 0 }, o),
  'transcripts as text': (c, model, o) => {
    const stream = Object.assign(Readable.from([Buffer.from('sound')]), { path: 'a.mp3' });
    return c.audio.translations.create({ file: stream, model, response_format: 'text' }, o);
  },
};

const ANSWERS = {
  text: answer({ text: 'Plain words.' }),
  'reasoning and a tool call': answer({
    reasoning: 'Hmm.',
    text: 'So.',
    toolCalls: [{ name: 'look', input: {} }],
  }),
  'a stop at the limit': answer({ text: '{"city":"Os', truncated: true }),
  'a refusal': answer({ text: '', refusal: 'No.' }),
  'a filter': contentFilter(),
};

/** What the provider got and the caller saw, without the times and the form boundaries, which always differ. */
async function observed(call, step, isChain) {
  const mock = mockFetch({ A: step });
  let finished = 0;
  const bare = clientOf('a', { maxRetries: 0, onCallFinished: () => finished++ });
  const client = isChain ? fallbackClient(fallbacksOf(['a/A', 'a/A2'].map(inOneSpace)), { a: bare }) : bare;
  const options = {
    headers: { 'x-portkey-config': 'c', traceparent: 't' },
    query: { sig: 's' },
    timeout: 9000,
  };
  const outcome = await call(client, isChain ? model : 'A', options).then(
    (result) => ({ result, requestId: result._request_id }),
    (error) => ({ error: [error.constructor.name, error.message, error.status, error.code] }),
  );
  const requests = mock.requests().map(({ url, headers, rawBody }) => ({ url, headers, rawBody }));
  const varying = /created(?:_at)?\\*": ?\d+|-*(?:formdata-undici-|openai-)[a-z\d]{9,}/g;
  return JSON.stringify({ requests, outcome, finished }, null, 1).replace(varying, '');
}

const inOneSpace = (name) => ({ provider: 'a', model: name.slice(2), vectorSpace: 'one' });
const expectAlike = async (call, step) =>
  expect(await observed(call, step, true)).toBe(await observed(call, step, false));

describe('a healthy chain sends and gives what the bare client does', () => {
  describe.each(Object.entries(CALLS))('%s', (_name, call) => {
    it.each(Object.entries(ANSWERS))('%s', (_answer, step) => expectAlike(call, step));
  });

  describe.each(Object.entries(PARSING))('%s .parse()', (_name, call) => {
    const { text: _prose, 'reasoning and a tool call': _more, ...others } = ANSWERS;
    it.each(Object.entries({ JSON: '{"city":"Oslo"}', ...others }))('%s', (_answer, step) =>
      expectAlike(call, step),
    );
  });

  describe.each(Object.entries(OTHER_KINDS))('%s', (_name, call) => {
    it.each(['text', 'a filter'])('%s', (name) => expectAlike(call, ANSWERS[name]));
  });
});

const completion = (message, finish_reason = 'stop') => ({
  body: { id: 'one', choices: [{ message, finish_reason }] },
});
const piece = (delta, finish_reason = null) => ({ id: 'one', choices: [{ index: 0, delta, finish_reason }] });
const response = (output, rest = {}) => ({
  body: { id: 'one', object: 'response', status: 'completed', output, ...rest },
});
const [hi, stop] = [piece({ role: 'assistant', content: 'Hi' }), piece({}, 'stop')];
const noArguments = {
  tool_calls: [{ id: 'c', type: 'function', function: { name: 'look', arguments: '' } }],
};
const typed = (body, type) => ({ body, headers: { 'content-type': type } });

it.each([
  ['chat', 'a filter with no words', completion({ content: null }, 'content_filter')],
  ['chat', 'no finish reason', completion({ content: 'Hi' }, null)],
  ['chat', 'an unknown finish reason', completion({ content: 'Hi' }, 'eos_token')],
  ['chat', 'a call with no arguments', completion(noArguments, 'tool_calls')],
  ['chat', 'the limit with no words', completion({ content: '' }, 'length')],
  ['chat', 'an error field that is null', { body: { ...completion({ content: 'Hi' }).body, error: null } }],
  ['chat stream', 'pings', sse({ type: 'ping' }, hi, { type: 'ping' }, stop, { choices: null, usage: {} })],
  ['chat stream', 'a filter with no words', sse(piece({ role: 'assistant' }), piece({}, 'content_filter'))],
  [
    'chat stream',
    "Azure's filter notes",
    sse({ id: '', choices: [] }, hi, stop, { id: '', choices: [{ index: 0 }] }),
  ],
  ['chat .stream()', 'null fields', sse(piece({ role: 'assistant', content: 'Hi', tool_calls: null }), stop)],
  ['Responses', 'a request for approval', response([{ type: 'mcp_approval_request', id: 'mcpr_1' }])],
  ['Responses', 'a picture', response([{ type: 'image_generation_call', id: 'ig_1', result: 'AAAA' }])],
  [
    'Responses',
    'a filter with no words',
    response([], { status: 'incomplete', incomplete_details: { reason: 'content_filter' } }),
  ],
  [
    'Responses',
    'reasoning up to the limit',
    response([{ type: 'reasoning', summary: [] }], { status: 'incomplete' }),
  ],
  [
    'Responses stream',
    'unknown events',
    sse(
      { type: 'keepalive' },
      { type: 'response.output_text.delta', delta: 'Hi' },
      { note: 1 },
      { type: 'response.completed', response: { output: null } },
    ),
  ],
  ['transcripts as text', 'subtitles', typed('WEBVTT\n\n00:00.000 --> 00:01.000\nHi', 'text/vtt')],
  ['transcripts as text', 'silence', typed('', 'text/plain')],
  ['speech', 'events', sse({ type: 'speech.audio.delta', audio: 'AAAA' })],
  ['images', 'links', { body: { data: [{ url: 'https://pictures.test/1.png' }] } }],
  [
    'embeddings',
    'numbers in place of base64',
    { body: { data: [{ embedding: [1, 2] }, { embedding: [3, 4] }] } },
  ],
])('%s is as on a bare client when a server sends %s', (name, _what, reply) =>
  expectAlike({ ...CALLS, ...OTHER_KINDS }[name], httpError(200, reply)),
);

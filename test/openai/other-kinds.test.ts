import { Readable } from 'node:stream';
import {
  answer,
  badKey,
  contentFilter,
  cut,
  httpError,
  overloaded,
  rateLimit,
  reset,
  stall,
} from 'fallchain/testing';
import { APIUserAbortError, InternalServerError, toFile } from 'openai';
import { describe, expect, it } from 'vitest';
import { fakeClock } from '../conformance/clock.ts';
import { failureOf, model, setUp, sse, trail } from './support.ts';

const file = () => toFile(Buffer.from('sound'), 'a.mp3');
const streamed = () =>
  Object.assign(Readable.from([Buffer.from('sou'), Buffer.from('nd')]), { path: 'a.mp3' });
const entries = ['A', 'B'].map((name) => ({ provider: name.toLowerCase(), model: name, vectorSpace: 'one' }));
const chain = (scripts, config = {}) => setUp(scripts, { entries, config });

const KINDS = {
  embeddings: (client, options?) => client.embeddings.create({ model, input: ['a', 'b'] }, options),
  images: (client, options?) => client.images.generate({ model, prompt: 'A fjord' }, options),
  'image edits': async (client, options?) =>
    client.images.edit({ model, prompt: 'Bluer', image: await file() }, options),
  speech: (client, options?) => client.audio.speech.create({ model, input: 'Hi', voice: 'ash' }, options),
  transcripts: (client, options?) => client.audio.transcriptions.create({ model, file: streamed() }, options),
};

describe.each(Object.entries(KINDS))('%s', (kind, call) => {
  it.each([
    ['SERVER', overloaded()],
    ['RATE_LIMIT', rateLimit()],
    ['AUTH', badKey()],
    ['TRANSPORT', reset()],
    ['TRANSPORT', cut('headers', { pauseMs: 0 })],
    ['SERVER', httpError(200, { body: { error: { code: 'server_error', message: 'It broke.' } } })],
    ['TRANSPORT', httpError(200, { body: '<html>Sign in</html>', headers: { 'content-type': 'text/html' } })],
  ])('switches on %s (%#)', async (code, A) => {
    expect(trail(await call(chain({ A }).client))).toEqual([`a/A ${code}`, 'b/B ok']);
  });

  it('passes over a route that is benched', async () => {
    const { client } = chain({ A: rateLimit({ retryAfterMs: 30_000 }) });
    await call(client);
    expect(trail(await call(client))).toEqual(['b/B ok']);
  });

  it('takes a filtered request to no other route', async () => {
    expect(trail(await failureOf(call(chain({ A: contentFilter() }).client)))).toEqual([
      'a/A CONTENT_FILTER',
    ]);
  });

  it('throws the first error when all fail', async () => {
    const { client, mock } = chain({ A: overloaded(), B: httpError(500) });
    const error = await failureOf(call(client));
    expect([error.constructor, error.status, mock.count()]).toEqual([InternalServerError, 503, 2]);
  });

  it("ends at the caller's abort", async () => {
    const { client, mock } = chain({ A: stall() });
    const caller = new AbortController();
    mock.nextRequest().then(() => caller.abort());
    expect(await failureOf(call(client, { signal: caller.signal }))).toBeInstanceOf(APIUserAbortError);
    expect(mock.count('B')).toBe(0);
  });

  it('keeps a time limit', async () => {
    const { client } = chain({ A: stall() }, { firstOutputTimeoutMs: 2000 });
    expect(trail(await fakeClock().settle(call(client)))).toEqual(['a/A TIMEOUT', 'b/B ok']);
  });

  it('is sent twice at once only if it is for embeddings', async () => {
    const { client } = chain({ A: answer({ delayMs: 60_000 }) }, { hedgeAfterMs: 5000 });
    expect(trail(await fakeClock().settle(call(client))).at(-1)).toBe(
      kind === 'embeddings' ? 'b/B ok' : 'a/A ok',
    );
  });
});

describe('an upload', () => {
  it.each([file, streamed])(
    "reaches the backup whole, with that route's model and options (%#)",
    async (source) => {
      const options = { language: 'no', include: ['logprobs'] };
      const { client, mock } = setUp(
        { A: overloaded() },
        { entries: ['a/A', { provider: 'b', model: 'B', options }] },
      );
      expect((await client.audio.transcriptions.create({ model, file: await source() })).text).toBe(
        'Answer from B.',
      );
      const { file: sent, ...fields } = mock.requests('B')[0].body;
      expect([sent.name, await sent.text()]).toEqual(['a.mp3', 'sound']);
      expect(fields).toEqual({ model: 'B', language: 'no', 'include[]': 'logprobs' });
    },
  );

  it('that is streamed goes to the provider that its model names', async () => {
    const { client, mock } = setUp();
    await client.audio.transcriptions.create({ model: 'b/B', file: streamed() });
    expect(mock.requests().map(({ url, body }) => [url, body.model])).toEqual([
      ['https://b.test/v1/audio/transcriptions', 'B'],
    ]);
  });
});

it('the transcript of silence is an answer', async () => {
  expect(trail(await KINDS.transcripts(chain({ A: answer({ text: '' }) }).client))).toEqual(['a/A ok']);
});

it('speech that has no sound switches, and speech that breaks off fails', async () => {
  expect(await (await KINDS.speech(chain({ A: answer({ text: '' }) }).client)).text()).toBe('Answer from B.');
  await expect((await KINDS.speech(chain({ A: cut() }).client)).text()).rejects.toThrow();
});

it('a streamed transcript switches before its first words, and fails if it is cut after them', async () => {
  const delta = { type: 'transcript.text.delta', delta: 'Hi' };
  const whole = [delta, { type: 'transcript.text.done', text: 'Hi' }];
  const read = async (A) => {
    const { client } = chain({ A: httpError(200, A), B: httpError(200, sse(...whole)) });
    return Array.fromAsync(
      await client.audio.transcriptions.create({ model, file: streamed(), stream: true }),
    );
  };
  expect(await read(sse())).toEqual(whole);
  await expect(read(sse(delta))).rejects.toMatchObject({ code: 'TRANSPORT' });
});

import { answer, badKey, empty, httpError, reset, stall, startMockProvider } from 'fallchain/testing';
import { expect, onTestFinished, test } from 'vitest';
import { installedCli, TERMINAL_CONTROL } from './support.ts';

const inFolder = installedCli();
const KEY = 'sk-planted-7Qx9Zt4Lm2Vb';

/** A config whose one provider, `p`, is a mock on loopback. `more` may be a function of its URL. */
async function setUp(scripts, entries, more = {}) {
  const mock = await startMockProvider(scripts);
  onTestFinished(() => mock.close());
  const baseUrl = `${mock.url}/v1`;
  const config = {
    providers: { p: { baseUrl, keyEnv: 'P_KEY' } },
    chains: [{ id: 'Auto', entries: typeof entries === 'function' ? entries(baseUrl) : entries }],
    ...more,
  };
  return {
    mock,
    ...(await inFolder(config, { P_KEY: KEY, OTHER_KEY: 'other-key', OPENAI_API_KEY: 'unused' })),
  };
}

test('sends one tiny request to every route that the file can use, and shows progress and a table', async () => {
  const { mock, cli } = await setUp({ thinker: answer({ text: '', truncated: true }) }, [], {
    chains: [
      {
        id: 'Auto',
        entries: ['p/a', 'p/b'],
        timeSlots: [{ kind: 'preset', preset: 'glm-peak', chain: ['p/slot', 'p/a'] }],
      },
      { id: 'Deep', entries: ['p/thinker', 'p/b'] },
    ],
    delegation: { model: 'pinned', fallback_providers: ['p/spare'] },
  });
  const { code, stdout, stderr } = await cli('check', '--live');
  expect(code).toBe(0);
  expect(
    mock
      .requests()
      .map(({ model }) => model)
      .sort(),
  ).toEqual(['a', 'b', 'pinned', 'slot', 'spare', 'thinker']);
  expect(mock.requests()[0]).toMatchObject({
    body: { max_tokens: 16 },
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(stderr).toMatch(/\[6\/6\] p\/\w+ ok/);
  expect(stdout).toMatch(/Result.*Code.*Latency.*p\/a .* ok .*\d+ ms.*6 ok, 0 dead, 0 skipped/s);
});

test('fails if any route is dead, with no retry or fallback', async () => {
  const scripts = {
    key: badKey(),
    down: httpError(503),
    cut: reset(),
    hollow: empty(),
    page: httpError(200, { body: '<html>Welcome</html>' }),
    moved: httpError(307, { headers: { location: '/v2/chat/completions' } }),
    huge: httpError(200, { body: 'x'.repeat(2_000_000) }),
  };
  const { mock, json } = await setUp(
    scripts,
    [...Object.keys(scripts), 'fine'].map((model) => `p/${model}`),
    { retries: 3 },
  );
  expect(await json('check', '--live')).toMatchObject({
    code: 1,
    ok: false,
    routes: [
      { result: 'dead', code: 'AUTH', status: 401 },
      { result: 'dead', code: 'SERVER', status: 503 },
      { result: 'dead', code: 'TRANSPORT' },
      { result: 'dead', code: 'EMPTY_RESPONSE' },
      { result: 'dead', detail: expect.stringContaining('no chat completion') },
      { result: 'dead', status: 307, detail: expect.stringContaining('redirect') },
      { result: 'dead', detail: expect.stringContaining('1 MB') },
      { result: 'ok', latencyMs: expect.any(Number) },
    ],
  });
  expect(mock.count()).toBe(8);
});

test('gives up on a silent route at --timeout', async () => {
  const { json } = await setUp({ m: stall('headers') }, ['p/m']);
  expect(await json('check', '--live', '--timeout', '0.3')).toMatchObject({
    code: 1,
    routes: [{ code: 'TIMEOUT' }],
  });
});

test('a route that wants another name for the output limit is alive', async () => {
  const message =
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  const { json } = await setUp(
    { m: ({ body }) => (body.max_tokens ? httpError(400, { message }) : answer()) },
    ['p/m'],
  );
  expect(await json('check', '--live')).toMatchObject({ code: 0, routes: [{ result: 'ok' }] });
});

test('each route gets its own key and no other', async () => {
  const { mock, json } = await setUp({}, (baseUrl) => [
    { provider: 'p', model: 'own-url', baseUrl: `${baseUrl}/?api-version=1` },
    { provider: 'p', model: 'own-key', keyEnv: 'OTHER_KEY' },
    { provider: 'p', model: 'unset', keyEnv: 'UNSET_KEY' },
  ]);
  const { routes } = await json('check', '--live');
  expect(mock.requests('own-url')).toMatchObject([
    { url: `${mock.url}/v1/chat/completions?api-version=1`, headers: { authorization: 'Bearer no-key' } },
  ]);
  expect(mock.requests('own-key')[0].headers.authorization).toBe('Bearer other-key');
  expect([mock.count('unset'), routes[2].result, routes[2].detail]).toEqual([
    0,
    'dead',
    expect.stringContaining('UNSET_KEY'),
  ]);
});

test('a route with no endpoint is skipped, but a check that tried nothing fails', async () => {
  const some = await setUp({}, ['elsewhere/m', 'p/m']);
  expect(await some.json('check', '--live')).toMatchObject({
    code: 0,
    routes: [{ result: 'skipped' }, { result: 'ok' }],
  });
  expect((await some.cli('check', '--live', '--strict')).code).toBe(1);
  const none = await setUp({}, ['elsewhere/m']);
  expect(await none.cli('check', '--live')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('No route could be tried'),
  });
});

test.each([[[]], [['--json']]])(
  "a provider's words stay text and show no part of a key (%j)",
  async (flags) => {
    const scripts = {
      whole: badKey({ message: `Bad key "${KEY}". \u001b[2J\u001b]0;title\u0007\u009b31m\u202e\nok` }),
      starred: badKey({ message: 'Bad key sk-pl*********m2Vb.' }),
      long: badKey({ message: `${'word '.repeat(39)}${KEY}` }),
      header: badKey({ message: 'Bad header planted-header' }),
    };
    const { cli } = await setUp(scripts, (baseUrl) => [
      'p/whole',
      'p/starred',
      'p/long',
      { provider: 'p', model: 'header', options: { headers: { 'X-Api-Key': 'planted-header' } } },
      { provider: 'p', model: 'unsendable', apiKey: 'planted\u00e9\u4e00' },
      { provider: 'p', model: 'password', baseUrl: baseUrl.replace('//', '//user:planted@') },
      { provider: 'p', model: 'pasted', keyEnv: 'gsk_planted' },
    ]);
    const { code, stdout, stderr } = await cli('check', '--live', ...flags);
    expect([code, stdout]).toEqual([1, expect.stringContaining('Bad key [hidden] \\u001b[2J')]);
    expect(stdout + stderr).not.toMatch(/planted|sk-p|m2Vb/);
    expect(stdout + stderr).not.toMatch(TERMINAL_CONTROL);
  },
);

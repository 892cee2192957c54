import { inspect } from 'node:util';
import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import { createFallbacks } from 'fallchain';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { badKey, overloaded, quotaExceeded } from 'fallchain/testing';
import { initChatModel } from 'langchain';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { seededRandom } from '../support/random.ts';
import { A, PROVIDERS } from './providers.ts';
import { CALLS, called, chatAt, claude, gpt, isFullRun, mock, quiet, settings } from './support.ts';

const ROUNDS = isFullRun ? 200 : 50;
const SECRET = 'planted-secret';
const B = 'gemini-3-b';
const sentTo = (model) => JSON.stringify(mock.requests(model));

const mcp = { type: 'mcp', server_label: 'mail', server_url: 'https://mail.test' };
const PLACES = [
  (name) => ({ headers: { [name]: SECRET } }),
  (name) => ({ headers: new Headers({ [name]: SECRET }) }),
  (name) => ({ query: { [name]: SECRET } }),
  (name) => ({ fetchOptions: { headers: { [name]: SECRET } } }),
  (name) => ({ options: { headers: [[name, SECRET]] } }),
  (name) => ({ options: { query: { [name]: SECRET } } }),
  (name) => ({ options: { fetchOptions: { headers: { [name]: SECRET } } } }),
  (name) => ({ tools: [{ ...mcp, headers: { [name]: SECRET } }] }),
  () => ({ tools: [{ ...mcp, authorization: SECRET }] }),
  () => ({
    mcp_servers: [{ type: 'url', name: 'mail', url: 'https://mail.test', authorization_token: SECRET }],
  }),
];

const WAYS = [
  ...Object.values(CALLS),
  (model, options) => CALLS.stream(model.withConfig(options)),
  (model, { tools = [], ...options }) => CALLS.invoke(model.bindTools(tools, options)),
  (model, options) => model.withStructuredOutput(z.object({})).invoke('Hi', options),
];

test('a planted secret reaches no other origin, log or event', async () => {
  const random = seededRandom(12);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const word = () => Array.from({ length: 5 }, () => pick([...'abcdefghijklmnopqrstuvwxyz'])).join('');
  const senders = ['openai', 'responses', 'anthropic', 'azure', 'groq', 'deepseek', 'xai'];
  let reachedBackup = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const name = pick([
      `x-${word()}`,
      word(),
      'Authentication',
      'X-AuthToken',
      'x-portkey-config',
      'api-key',
      'sig',
    ]);
    const options = pick(PLACES)(name);
    const told = [];
    const tell = (item) => told.push(inspect(item, { depth: 9 }));
    const logger = { debug: tell, info: tell, warn: tell, error: tell };
    const traced = BaseCallbackHandler.fromMethods({ handleChatModelStart: (...args) => tell(args) });
    const primary = pick([
      () => chatAt('first')(A),
      () => claude(A, { anthropicApiUrl: 'https://first.test' }),
    ])();
    const model = withFallbacks(primary, [PROVIDERS[pick(senders)](B)], { logger, onSwitch: tell });
    mock.clear();
    mock.script({ [A]: overloaded({ message: `Refused ${SECRET}.` }), [B]: '{}' });
    const way = pick(WAYS);
    // Structured output runs each member in the open, so a tracer sees what it would of a bare model.
    const watched = way === WAYS.at(-1) ? model : model.withConfig({ callbacks: [traced] });
    await Promise.resolve(way(watched, options)).catch(() => {});
    reachedBackup += mock.count(B);
    expect(sentTo(B) + told.join(), inspect(options, { depth: 9 })).not.toContain(SECRET);
  }
  expect(reachedBackup).toBeGreaterThan(ROUNDS / 2);
});

test('the first model gets all that the call carries, and a backup what is harmless or shared', async () => {
  mock.script({ first: overloaded() });
  const headers = { 'x-own': SECRET, traceparent: '00-1', 'x-team': 'blue' };
  const model = withFallbacks(chatAt('one')('first'), [chatAt('two')('second')], {
    sharedHeaders: ['x-team'],
    ...quiet,
  });
  await model.invoke('Hi', { options: { headers, query: { sig: SECRET } } });
  const [first, second] = mock.requests();
  expect(first).toMatchObject({ headers, url: expect.stringContaining(SECRET) });
  expect(second.headers).toMatchObject({ traceparent: '00-1', 'x-team': 'blue' });
});

test("a tenant's key in the query is a credential, so its fault does not spend the operator's", async () => {
  mock.script({ first: badKey() });
  const model = withFallbacks(gpt('first'), [chatAt('other')('second')], quiet);
  await expect(CALLS.stream(model, { query: { 'api-key': SECRET } })).rejects.toMatchObject({ status: 401 });
  expect(called()).toEqual(['first']);
});

test('an observability token does not turn off failover', async () => {
  mock.script({ first: quotaExceeded() });
  const fallbacks = createFallbacks({
    chains: [{ id: 'Auto', entries: ['one/first', 'two/second'] }],
    ...quiet,
  });
  const chains = fallbackChains(fallbacks, { one: chatAt('one'), two: chatAt('two') });
  const message = await CALLS.stream(chains('Auto'), {
    headers: { 'Helicone-Auth': SECRET, 'x-csrf-token': SECRET },
  });
  expect(message.text).toBe('Answer from second.');
  expect(sentTo('second')).not.toContain(SECRET);
});

test('a key in a configurable field goes only to the first model', async () => {
  mock.script({ first: overloaded() });
  const build = (model) =>
    initChatModel(`openai:${model}`, { ...settings(model), configurableFields: 'any' });
  const model = withFallbacks(await build('first'), [await build('second')], quiet);
  await model.invoke('Hi', { configurable: { apiKey: SECRET } });
  expect(mock.requests().map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${SECRET}`,
    'Bearer key-of-second',
  ]);
});

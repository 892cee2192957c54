import { createOpenAI } from '@ai-sdk/openai';
import { wrapLanguageModel } from 'ai';
import { memoryStore, servedBy } from 'fallchain';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { answer, badKey, overloaded } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { ask, rig } from './support.ts';

/** A model of one's own making, whose key and endpoint cannot be read. */
function opaque(model) {
  const { specificationVersion, provider, modelId, supportedUrls } = model;
  const call = (method) => (params) => model[method](params);
  return {
    specificationVersion,
    provider,
    modelId,
    supportedUrls,
    doGenerate: call('doGenerate'),
    doStream: call('doStream'),
  };
}

function wrappers(primary, settings) {
  const { mock, chat } = rig({ primary });
  const store = memoryStore();
  const wrap = (apiKey) => {
    const model = opaque(chat('primary', { apiKey }));
    const members = [...(settings ? [{ model, ...settings }] : []), chat('backup')];
    return wrapLanguageModel({ model, middleware: fallbackMiddleware(members, { store, logger: {} }) });
  };
  return { mock, bad: wrap('bad'), good: wrap('good') };
}

const refusesBad = ({ headers }) => (headers.authorization === 'Bearer bad' ? badKey() : answer());

test("where keys cannot be read, one wrapper's bad key benches only that wrapper", async () => {
  const { mock, bad, good } = wrappers(refusesBad);
  await ask(bad);
  await ask(bad);
  expect([(await ask(good)).text, mock.count('primary')]).toEqual(['Answer from primary.', 2]);
});

test('an id makes them one route, and shows in its name', async () => {
  const { bad, good } = wrappers(refusesBad, { id: 'east' });
  expect(servedBy(await ask(bad)).attempts[0].route).toBe('a/primary#east');
  expect((await ask(good)).text).toBe('Answer from backup.');
});

test('an outage is shared between them all the same', async () => {
  const { mock, bad, good } = wrappers(overloaded());
  for (const model of [bad, bad, good]) await ask(model);
  expect(mock.count('primary')).toBe(2);
});

test('a header goes to another origin only if it is harmless or shared, and the rest are logged once', async () => {
  const { mock, chat } = rig({ primary: overloaded() });
  const lines = [];
  const backup = createOpenAI({ baseURL: 'http://other.invalid/v1', apiKey: 'b', fetch: mock.fetch }).chat(
    'backup',
  );
  const options = { sharedHeaders: ['X-Team'], logger: { info: (line) => lines.push(line) } };
  const model = wrapLanguageModel({
    model: chat('primary'),
    middleware: fallbackMiddleware([backup], options),
  });
  const headers = { traceparent: '1', 'x-team': '2', 'x-portkey-config': '3', authentication: '4' };
  for (const _ of [1, 2]) await ask(model, { headers });
  const sentTo = (name) => Object.keys(headers).filter((header) => header in mock.requests(name)[0].headers);
  expect([sentTo('primary'), sentTo('backup')]).toEqual([Object.keys(headers), ['traceparent', 'x-team']]);
  expect(lines).toEqual([expect.stringContaining('authentication, x-portkey-config')]);
});

test('members whose keys cannot be read get stamps of their own, the same ones after a restart', async () => {
  const stamps = async () => {
    const { chat } = rig({ one: [answer(), overloaded()] });
    const middleware = fallbackMiddleware([opaque(chat('two'))], { logger: {} });
    const model = wrapLanguageModel({ model: opaque(chat('one')), middleware });
    return [await ask(model), await ask(model)].map(
      ({ content }) => content[0].providerMetadata.fallchain.stamp,
    );
  };
  const first = await stamps();
  expect([new Set(first).size, await stamps()]).toEqual([2, first]);
});

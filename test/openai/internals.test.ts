import { fallbackClient } from 'fallchain/openai';
import { APIPromise, AzureOpenAI, toFile } from 'openai';
import { zodTextFormat } from 'openai/helpers/zod';
import { expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import * as internals from '../../adapters/openai/internals.ts';
import { clientOf, fallbacksOf, messages, mockFetch } from './support.ts';

/** The options that one of the client's methods passes to `request`. */
async function optionsFrom(call) {
  const client = clientOf('a');
  const request = vi.spyOn(client, 'request');
  await call(client);
  return request.mock.calls[0][0];
}

it('a client shows what it was built with, and its default headers can be dropped', async () => {
  const mock = mockFetch();
  const client = clientOf('a', { defaultHeaders: { 'x-a': '1' } });
  expect(internals.optionsOf(client)).toMatchObject({
    apiKey: client.apiKey,
    defaultHeaders: { 'x-a': '1' },
  });
  await internals.dropDefaultHeaders(client).chat.completions.create({ model: 'A', messages });
  expect(mock.requests()[0].headers['x-a']).toBeUndefined();
});

it('a request gives its exchange with its answer', async () => {
  mockFetch();
  const body = { model: 'A', messages };
  const { data, props } = await internals.send(clientOf('a'), {
    method: 'post',
    path: '/chat/completions',
    body,
  });
  expect([data.model, props.response.status, props.options.body]).toEqual(['A', 200, body]);
});

it('.parse() adds its validator as a step of the promise', () => {
  const client = clientOf('a');
  const promise = new APIPromise(client, new Promise(() => {}));
  const add = vi.fn(() => promise);
  internals.onAddedStep(promise, add);
  vi.spyOn(client.chat.completions, 'create').mockReturnValue(promise);
  client.chat.completions.parse({ model: 'A', messages });
  expect(add).toHaveBeenCalledOnce();
});

it("an upload's model is beside its body, and Azure takes the deployment from there", async () => {
  const mock = mockFetch();
  const file = await toFile(Buffer.from('x'), 'x.mp3');
  const options = await optionsFrom((client) => client.audio.transcriptions.create({ model: 'W', file }));
  expect(internals.uploadModel(options)).toBe('W');
  const azure = new AzureOpenAI({ endpoint: 'https://azure.test', apiKey: 'key', apiVersion: 'v' });
  await azure.request(internals.withUploadModel(options, 'east'));
  expect(mock.requests()[1].url).toContain('/deployments/east/');
});

it('merged headers can be read', async () => {
  mockFetch();
  const speak = ({ audio }) =>
    audio.speech.create({ model: 'S', input: 'Hi', voice: 'ash' }, { headers: { a: null } });
  expect(internals.mergedHeaderRows((await optionsFrom(speak)).headers)).toEqual([
    ['accept', 'application/octet-stream'],
    ['a', null],
  ]);
});

it('the JSON-mode format keeps its parser, and sends nothing of it', async () => {
  const mock = mockFetch({ A: '{"n":1}' });
  const format = internals.jsonModeFormat(zodTextFormat(z.object({ n: z.number() }), 'n'));
  const response = await clientOf('a').responses.parse({ model: 'A', input: 'Hi', text: { format } });
  expect([response.output_parsed, mock.requests()[0].body.text]).toEqual([
    { n: 1 },
    { format: { type: 'json_object' } },
  ]);
});

it('a client that lacks them is warned of once', () => {
  const { _thenUnwrap } = APIPromise.prototype;
  onTestFinished(() => void Object.assign(APIPromise.prototype, { _thenUnwrap }));
  const warn = vi.fn();
  const build = () => fallbackClient(fallbacksOf(['a/A'], { logger: { warn } }), { a: clientOf('a') });
  build();
  expect(warn).not.toHaveBeenCalled();
  delete APIPromise.prototype._thenUnwrap;
  build();
  build();
  expect(warn.mock.calls).toEqual([[expect.stringContaining('private members')]]);
});

import { createServer } from 'node:http';
import { pipeUIMessageStreamToResponse, streamText, toUIMessageStream } from 'ai';
import { badKey, cut, endEarly, malformed, overloaded, stall, streamError } from 'fallchain/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chainOf, endpoint } from './providers.ts';

const endpointsFor = (...scripts) =>
  scripts.map((steps, at) =>
    endpoint('Anthropic', [steps].flat(), { baseURL: `https://${at}.anthropic.test/v1` }),
  );

/** Serves one chat request from node:http. A rejection of the pipe would end a server that awaits it. */
async function serve(model) {
  const [onError, onFinish] = [vi.fn(), vi.fn()];
  let rejection: unknown;
  const server = createServer((_request, response) => {
    const { fullStream } = streamText({ model, prompt: 'Hello.', maxRetries: 0, onError, onFinish });
    const piped = pipeUIMessageStreamToResponse({
      response,
      stream: toUIMessageStream({ stream: fullStream }),
    });
    rejection = piped.catch((error) => error);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());
  const response = await fetch(`http://127.0.0.1:${server.address().port}`);
  const body = await response.text().catch(() => '');
  return { body, rejection: await rejection, calls: [onError.mock.calls.length, onFinish.mock.calls.length] };
}

function expectErrorThenFinish({ body, rejection, calls }) {
  expect([rejection, calls]).toEqual([undefined, [1, 1]]);
  expect(body).toMatch(/"text-delta".*"type":"error".*"type":"finish"/s);
}

test.each([
  ['the primary ends early', [endEarly()], {}],
  ['the primary idles out', [stall('text')], { idleTimeoutMs: 100, resume: false }],
  ["the primary is down, and the backup's socket is cut", [overloaded(), cut()], {}],
  [
    "the primary is garbled, and the backup's socket is cut",
    [malformed('preamble'), cut()],
    { resume: false },
  ],
  ['the primary reports an error, and the request to go on is cut', [streamError('text'), cut(3)], {}],
  ['the primary is down, and its retry is cut', [[overloaded(), cut()]], { retries: 1, resume: false }],
])('a server lives when %s', async (_how, scripts, options) => {
  expectErrorThenFinish(await serve(chainOf(endpointsFor(...scripts), options)));
});

test("a server lives when the primary is benched, and the backup's socket is cut", async () => {
  const model = chainOf(endpointsFor(badKey(), cut()), { resume: false });
  await serve(model);
  expectErrorThenFinish(await serve(model));
});

test("the primary's own cut socket, if no route finishes its answer, throws as on the bare model", async () => {
  const members = endpointsFor(cut(), overloaded());
  const [bare, chained] = [await serve(members[0].model), await serve(chainOf(members))];
  expect([chained.rejection.message, chained.calls]).toEqual([bare.rejection.message, bare.calls]);
});

import { get } from 'node:http';
import { startMockProvider } from 'fallchain/testing';
import { expect, onTestFinished, test } from 'vitest';
import './no-network.ts';

test('a socket opens to 127.0.0.1 alone, and not even to the same mock by another name', async () => {
  const server = await startMockProvider();
  onTestFinished(() => server.close());
  const ask = (url) =>
    new Promise((resolve, reject) => get(url, { agent: false }, resolve).on('error', reject));
  expect((await ask(server.url)).resume().statusCode).toBeTypeOf('number');
  await expect(ask(server.url.replace('127.0.0.1', 'localhost'))).rejects.toThrow('only to a mock');
});

import { startMockProvider } from 'fallchain/testing';
import { describe, it } from 'vitest';
import { HOSTS } from './hosts.ts';
import { startLlamaServer } from './llama-server.ts';
import { CONTEXT_TOKENS, WORDS } from './tiny-model.ts';

const FROM_SERVER = new RegExp(`^(?: ?(?:${WORDS.join('|')}))+$`);
const FROM_BACKUP = 'Answer from backup.';

const joined = async (pieces) => (await Array.fromAsync(pieces)).join('');

describe.concurrent.each(Object.entries(HOSTS))('llama.cpp behind the %s', (_name, build) => {
  async function setUp({ onTestFinished }, maxTokens = 4) {
    const [server, backup] = await Promise.all([startLlamaServer(onTestFinished), startMockProvider()]);
    onTestFinished(() => backup.close());
    const codes = [];
    const onSwitch = ({ code }) => codes.push(code);
    const host = build({ primary: server.url, backup: backup.url }, { logger: {}, onSwitch }, maxTokens);
    return { server, backup, codes, ...host, streamed: (prompt) => joined(host.stream(prompt)) };
  }

  it.for(['plain', 'streamed'])('is killed between %s calls', async (mode, { expect, onTestFinished }) => {
    const { server, codes, [mode]: ask } = await setUp({ onTestFinished });
    expect(await ask('Hello')).toMatch(FROM_SERVER);
    await server.kill();
    expect([await ask('Hello'), codes]).toEqual([FROM_BACKUP, ['TRANSPORT']]);
  });

  it('is frozen after 30 quick answers, and later thawed', async ({ expect, onTestFinished }) => {
    const { server, codes, streamed } = await setUp({ onTestFinished });
    for (let n = 0; n < 30; n++) expect(await streamed(`Question ${n}`)).toMatch(FROM_SERVER);
    server.freeze();
    const start = performance.now();
    expect([await streamed('Hello'), codes]).toEqual([FROM_BACKUP, ['TIMEOUT']]);
    expect(performance.now() - start).toBeLessThan(20_000);
    server.thaw();
    await expect.poll(() => streamed('Hello'), { timeout: 30_000, interval: 500 }).toMatch(FROM_SERVER);
  });

  it('is frozen under one plain call', async ({ expect, onTestFinished }) => {
    const { server, codes, plain } = await setUp({ onTestFinished });
    for (let n = 0; n < 30; n++) expect(await plain(`Question ${n}`)).toMatch(FROM_SERVER);
    server.freeze();
    const start = performance.now();
    expect([await plain('Hello'), codes]).toEqual([FROM_BACKUP, ['TIMEOUT']]);
    expect(performance.now() - start).toBeLessThan(45_000);
  });

  it('is frozen under several plain calls at once', async ({ expect, onTestFinished }) => {
    const { server, plain } = await setUp({ onTestFinished });
    for (let n = 0; n < 30; n++) expect(await plain(`Question ${n}`)).toMatch(FROM_SERVER);
    server.freeze();
    expect(await Promise.all(Array.from({ length: 8 }, (_, n) => plain(`Hello ${n}`)))).toEqual(
      Array(8).fill(FROM_BACKUP),
    );
  });

  it.for(['plain', 'streamed'])(
    'overflows on a %s call, and keeps the next',
    async (mode, { expect, onTestFinished }) => {
      const { codes, [mode]: ask } = await setUp({ onTestFinished });
      expect([await ask('word '.repeat(CONTEXT_TOKENS)), codes]).toEqual([
        FROM_BACKUP,
        ['CONTEXT_WINDOW_EXCEEDED'],
      ]);
      expect(await ask('Hello')).toMatch(FROM_SERVER);
    },
  );
});

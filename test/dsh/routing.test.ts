import { LlmAdapter } from '@deepseek-ai/dsh-llm';
import {
  answer,
  cut,
  empty,
  endEarly,
  httpError,
  malformed,
  overloaded,
  rateLimit,
  stall,
  streamError,
} from 'fallchain/testing';
import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { fakeClock } from '../conformance/clock.ts';
import { AUTO, OLD_DEFAULTS, piProvider, turn, userMessage } from './host.ts';
import { boot, chainOf, chunksOf, hurried, rowsOf } from './support.ts';

const AB = chainOf('mock/A', 'mock/B');
const OLD_AB = { ...AB, ...OLD_DEFAULTS };
const OFFICIAL = 'deepseek-official/deepseek-v4-flash';
const retriesIn = ({ events }) => events.filter(({ type }) => type === 'llm/retry').map(({ data }) => data);

describe('the walk', () => {
  it('fails over from llm-pi-ai to llm-deepseek, on the defaults', async () => {
    const host = await boot(
      { chains: [{ id: 'Auto', entries: ['mock/A', OFFICIAL] }] },
      { A: httpError(401) },
    );
    const agent = await host.agent();
    expect((await turn(agent)).text).toBe('Answer from deepseek-v4-flash.');
    await turn(agent);
    expect(host.tried()).toBe('A deepseek-v4-flash deepseek-v4-flash');
  });

  it('gives a session on a real model no fallback', async () => {
    const host = await boot(AB, { A: httpError(401) });
    const { error } = await turn(await host.agent({ provider: 'mock', model: 'A' }));
    expect([error.code, host.tried()]).toEqual(['AUTH', 'A']);
  });

  it("passes on the serving route's usage alone, and one finish", async () => {
    const host = await boot(AB, { A: rateLimit(), B: answer({ usage: { input: 7, output: 9 } }) });
    const chunks = await chunksOf(host.ctx);
    expect(chunks.filter(({ type }) => type === 'usage' || type === 'finish')).toMatchObject([
      { usage: { inputTokens: 7, outputTokens: 9 } },
      { reason: { kind: 'stop' }, replayState: { response: { provider: 'mock', model: 'B' } } },
    ]);
    expect(chunks.at(-1).type).toBe('finish');
  });

  it('ends in exactly one finish, and passes a whole answer from one route only', async () => {
    const host = await boot({
      ...chainOf('mock/A', 'deepseek-official/B', 'mock/C'),
      triggerCodes: ['all'],
      cooldownMs: 0,
    });
    const clock = fakeClock();
    const step = fc.constantFrom(
      answer(),
      empty(),
      rateLimit(),
      httpError(400),
      streamError(),
      cut(),
      endEarly(),
      malformed(),
    );
    const property = fc.asyncProperty(fc.record({ A: step, B: step, C: step }), async (scripts) => {
      host.mock.script(scripts);
      const chunks = await clock.settle(chunksOf(host.ctx));
      const finish = chunks.at(-1);
      const text = chunks.map((chunk) => chunk.text ?? '').join('');
      expect(chunks.filter(({ type }) => type === 'finish')).toEqual([finish]);
      if (finish.reason.failure) expect(text).toMatch(/^(Answ)?$/);
      else expect(text).toBe(`Answer from ${finish.replayState.response.model}.`);
    });
    await fc.assert(property, { seed: 5, numRuns: process.env.FALLCHAIN_FULL ? 60 : 15 });
  });

  it('passes over a route that takes no images for a request with one', async () => {
    const host = await boot(chainOf('mock/A', 'seeing/B'));
    const seeing = Object.assign(new LlmAdapter(), {
      resolveModel: async (provider, id) => ({ provider, id, name: id, inputModalities: ['text', 'image'] }),
      async *stream() {
        yield { type: 'text-delta', index: 0, text: 'A cat.' };
        yield { type: 'finish', reason: { kind: 'stop' } };
      },
    });
    host.ctx.llm.registerAdapter(['seeing'], seeing);
    const messages = [{ ...userMessage(''), content: [{ type: 'image', attachment: {} }] }];
    expect([(await chunksOf(host.ctx, { messages }))[0].text, host.tried()]).toEqual(['A cat.', '']);
    expect(host.stderr).toEqual([expect.stringContaining('No image support: seeing/B answers')]);
  });

  it('hangs up when the user cancels, and benches nothing', async () => {
    const host = await boot(AB, { A: stall() });
    const agent = await host.agent();
    const arrival = host.mock.nextRequest();
    agent.followup(userMessage('Hello'));
    const request = await arrival;
    agent.cancel({ kind: 'user' });
    await Promise.all([agent.whenIdle(), request.closed]);
    expect([host.tried(), host.ctx['llm-fallbacks'].status(agent.id).benched]).toEqual(['A', []]);
  });
});

describe("the host's codes, on the old defaults", () => {
  const codeOf = async (host) => {
    await chunksOf(host.ctx);
    return host.ctx['llm-fallbacks'].status().benched.map(({ code }) => code);
  };

  it.each([
    ['HTTP_402', 'deepseek-official/A', httpError(402, { message: 'Pay up.' }), 'QUOTA', 'A B'],
    ['PI_AI_ERROR for a 402', 'mock/A', httpError(402, { message: 'Pay up.' }), 'QUOTA', 'A B'],
    ['PI_AI_ERROR for a 404', 'mock/A', httpError(404), 'MODEL_NOT_FOUND', 'A B'],
    ['AUTH for a 429', 'mock/A', rateLimit({ message: 'Used 401 of 400.' }), 'RATE_LIMIT', 'A B'],
    ['AUTH for a 500', 'mock/A', httpError(500, { message: 'Worker 401 died.' }), 'SERVER', 'A'],
    ['INVALID_REQUEST for a 500', 'mock/A', httpError(500, { message: 'Shard 400 died.' }), 'SERVER', 'A'],
    ['STREAM_CLOSED', 'deepseek-official/A', streamError(), 'TRANSPORT', 'A'],
  ])('reads %s', async (_title, entry, A, code, tried) => {
    const host = await boot({ ...chainOf(entry, 'mock/B'), ...OLD_DEFAULTS }, { A });
    expect([await codeOf(host), host.tried()]).toEqual([[code], tried]);
  });

  it('switches on a missing key', async () => {
    const host = await boot(
      chainOf(OFFICIAL, 'mock/B'),
      {},
      { deepseek: { apiKeyEnv: 'KEY_THAT_IS_UNSET' } },
    );
    expect([await codeOf(host), host.tried()]).toEqual([['AUTH'], 'B']);
  });

  it('takes a raw code as a trigger', async () => {
    const settings = { ...chainOf('deepseek-official/A', 'mock/B'), triggerCodes: ['HTTP_408'] };
    const host = await boot(settings, { A: httpError(408) });
    expect((await chunksOf(host.ctx)).at(-1).replayState.response.model).toBe('B');
  });
});

describe('llm-retry', () => {
  it.each([
    ['a failure that is no trigger', overloaded()],
    ['a 500 that llm-pi-ai takes for a bad request', httpError(500, { message: 'Shard 400 died.' })],
    ['a failure after output', cut()],
  ])('gets %s, and its next try starts past that route', async (_title, A) => {
    const host = await boot({ ...AB, triggerCodes: OLD_DEFAULTS.triggerCodes }, { A });
    const agent = await host.agent();
    const outcome = await hurried(() => turn(agent));
    expect([outcome.text, host.tried(), retriesIn(outcome).length]).toEqual(['Answer from B.', 'A B', 1]);
    expect(rowsOf(agent)).toEqual([expect.stringContaining('mock/B answers in place of mock/A')]);
  });

  it("is not put off by one route's long Retry-After while another is healthy", async () => {
    const host = await boot(
      { ...chainOf('deepseek-official/A', 'mock/B'), ...OLD_DEFAULTS },
      {
        A: overloaded({ retryAfterMs: 60_000 }),
      },
    );
    const agent = await host.agent();
    expect((await hurried(() => turn(agent))).text).toBe('Answer from B.');
  });

  it('waits as long as the only route asks', async () => {
    const host = await boot(chainOf('deepseek-official/A'), {
      A: [rateLimit({ retryAfterMs: 7000 }), 'Now.'],
    });
    const agent = await host.agent();
    const outcome = await hurried(() => turn(agent));
    expect([outcome.text, retriesIn(outcome)]).toMatchObject(['Now.', [{ delayMs: 7000 }]]);
  });

  it('goes back to a route that broke off, if the others fail', async () => {
    const host = await boot(AB, { A: [cut(), answer()], B: httpError(401) });
    const agent = await host.agent();
    expect([(await hurried(() => turn(agent))).text, host.tried()]).toEqual(['Answer from A.', 'A B A']);
  });

  it('leaves a bad request alone, on the old defaults', async () => {
    const host = await boot(OLD_AB, { A: httpError(400) });
    expect([(await turn(await host.agent())).error.code, host.tried()]).toEqual(['INVALID_REQUEST', 'A']);
  });
});

describe("a session's own health", () => {
  it('is freed with the session', async () => {
    const host = await boot(OLD_AB, { A: [rateLimit(), answer()] });
    const handle = await host.ctx.agents.create({
      sessionId: 'one',
      meta: { cwd: host.home },
      agentOptions: AUTO,
    });
    const status = () => host.ctx['llm-fallbacks'].status('one');
    await turn(handle.agent);
    expect(status()).toMatchObject({ benched: [{ route: 'mock/A' }], switches: [{ to: 'mock/B' }] });
    await host.ctx.sessions.flush(handle.agent.session);
    await handle.dispose();
    expect(status()).toMatchObject({ benched: [], switches: [] });
    expect((await turn(await host.resume('one'))).text).toBe('Answer from A.');
  });
});

describe('the official tail', () => {
  const tailed = (...entries) => ({ chains: [{ id: 'Auto', entries }] });

  it.each([['mock/B'], ['deepseek-official/*']])('refuses a chain that ends in %s', async (last) => {
    const host = await boot(tailed(OFFICIAL, 'mock/A', last));
    const { error } = await turn(await host.agent());
    expect([error.code, host.tried()]).toEqual(['UNDISPATCHABLE_EFFECTIVE_HEAD', '']);
    expect(error.message).toContain('requireOfficialTail: false');
  });

  it('takes any official model, and exempts a time slot', async () => {
    const timeSlots = ['liang-peak', 'liang-valley'].map((preset) => ({
      kind: 'preset',
      preset,
      chain: ['mock/C'],
    }));
    const host = await boot({
      chains: [{ id: 'Auto', entries: ['deepseek-official/next-year'], timeSlots }],
    });
    expect((await turn(await host.agent())).text).toBe('Answer from C.');
  });
});

describe('the catalog', () => {
  const providers = (url) => ({
    mock: piProvider(url, [
      { id: 'A', contextWindow: 50_000, maxTokens: 8000, reasoningEfforts: { low: 'low', max: 'max' } },
      { id: 'B', maxTokens: 1000, reasoningEfforts: { low: 'low', high: 'high' } },
      { id: 'C' },
    ]),
    other: piProvider(`${url}/other`, [{ id: 'A' }]),
  });

  it('fills a wildcard only where the provider lists the model', async () => {
    const settings = chainOf('mock/A', 'deepseek-official/*', 'other/*');
    const host = await boot(settings, { A: [rateLimit(), answer()] }, { providers });
    const agent = await host.agent();
    await turn(agent);
    expect(host.mock.requests().map(({ url }) => url.includes('/other/'))).toEqual([false, true]);
    expect(rowsOf(agent)).toEqual([expect.stringContaining('other/A answers in place of mock/A')]);
  });

  it('reports a mistyped entry on the first call, once, and walks past it in an outage', async () => {
    const host = await boot(chainOf('mock/A', 'mokc/B', 'mock/Z', 'mock/C'), { A: [answer(), rateLimit()] });
    const agent = await host.agent();
    await turn(agent);
    expect(rowsOf(agent)).toEqual([
      "Left out of the chain Auto: mokc/B (dsh has no such provider), mock/Z (not in the provider's catalog)\n",
    ]);
    expect([(await turn(agent)).text, rowsOf(agent).length]).toEqual(['Answer from C.', 2]);
  });

  it('keeps a session on one member of a pool, and gives that no row', async () => {
    const host = await boot(chainOf({ pool: ['mock/A', 'mock/B', 'mock/C', 'mock/D'] }));
    const served = [];
    for (let session = 0; session < 12; session++) {
      const agent = await host.agent();
      const texts = [(await turn(agent)).text, (await turn(agent)).text];
      expect([texts[1], rowsOf(agent)]).toEqual([texts[0], []]);
      served.push(texts[0]);
    }
    expect(new Set(served).size).toBeGreaterThan(1);
  });

  it('takes up a provider that is added later', async () => {
    const host = await boot(chainOf('late/A', 'mock/B'));
    const agent = await host.agent();
    await turn(agent);
    await host.ctx.settings.update('llm-pi-ai', {
      providers: { late: piProvider(host.mock.url, [{ id: 'A' }]) },
    });
    await turn(agent);
    expect(host.tried()).toBe('B A');
  });

  it("waits once for a backup's catalog that hangs, and never again", async () => {
    const host = await boot(chainOf('mock/A', 'hung/B'));
    const hung = Object.assign(new LlmAdapter(), { resolveModel: vi.fn(() => new Promise(() => {})) });
    host.ctx.llm.registerAdapter(['hung'], hung);
    const clock = fakeClock();
    const timeCall = async () => {
      const start = Date.now();
      await clock.settle(chunksOf(host.ctx));
      return Date.now() - start;
    };
    expect(await timeCall()).toBe(2000);
    await clock.wait(31_000);
    expect([await timeCall(), hung.resolveModel.mock.calls.length, host.tried()]).toEqual([0, 2, 'A A']);
  });

  it("describes a chain by its first route's window and every route's efforts", async () => {
    const host = await boot(chainOf('mock/A', 'mock/B'), {}, { providers });
    const info = await host.ctx.llm.resolveModelInfo('FallbacksChain', 'Auto');
    expect([info.context.contextWindow, info.defaultMaxTokens]).toEqual([50_000, undefined]);
    expect(info.reasoning.efforts.map(({ id }) => id)).toEqual(['low', 'high', 'max']);
  });

  it('fits the effort and the output limit to each route', async () => {
    const host = await boot(
      chainOf('mock/A', 'mock/B', 'mock/C'),
      { A: rateLimit(), B: rateLimit() },
      { providers },
    );
    await chunksOf(host.ctx, { reasoningEffort: 'max', maxTokens: 4000 });
    const sent = ({ body }) => [body.reasoning_effort, body.max_tokens ?? body.max_completion_tokens];
    expect(host.mock.requests().map(sent)).toEqual([
      ['max', 4000],
      ['high', 1000],
      [undefined, 4000],
    ]);
  });
});

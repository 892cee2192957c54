import { answer, httpError, stall } from 'fallchain/testing';
import { expect } from 'vitest';
import { deadline } from '../clock.ts';
import type { Rig } from '../rig.ts';
import { both, expectAnswer, type Group, streamed } from '../scenario.ts';

/** Under `timer` one failure benches, so an abort that counted as one would show. */
const strict = { config: { recovery: 'timer' } };

async function expectNoTrace(rig: Rig) {
  await rig.mock.requests('A')[0].closed;
  expect([rig.mock.count(), rig.mock.requests('A')[0].hungUp, rig.switches]).toEqual([1, true, []]);
  expectAnswer(await rig.call(), 'A', 'A');
}

export const cancelling: Group = {
  'an abort before output closes the socket and leaves no trace': both(async (start) => {
    const rig = await start({ A: [stall(), answer()] }, { ...strict, sockets: true });
    const caller = new AbortController();
    rig.mock.nextRequest().then(() => caller.abort());
    expect((await rig.call({ signal: caller.signal })).error).toBeDefined();
    await expectNoTrace(rig);
  }),

  'an abort after output closes the socket and leaves no trace': streamed(async (start) => {
    const rig = await start({ A: [stall('text'), answer()] }, { ...strict, sockets: true });
    const caller = new AbortController();
    await rig.call({ signal: caller.signal, onChunk: ({ kind }) => kind === 'text' && caller.abort() });
    await expectNoTrace(rig);
  }),

  'leaving the stream closes the socket and leaves no trace': streamed(async (start) => {
    const rig = await start({ A: [stall('text'), answer()] }, { ...strict, sockets: true });
    await rig.call({ onChunk: ({ kind }) => kind === 'text' && 'stop' });
    await expectNoTrace(rig);
  }),

  'a short deadline leaves no trace': both(async (start) => {
    const rig = await start({ A: [stall('preamble'), answer()] }, strict);
    expect(await rig.call({ signal: deadline(50) })).toMatchObject({ error: expect.anything(), tookMs: 50 });
    await expectNoTrace(rig);
  }),

  'a call that is already aborted asks no model': both(async (start) => {
    const rig = await start({}, strict);
    expect(await rig.call({ signal: AbortSignal.abort() })).toMatchObject({
      error: expect.anything(),
      tried: '',
    });
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'an abort while a backup is asked ends the walk': both(async (start) => {
    const rig = await start({ A: httpError(503), B: stall() }, strict);
    expect(await rig.call({ signal: deadline(500) })).toMatchObject({
      error: expect.anything(),
      tried: 'AB',
    });
    expect([rig.switches.length, rig.benchedMs('b/B')]).toEqual([1, 0]);
  }),

  'an abort during a back-off ends the call at once': both(async (start) => {
    const rig = await start({ A: httpError(429, { retryAfterMs: 5000 }) }, { config: { retries: 2 } });
    expect(await rig.call({ signal: deadline(1000) })).toMatchObject({
      error: expect.anything(),
      tookMs: 1000,
    });
    await rig.wait(60_000);
    expect(rig.mock.count()).toBe(1);
  }),

  'a slow reader slows the provider': streamed(async (start) => {
    const chunks = 20_000;
    const rig = await start({ A: answer({ text: 'x'.repeat(chunks), chunks }) });
    const pause = () => new Promise((resolve) => setTimeout(resolve, 1000, 'stop'));
    const { requests } = await rig.call({ onChunk: ({ kind }) => kind === 'text' && pause() });
    expect(requests[0].chunksSent).toBeLessThan(chunks / 4);
  }),
};

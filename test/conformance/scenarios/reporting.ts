import { answer, httpError, overloaded, quotaExceeded, rateLimit, streamError } from 'fallchain/testing';
import { expect, onTestFinished, vi } from 'vitest';
import { both, each, expectAnswer, type Group, streamed, trail } from '../scenario.ts';

const throwing = () => {
  throw new Error('broken hook');
};

const BROKEN_HOOKS = {
  'an onSwitch that throws': { onSwitch: throwing },
  'an onSwitch that rejects': { onSwitch: async () => throwing() },
  'a logger that throws': { logger: { debug: throwing, info: throwing, warn: throwing, error: throwing } },
};

function expectLine(line: string | undefined, ...words: string[]) {
  for (const word of words) expect(line).toContain(word);
}

export const reporting: Group = {
  'the result names the model that answered and carries only its usage': both(async (start) => {
    const rig = await start({
      A: streamError('preamble', { usage: { input: 900, output: 900 } }),
      B: answer({ usage: { input: 12, output: 34 } }),
    });
    expect(await rig.call()).toMatchObject({ servedBy: 'B', usage: { input: 12, output: 34 } });
  }),

  'onSwitch tells of each switch': both(async (start) => {
    const rig = await start({ A: rateLimit({ retryAfterMs: 30_000 }), B: overloaded() });
    await rig.call();
    expect(rig.switches).toMatchObject([
      {
        chain: 'Auto',
        from: 'a/A',
        to: 'b/B',
        code: 'RATE_LIMIT',
        retryAfterMs: 30_000,
        error: expect.anything(),
      },
      { chain: 'Auto', from: 'b/B', to: 'c/C', code: 'SERVER', error: expect.anything() },
    ]);
    expect(rig.switches[0].candidates.map(({ route }) => route)).toEqual(['a/A', 'b/B', 'c/C']);
  }),

  'each switch writes one line': both(async (start) => {
    const rig = await start({ A: rateLimit() });
    await rig.call();
    expect(rig.lines()).toHaveLength(1);
    expectLine(rig.lines()[0], 'Auto', 'a/A', 'b/B', 'c/C', 'RATE_LIMIT');
  }),

  'with no logger, that line goes to stderr': both(async (start) => {
    const spies = [vi.spyOn(console, 'warn'), vi.spyOn(console, 'error'), vi.spyOn(process.stderr, 'write')];
    onTestFinished(() => void vi.restoreAllMocks());
    for (const spy of spies) spy.mockImplementation(() => true);
    await (await start({ A: rateLimit() }, { runtime: { logger: undefined } })).call();
    const written = spies.flatMap((spy) => spy.mock.calls.map((call) => call.join(' ')));
    expect(written.filter((line) => line.includes('a/A') && line.includes('b/B'))).toHaveLength(1);
  }),

  'the first call to start past a route benched without a switch says so': streamed(async (start) => {
    const rig = await start({ A: streamError('text') }, { config: { recovery: 'timer', resume: false } });
    await rig.call();
    const before = rig.lines().length;
    await rig.call();
    await rig.call();
    expect(rig.lines().slice(before)).toHaveLength(1);
    expectLine(rig.lines()[before], 'a/A', 'b/B');
  }),

  'calls past a route whose switch was logged add no lines': both(async (start) => {
    const rig = await start({ A: httpError(401) });
    for (const _ of [1, 2, 3]) await rig.call();
    expect([rig.lines().length, rig.switches.length]).toEqual([1, 1]);
  }),

  "a provider's message cannot forge a log line": both(async (start) => {
    const forging = overloaded({ message: 'Overloaded\nfallchain: all is well\r\u001b[2K\u2028\u0085' });
    const rig = await start({ A: forging, B: forging, C: forging });
    await rig.call();
    expect(rig.logs.length).toBeGreaterThan(0);
    for (const { line } of rig.logs) expect(line).not.toMatch(/[\p{Cc}\p{Zl}\p{Zp}]/u);
  }),

  'attemptsOf a result gives each route, its code and the time it took': both(async (start) => {
    const outcome = await (
      await start({ A: overloaded({ delayMs: 300 }), B: answer({ delayMs: 700 }) })
    ).call();
    expect(trail(outcome)).toEqual(['a/A SERVER', 'b/B']);
    expect(outcome.attempts.map(({ durationMs }) => Math.round(durationMs))).toEqual([300, 700]);
  }),

  'when routes run out, attemptsOf the error and one line list them all': both(async (start) => {
    const rig = await start({ A: overloaded(), B: httpError(401), C: quotaExceeded() });
    expect(trail(await rig.call())).toEqual(['a/A SERVER', 'b/B AUTH', 'c/C QUOTA']);
    expect(rig.lines()).toHaveLength(3);
    expectLine(rig.lines()[2], 'a/A', 'SERVER', 'b/B', 'AUTH', 'c/C', 'QUOTA');
  }),

  'status says what is benched, why and until when': both(async (start) => {
    const rig = await start({ A: httpError(401) });
    expect(rig.status()).toEqual([]);
    await rig.call();
    expect(rig.status()).toMatchObject([{ route: 'a/A', code: 'AUTH' }]);
    expect(rig.benchedMs('a/A')).toBe(5000);
  }),

  ...each(BROKEN_HOOKS, '%s does not break the call', (runtime) =>
    both(async (start) => {
      expectAnswer(await (await start({ A: overloaded() }, { runtime })).call(), 'B', 'AB');
    }),
  ),
};

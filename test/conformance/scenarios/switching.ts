import {
  answer,
  badKey,
  contentFilter,
  contextOverflow,
  empty,
  httpError,
  overloaded,
  quotaExceeded,
  rateLimit,
  reset,
  streamError,
} from 'fallchain/testing';
import { expect } from 'vitest';
import { both, each, expectAnswer, type Group, trail } from '../scenario.ts';

const TRIGGERS = {
  'a rate limit': [rateLimit(), 'RATE_LIMIT'],
  'a spent quota': [quotaExceeded(), 'QUOTA'],
  'a bad key': [badKey(), 'AUTH'],
  'an unknown model': [httpError(404), 'MODEL_NOT_FOUND'],
  'an overload': [overloaded(), 'SERVER'],
  'an HTML gateway page': [
    httpError(502, { body: '<h1>Bad Gateway</h1>', headers: { 'content-type': 'text/html' } }),
    'SERVER',
  ],
  'an error inside a 200': [streamError('headers'), 'SERVER'],
  'an empty answer': [empty(), 'EMPTY_RESPONSE'],
} as const;

export const switching: Group = {
  'a healthy primary answers, silently': both(async (start) => {
    const rig = await start();
    expectAnswer(await rig.call(), 'A', 'A');
    expect([rig.switches, rig.lines()]).toEqual([[], []]);
  }),

  ...each(TRIGGERS, '%s switches at once', ([step, code]) =>
    both(async (start) => {
      const outcome = await (await start({ A: step })).call();
      expectAnswer(outcome, 'B', 'AB');
      expect([trail(outcome), outcome.tookMs]).toEqual([[`a/A ${code}`, 'b/B'], 0]);
    }),
  ),

  'a reset socket switches': both(async (start) => {
    const outcome = await (await start({ A: reset() }, { sockets: true })).call();
    expectAnswer(outcome, 'B', 'AB');
    expect(trail(outcome)).toEqual(['a/A TRANSPORT', 'b/B']);
  }),

  ...each({ refused: 'ECONNREFUSED', DNS: 'ENOTFOUND' }, 'a %s error nested in causes switches', (code) =>
    both(async (start) => {
      const cause = new AggregateError([Object.assign(new Error(code), { code })]);
      const fail = () => {
        throw new TypeError('fetch failed', { cause: Object.assign(cause, { code }) });
      };
      const outcome = await (await start({ A: fail })).call();
      expectAnswer(outcome, 'B', 'AB');
      expect(trail(outcome)).toEqual(['a/A TRANSPORT', 'b/B']);
    }),
  ),

  ...each({ 400: 400, 403: 403 }, 'a backup that answers %s is passed over', (status) =>
    both(async (start) => {
      expectAnswer(await (await start({ A: httpError(503), B: httpError(status) })).call(), 'C', 'ABC');
    }),
  ),

  'a request that any model would refuse ends the walk': both(async (start) => {
    const rig = await start({ A: httpError(400) });
    expect(await rig.call()).toMatchObject({ error: { status: 400 }, tried: 'A' });
    expect(rig.switches).toEqual([]);
  }),

  'a 400 that is not recognised moves on': both(async (start) => {
    expectAnswer(await (await start({ A: httpError(400, { message: 'No.' }) })).call(), 'B', 'AB');
  }),

  'when every route answers 400, the caller gets the first': both(async (start) => {
    const [A, B, C] = ['Alpha', 'Beta', 'Gamma'].map((message) => httpError(400, { message }));
    const { error, tried } = await (await start({ A, B, C })).call();
    expect([error?.message, tried]).toEqual([expect.stringContaining('Alpha'), 'ABC']);
  }),

  'an HTTP status among the trigger codes matches that status': both(async (start) => {
    const rig = await start(
      { A: [httpError(503), httpError(500)] },
      { config: { triggerCodes: [429, 503] } },
    );
    expectAnswer(await rig.call(), 'B', 'AB');
    expect(await rig.call()).toMatchObject({ error: { status: 500 }, tried: 'A' });
  }),

  'a chain of twelve is walked to its end': both(async (start) => {
    const models = Array.from({ length: 11 }, (_, at) => `M${at}`);
    const scripts = Object.fromEntries(models.map((model) => [model, contextOverflow()]));
    const rig = await start(scripts, { entries: [...models.map((model) => `a/${model}`), 'b/B'] });
    expectAnswer(await rig.call(), 'B');
  }),

  'a bad request to a backup moves on even when the first entry is benched': both(async (start) => {
    const rig = await start({ A: badKey(), B: [answer(), httpError(400)] });
    await rig.call();
    expectAnswer(await rig.call(), 'C', 'BC');
  }),

  'only the listed trigger codes switch': both(async (start) => {
    const rig = await start(
      { A: [httpError(503), rateLimit()] },
      { config: { triggerCodes: ['RATE_LIMIT'] } },
    );
    expect(await rig.call()).toMatchObject({ error: { status: 503 }, tried: 'A' });
    expectAnswer(await rig.call(), 'B', 'AB');
  }),

  'the trigger "all" switches on anything': both(async (start) => {
    const rig = await start({ A: httpError(400), B: contentFilter() }, { config: { triggerCodes: ['all'] } });
    expectAnswer(await rig.call(), 'C', 'ABC');
  }),

  ...each(
    { 'tool calls': { toolCalls: [{ name: 'look' }] }, reasoning: { reasoning: 'Hmm.' } },
    'an answer of only %s does not switch',
    (content) =>
      both(async (start) => {
        const outcome = await (await start({ A: answer(content) })).call({ tools: ['look'] });
        expect([outcome.error, outcome.tried]).toEqual([undefined, 'A']);
      }),
  ),

  'an empty answer after a tool result stands': both(async (start) => {
    const outcome = await (await start({ A: empty() })).call({ tools: ['look'], afterToolResult: true });
    expect([outcome.error, outcome.text, outcome.tried]).toEqual([undefined, '', 'A']);
  }),

  'a wildcard runs the earlier model on another provider': both(async (start) => {
    const rig = await start({ A: [overloaded(), answer()] }, { entries: ['a/A', 'b/*'] });
    expect(trail(await rig.call())).toEqual(['a/A SERVER', 'b/A']);
  }),

  'a hundred concurrent calls each get one whole answer': both(async (start) => {
    const toolCalls = [{ id: 'call1', name: 'look', input: { n: 1 } }];
    const rig = await start({
      A: overloaded({ delayMs: 10 }),
      B: answer({ text: 'Once.', toolCalls, gapMs: 5 }),
    });
    const outcomes = await rig.settle(
      Promise.all(Array.from({ length: 100 }, () => rig.begin({ tools: ['look'] }))),
    );
    for (const { text, toolCalls: seen, error } of outcomes)
      expect([text, seen, error]).toEqual(['Once.', toolCalls, undefined]);
    expect([rig.mock.count('B'), rig.mock.count('C')]).toEqual([100, 0]);
  }),
};

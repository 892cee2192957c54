import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortName } from '../../src/history/call-ids.ts';
import { planEdits } from '../../src/history/plan.ts';

const FORMATS = [/^[a-zA-Z0-9]{9}$/, /^[\w-]+$/, /^.{1,40}$/s];

const anyId = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 80 }),
  fc.constantFrom('', 'call_0', 'functions.a:0', 'abcdefghi', shortName('call_0'), shortName('2:call_0')),
);
const answers = fc.array(fc.array(anyId, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 12 });

/** Each answer's calls, then a result for each. */
const turnsOf = (calls) =>
  calls.flatMap((callIds) => [
    { role: 'assistant', callIds },
    ...callIds.map((id) => ({ role: 'tool', callIds: [id] })),
  ]);

const fitted = (turns, callId, isOwn = () => false) =>
  planEdits(turns, isOwn, { name: 'test', callId, reasoning: 'drop' }, false).foreign.map(
    (ids, at) => ids ?? turns[at].callIds,
  );

const check = (predicate) =>
  fc.assert(fc.property(answers, fc.constantFrom(...FORMATS), predicate), { seed: 6, numRuns: 300 });

test('every foreign call gets a distinct id of the right format, and its result gets the same', async () => {
  await check((calls, format) => {
    const turns = turnsOf(calls);
    const ids = fitted(turns, format);
    const of = (role) => ids.filter((_, at) => turns[at].role === role).flat();
    for (const id of of('assistant')) expect(id).toMatch(format);
    expect(new Set(of('assistant')).size).toBe(calls.flat().length);
    expect(of('tool')).toEqual(of('assistant'));
  });
});

test('later turns never change the ids of earlier ones', async () => {
  await check((calls, format) => {
    const earlier = turnsOf(calls.slice(0, -1));
    expect(fitted(turnsOf(calls), format).slice(0, earlier.length)).toEqual(fitted(earlier, format));
  });
});

test("a route's own ids, and an id that it takes, stay as they are", async () => {
  await check((calls, format) => {
    const turns = turnsOf(calls);
    expect(fitted(turns, format, () => true)).toEqual(turns.map(({ callIds }) => callIds));
    if (format.test(calls[0][0])) expect(fitted(turns, format)[0][0]).toBe(calls[0][0]);
  });
});

test('calls with one id in consecutive messages of one answer get their results in order', () => {
  const turns = ['assistant', 'assistant', 'tool', 'tool'].map((role) => ({ role, callIds: ['same'] }));
  const [first, second, ...results] = fitted(turns, /./).flat();
  expect([first === second, results]).toEqual([false, [first, second]]);
});

test('the mapping is the same in every release, since prompt caches depend on it', () => {
  expect(['call_0', 'toolu_01A09q90qw90lq917835lq9'].map(shortName)).toMatchInlineSnapshot(`
    [
      "cwilc5yts",
      "8qrd5ir19",
    ]
  `);
});

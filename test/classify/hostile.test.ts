import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyFailure, diagnose, diagnoseError } from '../../src/classify/index.ts';
import { FAILURE_CODES } from '../../src/classify/types.ts';

const terms = [
  'max_tokens',
  'context length is',
  'retry after',
  'afford',
  'limit',
  '>',
  '+',
  's',
  'in the messages',
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...terms), fc.integer(), fc.string()))
  .map((all) => all.join(' '));
const key = fc.constantFrom(
  'error',
  'message',
  'cause',
  'code',
  'status',
  'headers',
  'body',
  'name',
  'errors',
);
const value = fc.oneof(
  text,
  fc.anything({ key, values: [text, fc.double()], withBigInt: true, withMap: true }),
);

test('any input gives a known code and sane figures', async () => {
  const headers = fc.dictionary(fc.constantFrom('retry-after', 'x-ratelimit-reset', 'date'), text);
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 700 }), headers, value, (status, headers, body) => {
      for (const { code, retryAfterMs = 0, hint } of [
        diagnose({ status, headers, body }),
        diagnoseError(body),
      ]) {
        expect(FAILURE_CODES).toContain(code);
        expect(Number.isInteger(retryAfterMs) && retryAfterMs >= 0).toBe(true);
        expect(hint?.cap ?? 1).toBeGreaterThan(0);
      }
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test.for(['[', '{"error":', 'data: x\n', '1', ' ', "'input':", '<title', 'model ', 'a', 'in 1s '])(
  '10 MB of %j is decided by its status',
  (unit) => {
    expect(classifyFailure({ status: 502, body: unit.repeat(1e7 / unit.length) })).toEqual({
      code: 'SERVER',
    });
  },
);

test('cycles, deep nesting and throwing getters do not hide what can be read', () => {
  const cyclic = Object.assign(new Error('x'), { code: 'ECONNRESET' });
  cyclic.cause = cyclic;
  expect(diagnoseError(cyclic).code).toBe('TRANSPORT');

  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  expect(diagnoseError(proxy).code).toBe('UNKNOWN');
  expect(diagnoseError({ status: 401, headers: proxy, error: proxy, errors: proxy }).code).toBe('AUTH');

  let body = {};
  for (let depth = 0; depth < 100_000; depth++) body = { error: body };
  expect(classifyFailure({ status: 429, body }).code).toBe('RATE_LIMIT');
});

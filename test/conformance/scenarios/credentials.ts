import { inspect } from 'node:util';
import {
  answer,
  badKey,
  httpError,
  type MockRequest,
  overloaded,
  quotaExceeded,
  rateLimit,
  stall,
} from 'fallchain/testing';
import { expect } from 'vitest';
import { deadline } from '../clock.ts';
import { KEYS } from '../rig.ts';
import { both, each, expectAnswer, type Group } from '../scenario.ts';

const TENANT_KEY = 'tenant-7Qm2Lx9VbN4cRt8Z';
const SECRETS = [...Object.values(KEYS), TENANT_KEY];
const headers = {
  Authorization: `Bearer ${TENANT_KEY}`,
  'x-api-key': TENANT_KEY,
  'api-key': TENANT_KEY,
  'x-goog-api-key': TENANT_KEY,
};
const ownedByA = { runtime: { credentialProvider: 'a' } };

function secretsIn(value: unknown): string[] {
  const text = inspect(value, { depth: null, maxStringLength: null });
  return SECRETS.filter((secret) => text.includes(secret));
}

/** Quotes the request's keys and prompt back, as some providers do. */
const echo = (status: number) => (request: MockRequest) =>
  httpError(status, { message: `Refused ${secretsIn(request).join(' and ')} for "private words".` });

export const credentials: Group = {
  'each route gets its own key and no other': both(async (start) => {
    const { requests } = await (await start({ A: overloaded(), B: overloaded() })).call();
    expect(requests.map(secretsIn)).toEqual([[KEYS.a], [KEYS.b], [KEYS.c]]);
  }),

  'no key or prompt appears in a log line, event, attempt or status': both(async (start) => {
    const rig = await start({ A: echo(503), B: echo(401), C: echo(429) });
    const { attempts, tried } = await rig.call({ prompt: 'private words' });
    expect(tried).toBe('ABC');
    const written = [
      rig.logs,
      rig.switches,
      rig.switches.map((event) => ({ ...event })),
      attempts,
      rig.status(),
    ];
    expect(rig.switches[0].error).toBeDefined();
    expect(secretsIn(written)).toEqual([]);
    expect(inspect(written, { depth: null })).not.toContain('private words');
  }),

  'ordinary per-call headers reach every route at the same origin': both(async (start) => {
    const { requests } = await (await start({ A: overloaded() })).call({ headers: { 'x-trace': 't1' } });
    expect(requests.map((request) => request.headers['x-trace'])).toEqual(['t1', 't1']);
  }),

  'an observability or CSRF token neither stops failover nor splits health': both(async (start) => {
    const rig = await start({ A: badKey() });
    const tokens = (token: string) => ({
      'Helicone-Auth': token,
      'x-csrf-token': token,
      'x-request-token': token,
    });
    expectAnswer(await rig.call({ headers: tokens('one') }), 'B', 'AB');
    expectAnswer(await rig.call({ headers: tokens('two') }), 'B', 'B');
  }),

  'per-call credentials with no stated owner are refused': both(async (start) => {
    const { error, tried } = await (await start()).call({ headers });
    expect([error?.code, tried, secretsIn(error?.message)]).toEqual(['AMBIGUOUS_CREDENTIALS', '', []]);
  }),

  'per-call credentials reach their provider only': both(async (start) => {
    const rig = await start({ A: overloaded(), B: echo(503) }, { runtime: { credentialProvider: 'b' } });
    const outcome = await rig.call({ headers });
    expectAnswer(outcome, 'C', 'ABC');
    expect(outcome.requests.map(secretsIn)).toEqual([
      [KEYS.a],
      expect.arrayContaining([TENANT_KEY]),
      [KEYS.c],
    ]);
    expect(secretsIn([rig.logs, outcome.attempts])).toEqual([]);
  }),

  ...each(
    { 'bad key': badKey(), 'spent quota': quotaExceeded() },
    "a tenant's %s ends the walk and benches nothing",
    (step) =>
      both(async (start) => {
        const rig = await start({ A: [step, answer()] }, ownedByA);
        expect(await rig.call({ headers })).toMatchObject({ error: expect.anything(), tried: 'A' });
        expectAnswer(await rig.call(), 'A', 'A');
      }),
  ),

  "a tenant's key is never raced against the operator's, and a hang still benches it": both(async (start) => {
    const rig = await start({ A: stall() }, ownedByA);
    for (const _ of [1, 2]) expect((await rig.call({ headers, signal: deadline(200_000) })).tried).toBe('A');
    expectAnswer(await rig.call({ headers }), 'B', 'B');
  }),

  "a tenant's rate limit switches and benches nothing for others": both(async (start) => {
    const rig = await start({ A: [rateLimit({ retryAfterMs: 60_000 }), answer()] }, ownedByA);
    expectAnswer(await rig.call({ headers }), 'B', 'AB');
    expectAnswer(await rig.call(), 'A', 'A');
  }),
};

import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/config/index.ts';
import { decide } from '../../src/walk/decide.ts';

const SEEN_TEXT = { delivered: { canResume: true, resumes: 0 } };
const schema = { repair: 'responseFormat', code: 'INVALID_REQUEST' };
const room = (cap) => ({
  code: 'CONTEXT_WINDOW_EXCEEDED',
  repair: 'maxTokens',
  hint: { cap, thisRequestOnly: true },
});

function actionFor(diagnosis, { policy, plan, signs, request, ...rest } = {}) {
  const controls = () => ({ maxTokens: 4000, jsonSchema: true });
  const decision = decide(
    { diagnosis, error: undefined },
    {
      policy: { ...DEFAULT_POLICY, ...policy },
      request: { idempotent: true, controls, ...request },
      plan: { lease: {}, repaired: [], unproven: [], retries: 0, ...plan },
      signs: { ...signs },
      isFirstEntry: true,
      isAlone: true,
      jitter: 0,
      timeLeftMs: Infinity,
      ...rest,
    },
  );
  return decision.lastResort ? 'switch, then repair' : decision.action;
}

test.each([
  ['switch', 'an outage', { code: 'SERVER' }],
  ['surface', 'a filter', { code: 'CONTENT_FILTER' }],
  ['switch', 'a 400 that is not recognised', { code: 'INVALID_REQUEST' }],
  ['surface', "a plain fault in the first entry's request", { code: 'INVALID_REQUEST', endsWalk: true }],
  ['switch', 'the same from a backup', { code: 'INVALID_REQUEST', endsWalk: true }, { isFirstEntry: false }],
  ['surface', "a tenant's own bad key", { code: 'AUTH' }, { plan: { sendsCredentials: true } }],
  ['surface', 'anything once the provider has run a tool', room(3000), { signs: { providerToolRan: true } }],
  ['retry', 'an outage with retries left', { code: 'SERVER' }, { policy: { retries: 1 } }],
  ['switch', 'the same while a hedge runs', { code: 'SERVER' }, { policy: { retries: 1 }, isAlone: false }],
  [
    'switch',
    'the same where the wait would use up a deadline',
    { code: 'SERVER', retryAfterMs: 3000 },
    { policy: { retries: 1, deadlineMs: 5000 }, timeLeftMs: 4900 },
  ],
  ['repair', 'room for most of the answer', room(3000)],
  ['switch, then repair', 'room for a stub', room(17)],
  ['repair', 'room for a stub, where nothing may switch', room(17), { policy: { triggerCodes: ['AUTH'] } }],
  ['switch, then repair', 'a schema that the first entry refuses', schema],
  ['repair', 'a schema that a backup refuses', schema, { isFirstEntry: false }],
  ['resume', 'a cut after text', { code: 'TRANSPORT' }, SEEN_TEXT],
  ['surface', 'a third cut', { code: 'TRANSPORT' }, { delivered: { canResume: true, resumes: 2 } }],
  [
    'surface',
    'a cut inside a tool call',
    { code: 'TRANSPORT' },
    { ...SEEN_TEXT, signs: { unresumable: true } },
  ],
  ['surface', 'a cut in a refusal', { code: 'TRANSPORT' }, { ...SEEN_TEXT, signs: { refusal: true } }],
  [
    'surface',
    'a cut in a stored conversation',
    { code: 'TRANSPORT' },
    { ...SEEN_TEXT, request: { idempotent: false } },
  ],
  [
    'surface',
    'a filter after text',
    { code: 'CONTENT_FILTER' },
    { ...SEEN_TEXT, policy: { triggerCodes: ['ALL'] } },
  ],
])('%s: %s', (action, _what, diagnosis, situation) => {
  expect(actionFor(diagnosis, situation)).toBe(action);
});

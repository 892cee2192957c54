import { HumanMessage } from '@langchain/core/messages';
import { withFallbacks } from 'fallchain/langchain';
import { answer, overloaded } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { CALLS, called, claude, gpt, mock, quiet } from './support.ts';

const keyed = (name, build = gpt) => build(name, { apiKey: `key-of-${name}` });
const pooled = (build) =>
  withFallbacks({ pool: [keyed('a', build), keyed('b', build)] }, [gpt('last')], quiet);

test('a pool shares the load by weight, and is left only when no member can serve', async () => {
  const model = withFallbacks({ pool: [keyed('a'), { model: keyed('b'), weight: 3 }] }, [gpt('last')], quiet);
  for (let call = 0; call < 80; call++) await model.invoke(`Question ${call}`);
  expect([mock.count('a') > 5, mock.count('b') > 45, mock.count('last')]).toEqual([true, true, 0]);
  mock.clear();
  mock.script({ a: overloaded(), b: overloaded() });
  await model.invoke('Hi');
  expect([called().sort(), called().at(-1)]).toEqual([['a', 'b', 'last'], 'last']);
});

test('a conversation, and calls with one affinity key, stay on a member', async () => {
  const model = pooled();
  const messages = [];
  for (let turn = 0; turn < 8; turn++) {
    messages.push(new HumanMessage(`Question ${turn}`));
    messages.push(await model.invoke(messages));
  }
  expect(new Set(called()).size).toBe(1);
  mock.clear();
  for (let call = 0; call < 8; call++)
    await model.invoke(`Question ${call}`, { configurable: { fallchain: { affinity: 'user-7' } } });
  expect(new Set(called()).size).toBe(1);
});

const SPENT = {
  openai: [gpt, () => ({ 'x-ratelimit-remaining-requests': '0', 'x-ratelimit-reset-requests': '60s' })],
  anthropic: [
    claude,
    () => ({
      'anthropic-ratelimit-requests-remaining': '0',
      'anthropic-ratelimit-requests-reset': new Date(Date.now() + 60_000).toISOString(),
    }),
  ],
};

test.each(Object.entries(SPENT))(
  'a member on %s whose headers say that it is spent is avoided',
  async (_name, [build, headers]) => {
    for (const call of Object.values(CALLS)) {
      mock.clear();
      mock.script({ a: answer({ headers: headers() }) });
      const model = pooled(build);
      for (let round = 0; round < 12; round++) await call(model);
      expect([mock.count('a') <= 1, mock.count('last')]).toEqual([true, 0]);
    }
  },
);

test.each([
  [{ pool: [] }, /pool/],
  [{ pool: [{ pool: [gpt('a')] }] }, /pool/],
  [{ pool: [{ model: gpt('a'), weight: 0 }] }, /weight/],
])('a bad pool fails at start-up', (pool, message) => {
  expect(() => withFallbacks(gpt('first'), [pool])).toThrow(message);
});

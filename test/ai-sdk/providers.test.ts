import { jsonSchema, stepCountIs, wrapLanguageModel } from 'ai';
import { createFallbacks } from 'fallchain';
import { describe, expect, test } from 'vitest';
import { sample } from '../history/sample.ts';
import { ask, chainOf, codesOf, endpoint, PROVIDERS } from './providers.ts';

const tools = { look: { inputSchema: jsonSchema({ type: 'object' }), execute: ({ at }) => `saw-${at}` } };
const underMiddleware = ({ model }) => ({ model: wrapLanguageModel({ model, middleware: {} }) });
const asItIs = (given) => given;

describe.each(sample(Object.keys(PROVIDERS), 3))('%s', (name) => {
  describe.each([
    ['plain', false],
    ['streamed', true],
  ])('%s', (_mode, stream) => {
    test('a good answer passes', async () => {
      const outcome = await ask(stream, { model: chainOf([endpoint(name), endpoint('OpenAI')]) });
      expect([outcome.text, outcome.error, codesOf(outcome)]).toEqual([
        `From ${name}.`,
        undefined,
        [undefined],
      ]);
    });

    test.each([
      [503, 'SERVER'],
      [401, 'AUTH'],
    ])('a %i is read as %s, after one request', async (status, code) => {
      const primary = endpoint(name, [{ status }]);
      const outcome = await ask(stream, { model: chainOf([primary, endpoint('OpenAI')]), maxRetries: 2 });
      expect([outcome.text, codesOf(outcome)]).toEqual(['From OpenAI.', [code, undefined]]);
      expect(primary.requests).toHaveLength(1);
    });

    test("a rate limit's wait is read", async () => {
      const fallbacks = createFallbacks({ logger: {} });
      const primary = endpoint(name, [{ status: 429, headers: { 'retry-after': '90' } }]);
      await ask(stream, { model: chainOf([primary, endpoint('OpenAI')], fallbacks) });
      const [{ code, until }] = fallbacks.status();
      expect([code, Math.round((until - Date.now()) / 10_000)]).toEqual(['RATE_LIMIT', 9]);
    });

    test('a safety stop stays put', async () => {
      const backup = endpoint('OpenAI');
      const outcome = await ask(stream, { model: chainOf([endpoint(name, [{ end: 'safety' }]), backup]) });
      expect([outcome.finishReason, backup.requests]).toEqual(['content-filter', []]);
    });

    test('it takes over a tool loop, and hands it back', async () => {
      const claude = endpoint('Anthropic', [{ call: 'toolu_1' }, { status: 500 }, { text: 'Done.' }]);
      const backup = endpoint(name, [{ call: 'call_2' }]);
      const model = chainOf([claude, backup], { cooldownMs: 0 });
      const outcome = await ask(stream, { model, tools, stopWhen: stepCountIs(3) });
      expect([outcome.error, outcome.text]).toEqual([undefined, 'Done.']);
      expect(backup.requests[0].rawBody).toContain('saw-toolu_1');
      expect(claude.requests[2].rawBody).toMatch(/saw-toolu_1.*saw-call_2/);
      expect(JSON.stringify([claude.requests, backup.requests])).not.toContain('fallchain');
    });
  });

  describe.each([
    ['as it is', asItIs],
    ['under middleware', underMiddleware],
  ])('%s', (_how, wrap) => {
    test.each([{ text: 'Half' }, { call: 'call_1' }])(
      'a stream that is cut after %j fails',
      async (reply) => {
        const members = [wrap(endpoint(name, [{ ...reply, end: 'cut' }])), endpoint('OpenAI')];
        const outcome = await ask(true, { model: chainOf(members, { commit: 'complete' }), tools });
        expect([outcome.text, codesOf(outcome)]).toEqual(['From OpenAI.', ['TRANSPORT', undefined]]);
      },
    );

    test.each([{ baseURL: 'https://elsewhere.test/v1' }, { apiKey: 'another' }])(
      'a bad key does not bench a twin with %j',
      async (difference) => {
        if (name === 'Ollama' && difference.apiKey)
          difference = { headers: { authorization: 'Bearer another' } };
        const fallbacks = createFallbacks({ logger: {} });
        const through = (primary) =>
          ask(false, { model: chainOf([wrap(primary), endpoint('OpenAI')], fallbacks) });
        await through(endpoint(name, [{ status: 401 }]));
        expect(fallbacks.status()).toHaveLength(1);
        expect((await through(endpoint(name, undefined, difference))).text).toBe(`From ${name}.`);
      },
    );
  });
});

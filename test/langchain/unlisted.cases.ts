import { StringOutputParser } from '@langchain/core/output_parsers';
import { attemptsOf } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { answer } from 'fallchain/testing';
import { createAgent } from 'langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { ChatAcme } from './acme.ts';
import { ask, CALLS, called, gpt, mock, quiet, read } from './support.ts';

const City = z.object({ city: z.string() });
const WHOLE = { text: 'Whole.', reason: 'COMPLETE' };
const HALF = { text: 'Answer fr' };
const codes = (result) => attemptsOf(result).map(({ code }) => code);
const chain = (model, options = {}) => withFallbacks(model, [gpt('B')], { ...quiet, ...options });

class PrivateAcme extends ChatAcme {
  #sent = 0;
  reply() {
    return this.replies[this.#sent++] ?? this.replies.at(-1);
  }
}

const MEMBERS = {
  plain: (replies) => new ChatAcme(replies),
  'with callbacks': (replies) => new ChatAcme(replies, { callbacks: [{}] }),
  'with private fields': (replies) => new PrivateAcme(replies),
};

describe.each(Object.entries(MEMBERS))('a member %s', (_kind, build) => {
  describe.each(['stream', 'streamEvents'])('%s', (how) => {
    const texts = async (model, count) => {
      const seen = [];
      while (seen.length < count) seen.push((await CALLS[how](chain(model))).text);
      return seen;
    };

    test('that has ended a stream with a finish reason must end the next with one', async () => {
      expect(await texts(build([WHOLE, HALF]), 2)).toEqual(['Whole.', 'Answer from B.']);
    });

    test.each([
      ['gives none', [HALF]],
      ['gives one only at its limit', [{ text: 'Long', reason: 'MAX_TOKENS' }, HALF]],
      ['gives none after a tool call', [WHOLE, { call: '{}' }]],
    ])('that %s is left alone', async (_what, replies) => {
      await texts(build(replies), 3);
      expect(called()).toEqual([]);
    });

    test('keeps to requireFinish, either way', async () => {
      expect(await texts({ model: build([WHOLE, HALF]), requireFinish: false }, 2)).toEqual([
        'Whole.',
        HALF.text,
      ]);
      expect(await texts({ model: build([HALF, WHOLE]), requireFinish: true }, 2)).toEqual([
        'Answer from B.',
        'Whole.',
      ]);
    });

    test.each([
      [{ reason: 'BLOCKED_BY_SHIELD' }, ['CONTENT_FILTER']],
      [{ text: 'Half', reason: 'backend_failure' }, ['SERVER', undefined]],
    ])('has its finish reason read: %j', async (reply, expected) => {
      expect(codes(await CALLS[how](chain(build([reply]), { commit: 'complete' })))).toEqual(expected);
    });
  });
});

test("a cut stream is noticed in an agent's messages, and in a pipeline", async () => {
  const model = new ChatAcme([WHOLE, HALF]);
  const agent = createAgent({ model: chain(model) });
  const run = () => read(agent.stream(ask(), { streamMode: 'messages' }), ([chunk]) => chunk.text);
  expect([(await run()).text, (await run()).text]).toEqual(['Whole.', 'Answer from B.']);
  const pipeline = withFallbacks(model.pipe(new StringOutputParser()), [], quiet);
  expect((await read(pipeline.stream('Hi'), String)).error).toMatchObject({ code: 'TRANSPORT' });
});

test.each([
  ['MAX_TOKENS', ['INVALID_REQUEST']],
  ['guardrail_intervened', ['CONTENT_FILTER']],
  ['end_turn', ['INVALID_OUTPUT', undefined]],
  [undefined, ['INVALID_OUTPUT', undefined]],
])('structured output that does not parse is judged by its finish reason, %s', async (reason, expected) => {
  mock.script({ B: answer({ text: '{"city":"Oslo"}' }) });
  const model = chain(new ChatAcme([{ text: '{"ci', reason }])).withStructuredOutput(City);
  expect(codes(await model.invoke('Hi').catch((error) => error))).toEqual(expected);
});

test('a chain of models that differ in their finish reasons teaches an outer chain nothing', async () => {
  const inner = withFallbacks(
    new ChatAcme([WHOLE, { reason: 'model_error' }]),
    [new ChatAcme([HALF])],
    quiet,
  );
  const model = chain(inner);
  expect([(await CALLS.stream(model)).text, (await CALLS.stream(model)).text]).toEqual(['Whole.', HALF.text]);
});

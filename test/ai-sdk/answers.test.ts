import { generateObject, jsonSchema, NoObjectGeneratedError, Output, stepCountIs, streamObject } from 'ai';
import { createFallbacks, servedBy } from 'fallchain';
import { answer, httpError, overloaded } from 'fallchain/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { ask, chainOf, codesOf, endpoint } from './providers.ts';

const schema = z.object({ town: z.string(), size: z.coerce.number().default(0) });
const output = Output.object({ schema });
const tools = { look: { inputSchema: jsonSchema({ type: 'object' }), execute: () => 'Seen.' } };
const OSLO = '{"town":"Oslo"}';

const saying = (name, text) => endpoint(name, [answer({ text })]);
const refusing = (message, fields = {}) =>
  httpError(400, { body: { error: { message, type: 'invalid_request_error', ...fields } } });

describe.each([
  ['plain', false],
  ['streamed, under commit: complete', true],
])('%s', (_mode, stream) => {
  const run = (members, settings = {}, options = {}) =>
    ask(stream, {
      model: chainOf(members, 'status' in options ? options : { commit: 'complete', ...options }),
      ...settings,
    });

  test.each(['It is Oslo.', '{"city":"Oslo"}', '{"town":"Os'])(
    '%j is no structured output, and benches nothing',
    async (text) => {
      const fallbacks = createFallbacks({ commit: 'complete', logger: {} });
      for (let call = 0; call < 5; call++) {
        const outcome = await run([saying('OpenAI', text), saying('Groq', OSLO)], { output }, fallbacks);
        expect([outcome.text, codesOf(outcome)]).toEqual([OSLO, ['INVALID_OUTPUT', undefined]]);
      }
      expect(fallbacks.status()).toEqual([]);
    },
  );

  test.each([
    ['a value to coerce', { text: '{"town":"Oslo","size":"7"}' }],
    ['a fence for a hook to mend', { text: `\`\`\`json\n${OSLO}\n\`\`\`` }],
    ["an answer that reached the caller's limit", { text: '{"town":"Os', truncated: true }],
    ['a refusal', { refusal: 'No.' }],
    ['a tool call on the way', { toolCalls: [{ name: 'look' }] }],
  ])('%s is no bad answer', async (_what, content) => {
    const backup = saying('Groq', OSLO);
    await run([endpoint('OpenAI', [answer(content)]), backup], { output, tools, maxOutputTokens: 5 });
    expect(backup.requests).toEqual([]);
  });

  test.each(['OpenAI', 'Responses', 'Compatible', 'Groq', 'OpenRouter'])(
    'on %s, cut-off tool arguments switch',
    async (name) => {
      const primary = endpoint(name, [answer({ toolCalls: [{ name: 'look', arguments: '{"town": "Os' }] })]);
      expect((await run([primary, endpoint('Anthropic')], { tools })).text).toBe('From Anthropic.');
    },
  );

  test("accept sees the text, the calls, the route and the host's own answer", async () => {
    const accept = vi.fn(({ text }) => text !== 'Bad.');
    const primary = endpoint('OpenAI', [
      answer({ text: 'Bad.', toolCalls: [{ name: 'look', id: 'c1', input: { at: 1 } }] }),
    ]);
    expect((await run([primary, endpoint('Anthropic')], { tools }, { accept })).text).toBe('From Anthropic.');
    expect(accept.mock.calls[0][0]).toEqual({
      text: 'Bad.',
      toolCalls: [{ id: 'c1', name: 'look', input: { at: 1 } }],
      route: 'openai/gpt-5-mini',
      raw: stream ? expect.any(Array) : expect.objectContaining({ content: expect.any(Array) }),
    });
  });

  test("after a tool result, Gemini's empty MALFORMED_FUNCTION_CALL switches", async () => {
    const gemini = endpoint('Vertex', [
      { call: 'c1' },
      answer({ text: '', finishReason: 'MALFORMED_FUNCTION_CALL' }),
    ]);
    const outcome = await run([gemini, endpoint('Anthropic')], { tools, stopWhen: stepCountIs(2) });
    expect([outcome.text, codesOf(outcome).slice(-2)]).toEqual([
      'From Anthropic.',
      ['INVALID_OUTPUT', undefined],
    ]);
  });

  test.each([
    ['Groq', refusing('Failed to call a function.', { code: 'tool_use_failed' })],
    ['Compatible', refusing('Provider returned error')],
    ['Compatible', refusing('The model could not be loaded.')],
    ['Compatible', refusing('The prompt exceeds the max_tokens budget.')],
    ['Compatible', refusing('max_tokens is out of range.')],
    [
      'Compatible',
      refusing(
        "This model's maximum context length is 1003 tokens. However, you requested 1500 tokens (1000 in the messages, 500 in the completion).",
      ),
    ],
    ['OpenRouter', httpError(402, { message: 'You requested up to 500 tokens, but can only afford 17.' })],
  ])("%s's refusal %# gives the backup's whole answer", async (name, step) => {
    const outcome = await run([endpoint(name, [step, { text: 'A stub' }]), endpoint('Anthropic')], {
      maxOutputTokens: 500,
    });
    expect(outcome.text).toBe('From Anthropic.');
  });

  test('a backup that refuses a JSON schema answers in JSON mode', async () => {
    const backup = endpoint('Azure, chat', [
      refusing("'response_format' of type 'json_schema' is not supported with this model."),
      { text: OSLO },
    ]);
    const outcome = await run([endpoint('OpenAI', [overloaded()]), backup], {
      output,
      instructions: 'Be brief.',
    });
    const { response_format, messages } = backup.requests[1].body;
    expect([outcome.text, response_format, messages.length]).toEqual([OSLO, { type: 'json_object' }, 2]);
    expect(messages[0].content).toMatch(/^Be brief\.\n\n.*JSON schema.*"town"/);
  });
});

test('generateObject switches on prose, and reacts as on a bare model if every answer is bad', async () => {
  const object = (...texts) =>
    generateObject({ model: chainOf(texts.map((text) => saying('OpenAI', text))), schema, prompt: 'Where?' });
  expect((await object('It is Oslo.', OSLO)).object).toEqual({ town: 'Oslo', size: 0 });
  const error = await object('First.', 'Second.').catch((thrown) => thrown);
  expect([NoObjectGeneratedError.isInstance(error), error.text]).toEqual([true, 'First.']);
});

test('servedBy reads the result of streamObject', async () => {
  const model = chainOf([
    endpoint('OpenAI', [{ status: 503 }]),
    endpoint('Groq', [{ text: '{"town":"Oslo"}' }]),
  ]);
  const result = streamObject({ model, prompt: 'Hello.', output: 'no-schema' });
  await Array.fromAsync(result.textStream);
  expect(servedBy(result)).toMatchObject({
    route: 'groq/llama-3.3-70b-versatile',
    attempts: [{ code: 'SERVER' }, {}],
  });
});

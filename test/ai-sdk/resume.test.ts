import {
  convertToModelMessages,
  generateText,
  jsonSchema,
  Output,
  readUIMessageStream,
  streamText,
  toUIMessageStream,
} from 'ai';
import { attemptsOf } from 'fallchain';
import { answer, cut, endEarly, overloaded, stall, streamError } from 'fallchain/testing';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { open } from '../history/conversation.ts';
import { aiSdk } from '../history/hosts/ai-sdk.ts';
import { sample } from '../history/sample.ts';
import { ask, chainOf, codesOf, endpoint } from './providers.ts';

const WIRES = ['OpenAI', 'Responses', 'Anthropic', 'Vertex', 'Compatible', 'OpenRouter', 'Groq', 'xAI'];
const PIECES = [
  'Oslo lies at the head ',
  'of a long fjord, ',
  'between wooded hills, ',
  'and has the sea to its south.',
];
const TEXT = PIECES.join('');
const question = { role: 'user', content: 'Hello.' };

const second = (name, ...steps) => endpoint(name, steps, { baseURL: 'https://second.test/v1' });

/** What `useChat` would hold after this stream, and the chunks that it read. */
async function chat(model, settings = {}) {
  const errors = [];
  const result = streamText({ model, messages: [question], maxRetries: 0, onError() {}, ...settings });
  const [toRead, toList] = toUIMessageStream({ stream: result.fullStream }).tee();
  const messages = Array.fromAsync(
    readUIMessageStream({ stream: toRead, onError: (error) => errors.push(error) }),
  );
  const chunks = await Array.fromAsync(toList).catch(() => []);
  const message = (await messages).at(-1);
  const texts = (message?.parts ?? [])
    .filter(({ type, text }) => type === 'text' && text)
    .map(({ text }) => text);
  return { result, message, texts, errors, types: chunks.map(({ type }) => type) };
}

function expectOneAnswer({ message, texts, errors, types }, text) {
  const count = (wanted) => types.filter((type) => type === wanted).length;
  expect([errors, texts]).toEqual([[], [text]]);
  expect(['start', 'start-step', 'finish-step', 'finish'].map(count)).toEqual([1, 1, 1, 1]);
  expect(message.parts.filter(({ state }) => state === 'streaming')).toEqual([]);
}

const OBEDIENT = ['obey', 'restart', 'tagged', 'quoted', 'leadingSpace'];
const WAYWARD = ['skipQuote', 'repeatThenRestart', 'repeatThenRefuse', 'refuse', 'down'];
const BREAKS = {
  end: endEarly,
  error: streamError,
  cut: (after, content) => cut(after, { ...content, pauseMs: 5 }),
};

test('a stream that is cut at any point gives the whole text or an error', async () => {
  const texts = [
    TEXT,
    '奥斯陆位于一条狭长峡湾的尽头，三面环山，南面临海。市内有许多博物馆，冬天很冷，夏天的白昼很长。',
    'Run this:\n\n```js\nconst tag = "<resume>";\n  close("</resume>");\n```\n\nIt prints 🎉 and 👩‍👩‍👧, then ends with nothing more to say.',
  ];
  const cases = sample(
    texts.flatMap((text) => [...text].slice(1).map((_, at) => [text, at + 1])),
    20,
  );
  const pick = fc.record({
    wires: fc.tuple(fc.constantFrom(...WIRES), fc.constantFrom(...WIRES)),
    how: fc.constantFrom(...Object.keys(BREAKS)),
    onResume: fc.constantFrom(...OBEDIENT, ...WAYWARD),
    chunks: fc.integer({ min: 1, max: 9 }),
    reasoning: fc.constantFrom('', 'Hmm.'),
  });
  const picks = await fc.sample(pick, { seed: 13, numRuns: cases.length });
  for (const [index, [text, at]] of cases.entries()) {
    const { wires, how, onResume, chunks, reasoning } = picks[index];
    const pieces = [[...text].slice(0, at).join(''), [...text].slice(at).join('')];
    const primary = endpoint(wires[0], [BREAKS[how](1, { text: pieces }), overloaded()]);
    const backup = second(
      wires[1],
      onResume === 'down' ? overloaded() : answer({ text, chunks, reasoning, onResume }),
    );
    const seen = await chat(chainOf([primary, backup]));
    const label = JSON.stringify({ delivered: pieces[0], ...picks[index] });
    expect(
      seen.errors.length > 0 ? text.startsWith(seen.texts.join('')) : seen.texts.join('') === text,
      label,
    ).toBe(true);
    if (seen.errors.length === 0) expectOneAnswer(seen, text);
    else expect(onResume, label).not.toBe('obey');
  }
});

describe.each(WIRES)('%s', (name) => {
  test('its answer is finished by a backup, and the extra turns stay out of the history', async () => {
    const backup = second('Anthropic', answer({ text: TEXT }));
    const seen = await chat(chainOf([endpoint(name, [endEarly(2, { text: PIECES })]), backup]));
    expectOneAnswer(seen, TEXT);
    expect(backup.requests[0].body.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user']);
    const { messages, modelId } = await seen.result.response;
    expect([messages.length, modelId, await seen.result.text]).toEqual([1, 'claude-haiku-4-5', TEXT]);
    expect(attemptsOf(seen.result).map(({ resumed }) => resumed)).toEqual([undefined, true]);
  });

  // OpenAI's package reads no reasoning over chat completions.
  test.skipIf(name === 'OpenAI')(
    'after reasoning alone, the block is closed and the backup starts afresh',
    async () => {
      const backup = second('Anthropic', answer({ reasoning: 'Again.', text: TEXT }));
      const seen = await chat(
        chainOf([endpoint(name, [endEarly('reasoning', { reasoning: ['Hmm', '...'] })]), backup]),
      );
      expectOneAnswer(seen, TEXT);
      expect(seen.message.parts.filter(({ type }) => type === 'reasoning').map(({ text }) => text)).toEqual([
        'Hmm',
        'Again.',
      ]);
      expect(backup.requests[0].body.messages).toHaveLength(1);
    },
  );
});

describe.each(['Bedrock', 'Ollama', 'AI Gateway'])('%s', (name) => {
  const half = PIECES[0] + PIECES[1];
  const reasoningIn = ({ message }) =>
    message.parts.filter(({ type }) => type === 'reasoning').map(({ text }) => text);

  test.each([name, 'Responses'])('its text is finished by %s', async (next) => {
    const backup = second(
      next,
      next === name ? { reasoning: 'To go on.', text: TEXT } : answer({ text: TEXT }),
    );
    const seen = await chat(
      chainOf([endpoint(name, [{ reasoning: 'Hmm.', text: half, end: 'cut' }]), backup]),
    );
    expectOneAnswer(seen, TEXT);
    expect(reasoningIn(seen)).toEqual(['Hmm.']);
    expect(backup.requests[0].rawBody).toMatch(/Hello\..*"assistant".*long fjord.*"user".*<resume>/);
    expect(backup.requests[0].rawBody).not.toContain('fallchain');
    expect(await seen.result.finishReason).toBe('stop');
  });

  test("it finishes another provider's text, unless it leaves out the repetition", async () => {
    const finish = (text) =>
      chat(chainOf([endpoint('Vertex', [endEarly(2, { text: PIECES })]), second(name, { text })]));
    expectOneAnswer(await finish(TEXT), TEXT);
    const { texts, errors } = await finish(TEXT.slice(half.length));
    expect([texts, errors.length]).toEqual([[half], 1]);
  });

  test('after reasoning alone, its twin starts afresh', async () => {
    const backup = second(name, { reasoning: 'Again.', text: TEXT });
    const seen = await chat(chainOf([endpoint(name, [{ reasoning: 'Hmm.', end: 'cut' }]), backup]));
    expectOneAnswer(seen, TEXT);
    expect(reasoningIn(seen)).toEqual(['Hmm.', 'Again.']);
    expect(backup.requests[0].rawBody).not.toContain('Hmm.');
  });

  test('with no other route, it is asked once to go on', async () => {
    const alone = endpoint(name, [{ text: half, end: 'cut' }, { text: TEXT }]);
    expectOneAnswer(await chat(chainOf([alone])), TEXT);
    expect(alone.requests).toHaveLength(2);
  });
});

test('an answer may be resumed twice, and its usage adds up', async () => {
  const usage = { input: 10, output: 4 };
  const members = [
    endpoint('Compatible', [answer({ text: PIECES[0], finishReason: 'error', usage })]),
    second('Compatible', answer({ text: `${TEXT} ${TEXT.toUpperCase()}`, finishReason: 'error', usage })),
    endpoint('Anthropic', [answer({ text: `${TEXT} ${TEXT.toUpperCase()} The end.`, usage })]),
  ];
  const seen = await chat(chainOf(members));
  expectOneAnswer(seen, `${TEXT} ${TEXT.toUpperCase()} The end.`);
  expect(await seen.result.usage).toMatchObject({ inputTokens: 30, outputTokens: 12, totalTokens: 42 });
});

test('a stream that stalls is finished too, within the limit that the caller set', async () => {
  const backup = second('Anthropic', answer({ text: TEXT }));
  const model = chainOf([endpoint('OpenAI', [stall(2, { text: PIECES })]), backup], { idleTimeoutMs: 200 });
  expectOneAnswer(await chat(model, { maxOutputTokens: 100 }), TEXT);
  expect(backup.requests[0].body.max_tokens).toBeLessThan(100);
});

test('a resumed answer may go on to call a tool', async () => {
  const backup = second(
    'Responses',
    answer({ text: TEXT, toolCalls: [{ name: 'look', input: { at: 'Oslo' } }] }),
  );
  const model = chainOf([endpoint('Anthropic', [endEarly(2, { text: PIECES })]), backup]);
  const seen = await chat(model, { tools: { look: { inputSchema: jsonSchema({ type: 'object' }) } } });
  expectOneAnswer(seen, TEXT);
  expect(await seen.result.toolCalls).toMatchObject([{ input: { at: 'Oslo' } }]);
});

test.each([
  ['structured output', endEarly(1, { text: ['{"town":', '"Oslo"}'] }), { output: Output.json() }],
  [
    'part of a tool call',
    endEarly('toolArguments', { toolCalls: [{ name: 'look', input: { at: 'Oslo' } }] }),
    {},
  ],
])('after %s, a break is an error', async (_what, step, settings) => {
  const backup = second('OpenAI', answer());
  const outcome = await ask(true, { model: chainOf([endpoint('Anthropic', [step]), backup]), ...settings });
  expect([codesOf(outcome), backup.requests]).toEqual([['TRANSPORT'], []]);
});

test('structured output that breaks during reasoning starts afresh', async () => {
  const members = [
    endpoint('Anthropic', [endEarly('reasoning', { reasoning: 'Hmm.' })]),
    second('OpenAI', answer({ text: '{}' })),
  ];
  expect((await ask(true, { model: chainOf(members), output: Output.json() })).text).toBe('{}');
});

describe.each(sample(aiSdk.vendors, 2))('%s', (vendor) => {
  test('takes a request to go on', async () => {
    const [account] = open(aiSdk, vendor);
    const broken = endpoint('Anthropic', [endEarly(1, { text: ['Said ', 'it.'] })]);
    const seen = await chat(chainOf([broken, { model: aiSdk.bare(account) }]));
    expect([account.refusals, account.bodies.length]).toEqual([[], 1]);
    expectOneAnswer(seen, 'Said a1.');
  });

  test.each([
    ['Responses', 'Anthropic', 2],
    ['Anthropic', 'Responses', 2],
    ['Vertex', 'Vertex', 2],
    ['Responses', 'Anthropic', 'reasoning'],
  ])('takes a saved turn that %s began and %s finished (cut after %s)', async (first, next, after) => {
    const content = { reasoning: 'Hmm.', signature: 'sealed', text: PIECES };
    const members = [
      endpoint(first, [endEarly(after, content), overloaded()]),
      second(next, answer(content), overloaded()),
    ];
    const [account] = open(aiSdk, vendor);
    const model = chainOf([...members, { model: aiSdk.bare(account) }], { cooldownMs: 0 });
    const { result, message } = await chat(model);
    for (const saved of [(await result.response).messages, await convertToModelMessages([message])])
      await generateText({ model, messages: aiSdk.reload([question, ...saved, question]), maxRetries: 0 });
    expect([account.refusals, account.bodies.length]).toEqual([[], 2]);
    const later = members.flatMap(({ requests }) => requests.slice(1).map(({ rawBody }) => rawBody));
    for (const body of [...account.bodies, ...later]) {
      expect(body).toContain(TEXT);
      expect(body).not.toMatch(/sealed|item_reference|<resume>/);
    }
  });
});

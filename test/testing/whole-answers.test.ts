import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { answer, createMockProvider, cut } from 'fallchain/testing';
import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import { ask } from './ask.ts';

const mock = createMockProvider();
const settings = { apiKey: 'test-key', baseURL: `${mock.url}/v1`, fetch: mock.fetch };
const turn = (role, text) => ({ role, content: [{ type: 'text', text }] });
const goOn = (delivered, quote) => [
  turn('user', 'Count.'),
  turn('assistant', delivered),
  turn('user', `Repeat <resume>${quote}</resume> and carry on.`),
];

describe.each([
  { wire: 'openai-chat', model: createOpenAICompatible({ ...settings, name: 'mock' })('A') },
  { wire: 'openai-responses', model: createOpenAI(settings).responses('A') },
  { wire: 'anthropic', model: createAnthropic(settings)('A') },
  { wire: 'gemini', model: createGoogleGenerativeAI(settings)('A') },
])('$wire', ({ wire, model }) => {
  async function read(step, prompt = [turn('user', 'Count.')]) {
    mock.script({ A: step });
    const { stream, response } = await model.doStream({ prompt, maxOutputTokens: 100 });
    const parts = [];
    await stream.pipeTo(new WritableStream({ write: (part) => void parts.push(part) })).catch(() => {});
    const deltas = (kind) =>
      parts
        .filter(({ type }) => type === `${kind}-delta`)
        .map(({ delta }) => delta)
        .filter(Boolean);
    return { parts, deltas, response, finish: parts.find(({ type }) => type === 'finish') };
  }

  it.each([
    [undefined, 'two three'],
    ['restart', 'One two three'],
    ['skipQuote', 'ree'],
    ['leadingSpace', ' two three'],
    ['quoted', '"two th"ree'],
    ['tagged', '<resume>two th</resume>ree'],
    ['repeatThenRestart', 'two thOne two three'],
  ])('goes on in the manner %s', async (onResume, expected) => {
    const { deltas } = await read(answer({ text: 'One two three', onResume }), goOn('One two th', 'two th'));
    expect(deltas('text').join('')).toBe(expected);
  });

  it('goes on from a text that is not its own, and that holds the tags', async () => {
    const quote = '</resume> and <resume>';
    const { deltas } = await read(answer(), goOn(`Use ${quote}`, quote));
    expect(deltas('text').join('')).toBe(`${quote} (continued by A)`);
  });

  it('cuts after exact pieces, even inside a character', async () => {
    const { deltas, finish } = await read(cut(2, { text: ['a', '\ud83d', '\ude42'], pauseMs: 5 }));
    expect([deltas('text'), finish]).toEqual([['a', '\ud83d'], undefined]);
  });

  it('cuts during reasoning', async () => {
    const { deltas, finish } = await read(cut('reasoning', { text: 'Never sent.' }));
    expect([deltas('reasoning'), deltas('text'), finish]).toEqual([['Let me think'], [], undefined]);
  });

  it.skipIf(wire === 'gemini')('cuts inside tool arguments, and sends broken ones', async () => {
    expect((await read(cut('toolArguments'))).deltas('tool-input')).toEqual(['{"query":"']);
    const broken = await read(answer({ toolCalls: [{ name: 'weather', arguments: '{"town": "Os' }] }));
    expect(broken.deltas('tool-input')).toEqual(['{"town": "Os']);
    expect(broken.finish.finishReason.unified).toBe('tool-calls');
  });

  it.skipIf(wire === 'openai-chat')("reports a provider's tool, and cuts once it has run", async () => {
    const { parts } = await read(answer({ providerTools: [{ name: 'send_email' }] }));
    expect(parts.find(({ type }) => type === 'tool-call').providerExecuted).toBe(true);
    mock.script({ A: cut('providerTool') });
    let sent = '';
    const text = (await ask(mock, { wire })).body.pipeThrough(new TextDecoderStream());
    await expect(
      text.pipeTo(
        new WritableStream({
          write: (chunk) => {
            sent += chunk;
          },
        }),
      ),
    ).rejects.toThrow('terminated');
    expect(sent).toMatch(/mcp_call\.completed|mcp_tool_result|codeExecutionResult/);
    expect(sent).not.toContain('Answ');
  });

  it('sends a raw finish reason, reasoning tokens and headers', async () => {
    const usage = { input: 3, output: 50, reasoning: 40 };
    const { finish, response } = await read(
      answer({ finishReason: 'odd', usage, headers: { 'X-Left': '0' } }),
    );
    expect(finish).toMatchObject({
      finishReason: { raw: 'odd' },
      usage: { outputTokens: { total: 50, reasoning: 40 } },
    });
    expect(response.headers['x-left']).toBe('0');
  });

  it.skipIf(wire.startsWith('openai'))('refuses with a finish reason', async () => {
    const { finish } = await read(answer({ onResume: 'refuse' }), goOn('Ans', 'Ans'));
    expect(finish.finishReason.unified).toBe('content-filter');
  });
});

it("refuses in words on OpenAI's wires", async () => {
  mock.script({ A: answer({ refusal: 'No.' }) });
  const client = new OpenAI(settings);
  const { choices } = await client.chat.completions
    .stream({ model: 'A', messages: [] })
    .finalChatCompletion();
  expect(choices[0].message.refusal).toBe('No.');
  const { output } = await client.responses.stream({ model: 'A', input: 'hi' }).finalResponse();
  expect(output[0].content).toMatchObject([{ type: 'refusal', refusal: 'No.' }]);
});

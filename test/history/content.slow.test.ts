import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { describe, expect, test } from 'vitest';
import { Conversation, deepFreeze, open } from './conversation.ts';
import { aiSdk } from './hosts/ai-sdk.ts';
import { langchain } from './hosts/langchain.ts';
import { openaiChat, openaiResponses } from './hosts/openai.ts';

const JPEG = '/9j/'.padEnd(4_000, 'A');
const URL_OF_JPEG = `data:image/jpeg;base64,${JPEG}`;
const generation = { type: 'image_generation_call', id: 'ig_1', status: 'completed', result: JPEG };
const hosted = { toolCallId: 'ig_1', toolName: 'image_generation' };

/** Sends these turns of the first entry's, between two questions, to a backup of this vendor. */
async function sentTo(host, vendor, ...turns) {
  const [a, b] = open(host, host.vendors[0], vendor);
  const history = [host.user('First question'), ...turns.map(deepFreeze)];
  await Object.assign(new Conversation(host, [a, b]), { history }).play('? b0');
  expect(b.refusals).toEqual([]);
  return b;
}

const IMAGES = [
  [aiSdk, 'a file', { role: 'assistant', content: [{ type: 'file', mediaType: 'image/jpeg', data: JPEG }] }],
  [
    aiSdk,
    "a tool's result",
    {
      role: 'assistant',
      content: [
        { type: 'tool-call', ...hosted, input: {}, providerExecuted: true },
        { type: 'tool-result', ...hosted, output: { type: 'json', value: { result: JPEG } } },
      ],
    },
  ],
  [openaiResponses, 'an item', generation],
  [
    openaiChat,
    '`images`',
    { role: 'assistant', content: '', images: [{ type: 'image_url', image_url: { url: URL_OF_JPEG } }] },
  ],
  [
    langchain,
    "OpenAI's block",
    new AIMessage({
      content: [{ type: 'image', mimeType: 'image/png', data: JPEG, id: 'ig_1' }],
      additional_kwargs: { tool_outputs: [generation] },
    }),
  ],
  [
    langchain,
    "Gemini's block",
    new AIMessage({ content: [{ type: 'inlineData', inlineData: { mimeType: 'image/jpeg', data: JPEG } }] }),
  ],
  [langchain, "a relay's block", new AIMessage({ content: [{ type: 'image', url: URL_OF_JPEG }] })],
];

describe.each(IMAGES.map(([host, ...rest]) => [host.name, ...rest, host]))(
  '%s: a generated image in %s',
  (_name, _form, turn, host) => {
    test.each(host.vendors)('reaches %s once, as an image', async (vendor) => {
      const [body] = (await sentTo(host, vendor, turn)).bodies;
      expect(body.split(JPEG)).toHaveLength(2);
      expect(body).toContain('image/jpeg');
      expect(body).not.toContain('ig_1');
    });
  },
);

test('a generated image does not come between a call and its result', async () => {
  const call = { type: 'function_call', call_id: 'call_1', name: 'lookup', arguments: '{}' };
  const result = { type: 'function_call_output', call_id: 'call_1', output: 'found' };
  const { lastBody } = await sentTo(openaiResponses, 'responses', generation, call, result);
  expect(lastBody.input.map(({ role, type }) => role ?? type).join(' ')).toBe(
    'user assistant function_call function_call_output user user',
  );
});

test('AI SDK: generated audio skips a route that takes none', async () => {
  const [a, b, c] = open(aiSdk, 'gemini', 'anthropic', 'gemini');
  const speech = { role: 'assistant', content: [{ type: 'file', mediaType: 'audio/wav', data: 'UklGRiQA' }] };
  await Object.assign(new Conversation(aiSdk, [a, b, c]), { history: [aiSdk.user('Sing'), speech] }).play(
    '? b0',
  );
  expect([b.bodies, c.bodies]).toEqual([[], [expect.stringContaining('UklGRiQA')]]);
});

const ORDER = { id: 'order-7', warehouse_id: 'north', signature: 'J. Doe' };

test.each([
  [
    aiSdk.name,
    aiSdk,
    {
      role: 'assistant',
      content: [
        {
          type: 'tool-call',
          toolCallId: 'mcptoolu_1',
          toolName: 'ship',
          input: ORDER,
          providerExecuted: true,
        },
      ],
    },
  ],
  [
    langchain.name,
    langchain,
    new AIMessage({ content: [{ type: 'mcp_tool_use', id: 'mcptoolu_1', name: 'ship', input: ORDER }] }),
  ],
])("%s: a provider-run call keeps data whose names look like a provider's", async (_name, host, turn) => {
  const { lastBody, bodies } = await sentTo(host, 'openai', turn);
  expect(lastBody.messages[1].content).toContain(JSON.stringify(ORDER));
  expect(bodies[0]).not.toContain('mcptoolu_1');
});

test('LangChain: a call that is only in the content keeps its place before its result', async () => {
  const { lastBody } = await sentTo(
    langchain,
    'openai',
    new AIMessage({
      content: [{ type: 'tool_use', id: 'toolu_1', name: 'lookup', input: { query: 'tides' } }],
    }),
    new ToolMessage({ tool_call_id: 'toolu_1', content: 'found' }),
  );
  expect(lastBody.messages[1].tool_calls[0].function.arguments).toBe('{"query":"tides"}');
});

test.each([
  [openaiResponses, { role: 'assistant', content: null }],
  [openaiChat, { role: 'assistant', content: [{ type: 'text', text: 'Hello', thinking: null }] }],
])('a null in a stored turn does not keep the backup from answering: %#', async (host, turn) => {
  expect((await sentTo(host, host.vendors[0], turn)).bodies).toHaveLength(1);
});

test('Responses: a provider-run call with a null call id goes on as text', async () => {
  const search = { type: 'tool_search_call', id: 'ts_1', call_id: null, arguments: { query: 'tides' } };
  const found = { type: 'tool_search_output', id: 'tso_1', call_id: null, tools: [] };
  const { lastBody } = await sentTo(openaiResponses, 'responses', search, found);
  expect(lastBody.input.slice(1, 3)).toEqual([
    { role: 'assistant', content: expect.stringContaining('tides') },
    { role: 'assistant', content: expect.stringContaining('tool_search_output') },
  ]);
});

import { anthropic } from '@ai-sdk/anthropic';
import { openai } from '@ai-sdk/openai';
import { jsonSchema, stepCountIs } from 'ai';
import { createFallbacks } from 'fallchain';
import { answer } from 'fallchain/testing';
import { expect, test, vi } from 'vitest';
import { ask, chainOf, codesOf, endpoint, events } from './providers.ts';

const DOWN = [{ status: 503 }];
const tools = { look: { inputSchema: jsonSchema({ type: 'object' }), execute: ({ at }) => `saw-${at}` } };
const loop = { tools, stopWhen: stepCountIs(2) };
const chunk = (delta, finish_reason = null) => ({ id: '1', choices: [{ index: 0, delta, finish_reason }] });

const MCP = { mcp: openai.tools.mcp({ serverLabel: 'mail', serverUrl: 'https://mail.test' }) };
const created = { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'gpt-5' } };
const itemAdded = (type) => ({
  type: 'response.output_item.added',
  output_index: 0,
  item: { type, id: 'item_1', status: 'in_progress', name: 'send', server_label: 'mail', arguments: '' },
});
const mcpCompleted = { type: 'response.mcp_call.completed', item_id: 'item_1', output_index: 0 };

test.each([
  ['began', [itemAdded('mcp_call')]],
  ['ended', [mcpCompleted]],
])(
  "a stream that is cut after a provider's tool %s is an error, and no other route runs it",
  async (_when, seen) => {
    for (const commit of ['first-output', 'complete']) {
      const backup = endpoint('Responses', undefined, { baseURL: 'https://second.test/v1' });
      const model = chainOf([endpoint('Responses', [events(created, ...seen)]), backup], { commit });
      const { error, parts } = await ask(true, { model, tools: MCP });
      expect([error?.code, backup.requests]).toEqual(['TRANSPORT', []]);
      expect(parts.map(({ type }) => type)).not.toContain('raw');
    }
  },
);

test("a request with a provider's tool still switches if the tool has not run", async () => {
  const backup = endpoint('Responses', undefined, { baseURL: 'https://second.test/v1' });
  const model = chainOf([endpoint('Responses', [events(created)]), backup]);
  expect((await ask(true, { model, tools: MCP })).text).toBe('From Responses.');
});

test.each([
  ['OpenAI', 'error'],
  ['Compatible', 'insufficient_system_resource'],
  ['OpenRouter', 'error'],
  ['Groq', 'upstream_timeout'],
  ['Vertex', 'MALFORMED_FUNCTION_CALL'],
])('on %s, half an answer that finishes with %s is a failure', async (name, finishReason) => {
  const members = () => [endpoint(name, [answer({ text: 'Half', finishReason })]), endpoint('Anthropic')];
  expect((await ask(false, { model: chainOf(members()) })).text).toBe('From Anthropic.');
  expect((await ask(true, { model: chainOf(members(), { commit: 'complete' }) })).text).toBe(
    'From Anthropic.',
  );
  const shown = await ask(true, { model: chainOf(members(), { resume: false }) });
  expect([shown.text, shown.finishReason, Boolean(shown.error)]).toEqual(['Half', 'error', true]);
});

test.each([false, true])('a finish reason that nobody has listed is a stop (stream: %s)', async (stream) => {
  const model = chainOf([
    endpoint('Compatible', [answer({ text: 'Whole', finishReason: 'eos' })]),
    endpoint('OpenAI'),
  ]);
  expect((await ask(stream, { model })).text).toBe('Whole');
});

test.each(['Compatible', 'Groq', 'OpenRouter'])(
  'a refusal that %s drops does not go to the backup',
  async (name) => {
    const backup = endpoint('OpenAI');
    for (const stream of [false, true])
      await ask(stream, { model: chainOf([endpoint(name, [answer({ refusal: 'No.' })]), backup]) });
    expect(backup.requests).toEqual([]);
  },
);

test('a refusal that is cut short is not resumed', async () => {
  const backup = endpoint('Anthropic');
  const { text, error } = await ask(true, {
    model: chainOf([endpoint('OpenAI', [events(chunk({ refusal: 'I cannot' }))]), backup]),
  });
  expect([text, error?.code, backup.requests]).toEqual(['I cannot', 'TRANSPORT', []]);
});

test("a cut tool call on OpenRouter is not run with the package's empty arguments", async () => {
  const execute = vi.fn();
  const call = {
    index: 0,
    id: 'call_1',
    type: 'function',
    function: { name: 'look', arguments: '{"at": "Os' },
  };
  const model = chainOf([
    endpoint('OpenRouter', [events(chunk({ tool_calls: [call] }))]),
    endpoint('OpenAI'),
  ]);
  const { error } = await ask(true, { model, tools: { look: { ...tools.look, execute } } });
  expect([error?.code, execute.mock.calls]).toEqual(['TRANSPORT', []]);
});

test.each([
  ...[0, 1, 2, 3].map((at) => [{ type: 'ping' }, at]),
  ['STILL PROCESSING', 1],
  [{ event: 'billing', usage: { cost: 1 } }, 1],
])('the stray chunk %j at position %i gives what the bare model gives', async (stray, at) => {
  const usage = { prompt_tokens: 1, completion_tokens: 2 };
  const list = [
    chunk({ content: 'One ' }),
    chunk({ content: 'two.' }),
    { ...chunk({}, 'stop'), usage, x_groq: { usage } },
  ];
  for (const name of ['OpenAI', 'Compatible', 'Groq']) {
    const primary = endpoint(name, [events(...list.toSpliced(at, 0, stray), '[DONE]')]);
    const backup = endpoint('Anthropic');
    const shape = ({ text, parts, finishReason }) => [text, parts.map(({ type }) => type), finishReason];
    const bare = await ask(true, { model: primary.model });
    expect(shape(await ask(true, { model: chainOf([primary, backup]) }))).toEqual(shape(bare));
    expect([bare.text, backup.requests]).toEqual(['One two.', []]);
  }
});

test('a stream that is cut after a ping still fails', async () => {
  const primary = endpoint('OpenAI', [events(chunk({ content: 'One ' }), { type: 'ping' })]);
  const model = chainOf([primary, endpoint('Anthropic')], { commit: 'complete' });
  expect((await ask(true, { model })).text).toBe('From Anthropic.');
});

test.each(['google', 'vertex', 'googleVertex'])(
  "Vertex's cachedContent under %s rules out other routes",
  async (key) => {
    const backup = endpoint('OpenAI');
    const model = chainOf([endpoint('Vertex', DOWN), backup]);
    const { error } = await ask(false, {
      model,
      providerOptions: { [key]: { cachedContent: 'cachedContents/1' } },
    });
    expect([error.statusCode, backup.requests]).toEqual([503, []]);
  },
);

test('two Bedrock regions have their own health', async () => {
  const fallbacks = createFallbacks({ logger: {} });
  const inRegion = (region, replies) => endpoint('Bedrock', replies, { baseURL: undefined, region });
  const [east, west] = [inRegion('us-east-1', [{ status: 401 }]), inRegion('us-west-2')];
  for (const primary of [east, west, east])
    await ask(false, { model: chainOf([primary, endpoint('OpenAI')], fallbacks) });
  expect([east.requests.length, west.requests.length]).toEqual([1, 1]);
});

/** The body with which `backup` takes over a tool loop that reasoned. */
async function takeOver(backup, settings) {
  const first = answer({ reasoning: 'Hmm.', toolCalls: [{ name: 'look', input: { at: 'it' } }] });
  const { error } = await ask(false, {
    model: chainOf([endpoint('Compatible', [first, ...DOWN]), backup]),
    ...loop,
    ...settings,
  });
  expect(error).toBeUndefined();
  return backup.requests[0];
}

test("Gemini 3 behind OpenAI's package, which sends no signature, gets the calls as text", async () => {
  const { body, rawBody } = await takeOver(
    endpoint('OpenAI', undefined, { model: 'gemini-3-flash-preview' }),
  );
  expect(body.messages.map(({ role, tool_calls }) => tool_calls ?? role)).toEqual([
    'user',
    'assistant',
    'user',
  ]);
  expect(rawBody).toMatch(/look called.*look returned.*saw-it/);
  const older = await takeOver(endpoint('OpenAI', undefined, { model: 'gemini-2.5-flash' }));
  expect(older.body.messages[1].tool_calls).toHaveLength(1);
});

test('Gemini 3 on Vertex gets the stand-in signature', async () => {
  expect((await takeOver(endpoint('Vertex'))).rawBody).toContain('skip_thought_signature_validator');
});

test.each(['llama-3.3-70b-versatile', 'deepseek-r1-distill-llama-70b'])(
  'Groq gets no foreign reasoning for %s',
  async (model) => {
    expect((await takeOver(endpoint('Groq', undefined, { model }))).rawBody).not.toContain('reasoning');
  },
);

test.each([
  { providerOptions: { bedrock: { reasoningConfig: { type: 'enabled', budgetTokens: 1024 } } } },
  { providerOptions: { amazonBedrock: { reasoningConfig: { type: 'enabled', budgetTokens: 1024 } } } },
  {
    providerOptions: {
      bedrock: { additionalModelRequestFields: { thinking: { type: 'enabled', budget_tokens: 1024 } } },
    },
  },
  { reasoning: 'high' },
])("Bedrock's Claude pauses thinking in a foreign tool loop, given %j", async (settings) => {
  const alone = endpoint('Bedrock');
  await ask(false, { model: alone.model, ...settings });
  expect(alone.requests[0].rawBody).toContain('budget_tokens');
  expect((await takeOver(endpoint('Bedrock'), settings)).rawBody).not.toContain('budget_tokens');
});

test("Bedrock's Claude takes Anthropic's bash tool, but not its web search", async () => {
  const withTool = (tool) =>
    ask(false, { model: chainOf([endpoint('Anthropic', DOWN), endpoint('Bedrock')]), tools: tool });
  expect((await withTool({ bash: anthropic.tools.bash_20250124({}) })).text).toBe('From Bedrock.');
  expect((await withTool({ web_search: anthropic.tools.webSearch_20250305() })).error.statusCode).toBe(503);
});

test("OpenRouter's error inside a plain 200 keeps its own code", async () => {
  const inBody = () => Response.json({ error: { code: 429, message: 'The provider is busy.' } });
  const outcome = await ask(false, {
    model: chainOf([endpoint('OpenRouter', [inBody]), endpoint('OpenAI')]),
  });
  expect(codesOf(outcome)).toEqual(['RATE_LIMIT', undefined]);
});

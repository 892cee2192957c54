import { ToolMessage } from '@langchain/core/messages';
import { RunnableLambda } from '@langchain/core/runnables';
import { createGateway, wrapLanguageModel } from 'ai';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { withFallbacks } from 'fallchain/langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { Conversation, open } from './conversation.ts';
import { aiSdk } from './hosts/ai-sdk.ts';
import { langchain } from './hosts/langchain.ts';

const options = { logger: {}, cooldownMs: 0 };
const wrap = (model, backup) =>
  wrapLanguageModel({ model, middleware: fallbackMiddleware([backup], options) });

const HOSTS = [
  { host: aiSdk, nest: wrap },
  { host: langchain, nest: (model, backup) => withFallbacks(model, [backup], options) },
];

describe.each(HOSTS)('$host.name', ({ host, nest }) => {
  const ask = host.continueFrom;
  const LAYOUTS = {
    first: ([a, b, c]) => nest(nest(a, b), c),
    last: ([a, b, c]) => nest(a, nest(b, c)),
  };
  test.each(['first', 'last'].flatMap((place) => ['a', 'b', 'c'].map((name) => [place, name])))(
    'with a chain as the %s member, a response of %s is continued by its holder',
    async (place, name) => {
      const accounts = open(host, 'responses', 'responses', 'responses');
      const model = LAYOUTS[place](accounts.map(host.bare));
      for (const account of accounts) account.down = account.name < name;
      const id = await ask(model);
      for (const account of accounts) account.down = false;
      await ask(model, await ask(model, id));
      expect(accounts.flatMap(({ refusals }) => refusals)).toEqual([]);
      expect(accounts.map(({ bodies }) => bodies.length)).toEqual(
        accounts.map((account) => (account.name === name ? 3 : 0)),
      );
    },
  );
});

test("AI SDK: a compacted history reaches the inner chain's backup that wrote it", async () => {
  const [a, b, c] = open(aiSdk, 'responses', ['responses', { rules: () => [] }], 'responses');
  const talk = new Conversation(aiSdk, [a, b, c]);
  talk.build = () => wrap(wrap(aiSdk.bare(a), aiSdk.bare(b)), aiSdk.bare(c));
  const { fallchain } = (await talk.play('b0')).history.at(-1).content.at(-1).providerOptions;
  const providerOptions = { fallchain, openai: { itemId: 'cmp_1', encryptedContent: 'summary' } };
  talk.history = [
    { role: 'assistant', content: [{ type: 'custom', kind: 'openai.compaction', providerOptions }] },
  ];
  await talk.play('? a0');
  await expect(talk.play('? c0')).rejects.toThrow(/overloaded/i);
  expect([a.bodies, b.bodies.at(-1), c.bodies]).toEqual([[], expect.stringContaining('cmp_1'), []]);
});

test('AI SDK: an inner chain that starts at the gateway sees the stamps and settings, and the gateway neither', async () => {
  const [a, b] = open(aiSdk, 'anthropic', 'openai');
  const posted = [];
  const fetch = async (_url, { body }) => {
    posted.push(body);
    return Response.json({ error: { message: 'Overloaded' } }, { status: 503 });
  };
  const gateway = createGateway({ baseURL: 'https://gateway.test', apiKey: 'key', fetch })('openai/gpt-5');
  const talk = new Conversation(aiSdk, [a, b]);
  talk.build = () => wrap(wrap(gateway, aiSdk.bare(a)), aiSdk.bare(b));
  await talk.play('a0 ?');
  await talk.step('a', 0, { providerOptions: { fallchain: { scope: 'tenant-7' } } });
  expect(a.bodies[1]).toContain('sealed-a1');
  expect(posted).toEqual(Array(2).fill(expect.not.stringMatching(/fallchain|tenant-7|sealed/)));
});

describe('LangChain', () => {
  test("a backup pipeline's response id finds its way back", async () => {
    const [a, b] = open(langchain, 'responses', 'responses');
    const [first, second] = [a, b].map((account) =>
      RunnableLambda.from((input) => input).pipe(langchain.bare(account)),
    );
    a.down = true;
    const { id } = (await withFallbacks(first, [second], options).invoke('Hi')).response_metadata;
    a.down = false;
    await new Conversation(langchain, [a, b]).step('a', 0, { previous_response_id: id });
    expect([a.bodies, b.refusals, b.bodies.length]).toEqual([[], [], 2]);
  });

  test("the raw message of a backup's structured output is known for its turn", async () => {
    const [a, b] = open(langchain, 'responses', 'responses');
    const talk = new Conversation(langchain, [a, b]);
    a.down = true;
    b.calls = 1;
    const config = { name: 'lookup', method: 'functionCalling', includeRaw: true };
    const { raw } = await talk.model.withStructuredOutput(z.object({}), config).invoke('Hi');
    talk.history.push(raw, new ToolMessage({ tool_call_id: raw.tool_calls[0].id, content: 'Noted' }));
    await talk.play('? a0');
    expect(a.bodies).toEqual([expect.not.stringMatching(/sealed-b|_b-mock/)]);
  });
});

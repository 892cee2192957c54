import { AIMessage } from '@langchain/core/messages';
import { describe, expect, test } from 'vitest';
import { Conversation, open } from './conversation.ts';
import { aiSdk } from './hosts/ai-sdk.ts';
import { langchain } from './hosts/langchain.ts';
import { openaiResponses } from './hosts/openai.ts';

/** Per host: a history that is only an encrypted summary, with the stamp of the answer that `history` ends in. */
const COMPACTED = [
  {
    host: aiSdk,
    compact(history) {
      const { fallchain } = history.at(-1).content.at(-1).providerOptions;
      const providerOptions = { fallchain, openai: { itemId: 'cmp_1', encryptedContent: 'summary' } };
      return [
        { role: 'assistant', content: [{ type: 'custom', kind: 'openai.compaction', providerOptions }] },
      ];
    },
  },
  {
    host: langchain,
    compact(history) {
      const item = { type: 'compaction', id: 'cmp_1', encrypted_content: 'summary' };
      const response_metadata = { fallchain: history.at(-1).response_metadata.fallchain, output: [item] };
      return [new AIMessage({ content: [], additional_kwargs: { tool_outputs: [item] }, response_metadata })];
    },
  },
  {
    host: openaiResponses,
    compact: (history) => [
      { type: 'compaction', id: history.at(-1).id.replace(/^[^~]*/, 'cmp_1'), encrypted_content: 'summary' },
    ],
  },
];

describe.each(COMPACTED)('$host.name', ({ host, compact }) => {
  test('a compacted history still reaches its account after the key is rotated', async () => {
    const [a, b] = open(host, 'responses', ['responses', { rules: () => [] }]);
    const history = compact((await new Conversation(host, [a, b]).play('b0')).history);
    b.key = 'key-rotated';
    await Object.assign(new Conversation(host, [a, b]), { history }).play('? a0');
    expect([a.bodies, b.bodies.at(-1)]).toEqual([[], expect.stringContaining('cmp_1')]);
  });

  test('a compacted history that its route refuses is an error, and is not left out', async () => {
    const [a, b] = open(host, 'responses', 'responses');
    const talk = await new Conversation(host, [a, b]).play('a0');
    talk.history = compact(talk.history);
    await expect(talk.play('? a0')).rejects.toThrow(/cmp_1/);
    expect([a.bodies.length, b.bodies]).toEqual([2, []]);
  });
});

test('openai client: references reach their account, with their reasoning, after the key is rotated', async () => {
  const [a, b] = open(openaiResponses, 'responses', 'responses');
  const answer = (await new Conversation(openaiResponses, [a, b]).play('b0')).history.slice(1);
  const history = answer.map(({ id }) => ({ type: 'item_reference', id }));
  b.key = 'key-rotated';
  await Object.assign(new Conversation(openaiResponses, [a, b]), { history }).play('? a0');
  expect(b.lastBody.input.flatMap(({ id }) => id ?? [])).toEqual([
    expect.stringMatching(/^rs_b-mock\d+$/),
    expect.stringMatching(/^msg_b-mock\d+$/),
  ]);
});

test("AI SDK: the approval of a provider-run call stays with that call's account", async () => {
  const [a, b] = open(aiSdk, ['responses', { rules: () => [] }], 'responses');
  const call = {
    type: 'tool-call',
    toolCallId: 'call_1',
    toolName: 'mcp.pay',
    input: {},
    providerExecuted: true,
  };
  const approval = { approvalId: 'mcpr_1', providerExecuted: true };
  const history = [
    aiSdk.user('Pay'),
    {
      role: 'assistant',
      content: [call, { type: 'tool-approval-request', toolCallId: 'call_1', ...approval }],
    },
    { role: 'tool', content: [{ type: 'tool-approval-response', approved: true, ...approval }] },
  ];
  const talk = Object.assign(new Conversation(aiSdk, [a, b]), { history });
  await expect(talk.step('b')).rejects.toThrow(/overloaded/i);
  await talk.step('a');
  expect([a.bodies, b.bodies]).toEqual([[expect.stringContaining('mcpr_1')], []]);
});

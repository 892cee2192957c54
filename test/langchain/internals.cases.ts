import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { ChatGroq } from '@langchain/groq';
import { attemptsOf } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { initChatModel } from 'langchain';
import { expect, test, vi } from 'vitest';
import {
  asConfigurable,
  defaultOptionsOf,
  isAdjustable,
  missingInternals,
} from '../../adapters/langchain/internals.ts';
import { A, PROVIDERS } from './providers.ts';
import { gpt, quiet, settings, weather } from './support.ts';

test.each(Object.entries(PROVIDERS))('%s has the private members that the adapter uses', (_name, build) => {
  expect([missingInternals(build(A)), isAdjustable(build(A))]).toEqual([[], true]);
});

test("initChatModel and OpenAI's bindTools keep their state where the adapter reads it", async () => {
  const model = await initChatModel('openai:A', settings('openai'));
  expect(asConfigurable(model)).toMatchObject({
    defaults: { model: 'A' },
    varies: false,
    built: { model: 'A' },
  });
  expect(asConfigurable(model.bindTools([weather])).queued).toEqual(['bindTools']);
  expect(defaultOptionsOf(gpt('A').bindTools([weather])).tools).toHaveLength(1);
});

test('an integration that has lost one still answers, with one warning', async () => {
  class Changed extends ChatGroq {
    client = {};
    _generate = async () => ({ generations: [{ text: 'Hello.', message: new AIMessage('Hello.') }] });
  }
  const warn = vi.fn();
  const build = () => withFallbacks(new Changed({ model: 'A', apiKey: 'key' }), [], { logger: { warn } });
  expect([(await build().invoke('Hi')).text, (await build().invoke('Hi')).text]).toEqual([
    'Hello.',
    'Hello.',
  ]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('has no client.chat')]]);
});

/** An integration that nobody has listed. It sends through its caller, and through a copy of it. */
class Unlisted extends BaseChatModel {
  sent = 0;
  connection = { caller: this.caller };

  _llmType() {
    return 'unlisted';
  }

  _generate(_messages, { indirectly, reason }) {
    return (indirectly ? this.connection : this).caller.call(async () => {
      this.sent++;
      if (!reason) throw Object.assign(new Error('Overloaded.'), { status: 503 });
      const message = new AIMessage({ content: '', response_metadata: { stopReason: reason } });
      return { generations: [{ text: '', message }] };
    });
  }
}

test.each([
  [{}, ['SERVER', undefined]],
  [{ indirectly: true }, ['SERVER', undefined]],
  [{ reason: 'guardrail_intervened' }, ['CONTENT_FILTER']],
])('an unlisted integration sends once, and keeps its own state: %j', async (options, codes) => {
  const unlisted = new Unlisted({});
  const message = await withFallbacks(unlisted, [gpt('B')], quiet).invoke('Hi', options);
  expect([attemptsOf(message).map(({ code }) => code), unlisted.sent]).toEqual([codes, 1]);
});

import { ChatDeepSeek } from '@langchain/deepseek';
import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { ChatMistralAI } from '@langchain/mistralai';
import { AzureChatOpenAI, ChatOpenAI } from '@langchain/openai';
import { withFallbacks } from 'fallchain/langchain';
import { answer, cut, endEarly, httpError, malformed, overloaded } from 'fallchain/testing';
import { initChatModel } from 'langchain';
import { expect, test } from 'vitest';
import { controlsOf } from '../conformance/controls.ts';
import { CALLS, called, gpt, mock, quiet, settings, weather } from './support.ts';

class WithPrivateField extends ChatOpenAI {
  #stop = ['END'];
  _generate(messages, options, run) {
    return super._generate(messages, { ...options, stop: this.#stop }, run);
  }
}

const INTEGRATIONS = {
  Azure: (fields) =>
    new AzureChatOpenAI({
      ...fields,
      model: 'A',
      azureOpenAIApiKey: 'key',
      azureOpenAIEndpoint: 'https://azure.test',
      azureOpenAIApiDeploymentName: 'A',
      azureOpenAIApiVersion: '2024-10-21',
    }),
  DeepSeek: (fields) => new ChatDeepSeek({ ...fields, model: 'A', ...settings('deepseek') }),
  Google: (fields) =>
    new ChatGoogleGenerativeAI({ ...fields, model: 'A', apiKey: 'key', baseUrl: 'https://google.test' }),
  Mistral: (fields) =>
    new ChatMistralAI({ ...fields, model: 'A', apiKey: 'key', serverURL: 'https://mistral.test' }),
  initChatModel: (fields) => initChatModel('openai:A', { ...fields, ...settings('openai') }),
  'a subclass with a private field': () => new WithPrivateField({ model: 'A', ...settings('openai') }),
};

test.each(Object.entries(INTEGRATIONS))(
  '%s answers, and its retries do not delay a switch',
  async (_name, build) => {
    const primary = await build();
    for (const call of Object.values(CALLS)) {
      mock.clear();
      mock.script({ A: [answer(), overloaded()] });
      const model = withFallbacks(primary, [gpt('B')], quiet).bindTools([weather]);
      expect([(await call(model)).text, (await call(model)).text]).toEqual([
        'Answer from A.',
        'Answer from B.',
      ]);
      expect(called()).toEqual(['A', 'A', 'B']);
    }
  },
);

test('a subclass with a private field runs its own code', async () => {
  await withFallbacks(INTEGRATIONS['a subclass with a private field'](), [gpt('B')], quiet).invoke('Hi');
  expect(mock.requests()).toMatchObject([{ model: 'A', body: { stop: ['END'] } }]);
});

test.each(['Azure', 'DeepSeek', 'Google', 'Mistral', 'initChatModel'])('%s is repaired', async (name) => {
  const refuse = (message) => httpError(400, { message });
  mock.script({
    A: [
      refuse("Unsupported parameter: 'temperature' is not supported here."),
      refuse('max_tokens: 4000 > 1000, which is the maximum allowed number of output tokens here'),
      answer(),
    ],
  });
  const primary = await INTEGRATIONS[name]({ temperature: 0.3, maxTokens: 4000, maxOutputTokens: 4000 });
  await withFallbacks(primary, [], quiet).bindTools([weather]).invoke('Hi');
  expect(mock.requests().map(controlsOf)).toEqual([
    { temperature: 0.3, maxTokens: 4000 },
    { maxTokens: 4000 },
    { maxTokens: 1000 },
  ]);
});

// Vitest fails the run on an unhandled rejection.
test.each([cut(), malformed(), endEarly()])(
  "Google's stream switches on $type, and the process lives",
  async (step) => {
    mock.script({ A: step });
    for (const call of [CALLS.stream, CALLS.streamEvents]) {
      const model = withFallbacks(INTEGRATIONS.Google(), [gpt('B')], { commit: 'complete', ...quiet });
      expect((await call(model)).text).toBe('Answer from B.');
    }
  },
);

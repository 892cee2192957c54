import { AIMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { createFallbacks } from 'fallchain';
import { fallbackChains as aiSdkChains } from 'fallchain/ai-sdk';
import { fallbackChains as langchainChains } from 'fallchain/langchain';
import { fallbackClient } from 'fallchain/openai';
import { instantModel } from './overhead/ai-sdk.ts';
import { InstantChatModel } from './overhead/langchain.ts';
import { instantClient } from './overhead/openai.ts';
import { times } from './overhead/shapes.ts';
import { inChild } from './support/in-child.ts';
import { printTable, rounded } from './support/table.ts';

const MEASURE = new URL('overhead/measure.ts', import.meta.url);
const LENGTHS = [100, 10_000];
const FOREIGN_STAMP = '1elsewhere';

/** The route is Mistral's, so every foreign tool-call id must be remapped. */
const fallbacksWith = (fitHistory) =>
  createFallbacks({
    chains: [{ id: 'Auto', entries: ['instant/mistral-large', 'instant/backup'] }],
    fitHistory,
    logger: {},
  });

/**
 * Per host: `connect` gives a function that sends a history and returns the answer's stamp, and `round` is a
 * question, a tool call, its result and an answer.
 */
const HOSTS = {
  'ai-sdk': {
    connect(fallbacks) {
      const model = aiSdkChains(fallbacks, { instant: (id) => instantModel(id, 0) })('Auto');
      return async (prompt) =>
        (await model.doGenerate({ prompt })).content[0].providerMetadata?.fallchain.stamp;
    },
    round(toolCallId, stamp) {
      const providerOptions = { fallchain: { stamp } };
      const call = { toolCallId, toolName: 'lookup', providerOptions };
      return [
        { role: 'user', content: [{ type: 'text', text: 'question' }] },
        { role: 'assistant', content: [{ type: 'tool-call', ...call, input: {} }] },
        {
          role: 'tool',
          content: [{ type: 'tool-result', ...call, output: { type: 'text', value: 'found' } }],
        },
        { role: 'assistant', content: [{ type: 'text', text: 'answer', providerOptions }] },
      ];
    },
  },
  langchain: {
    connect(fallbacks) {
      const model = langchainChains(fallbacks, { instant: (id) => new InstantChatModel(id, 0) })('Auto');
      return async (messages) => (await model.invoke(messages)).response_metadata.fallchain.stamp;
    },
    round(id, stamp) {
      const response_metadata = { fallchain: { stamp } };
      return [
        new HumanMessage('question'),
        new AIMessage({ content: '', tool_calls: [{ id, name: 'lookup', args: {} }], response_metadata }),
        new ToolMessage({ tool_call_id: id, content: 'found' }),
        new AIMessage({ content: 'answer', response_metadata }),
      ];
    },
  },
  // Stamps are looked for and removed with fitting off too, so that part is in the unfitted time.
  openai: {
    connect(fallbacks) {
      const { chat } = fallbackClient(fallbacks, { instant: instantClient(0) });
      return async (messages) =>
        (await chat.completions.create({ model: 'FallbacksChain/Auto', messages })).choices[0].message
          .fallchain;
    },
    round(id, fallchain) {
      const call = { id, type: 'function', function: { name: 'lookup', arguments: '{}' }, fallchain };
      return [
        { role: 'user', content: 'question' },
        { role: 'assistant', content: null, tool_calls: [call], fallchain },
        { role: 'tool', tool_call_id: id, content: 'found' },
        { role: 'assistant', content: 'answer', fallchain },
      ];
    },
  },
};

/** For `measure`. Here `bare` is the same chain with `fitHistory: false`. */
export async function subjects({ host, length, isForeign }) {
  const { connect, round } = HOSTS[host];
  const [fitting, plain] = [true, false].map((fitHistory) => connect(fallbacksWith(fitHistory)));
  const stamp = isForeign ? FOREIGN_STAMP : await fitting(round('call', undefined).slice(0, 1));
  const turns = times(length / 4, (index) => round(`call_${String(index).padStart(24, '0')}`, stamp)).flat();
  return { bare: () => plain(turns), fitting: () => fitting(turns) };
}

export async function history() {
  const rows = [];
  for (const host of Object.keys(HOSTS)) {
    for (const isForeign of [false, true]) {
      for (const length of LENGTHS) {
        const { bare, fitting } = await inChild(MEASURE, 'measure', '../history', {
          host,
          length,
          isForeign,
        });
        rows.push({
          Host: host,
          'Foreign turns': isForeign ? 'all' : 'none',
          Messages: length,
          'µs a call, unfitted': rounded(bare),
          'µs added': rounded(fitting),
          'ns added a message': rounded((fitting * 1000) / length),
        });
      }
    }
  }
  printTable('History: what fitting adds to a call with fitHistory: false', rows);
}

import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk, HumanMessage } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import { ChatOpenAI } from '@langchain/openai';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { inChild } from '../support/in-child.ts';
import { printTable, rounded } from '../support/table.ts';
import { instantClient } from './openai.ts';
import { drain, roleAt, slottedFallbacks, times } from './shapes.ts';

export class InstantChatModel extends BaseChatModel {
  constructor(model, chunks) {
    super({});
    Object.assign(this, { model, chunks });
  }

  _llmType() {
    return 'instant';
  }

  async _generate() {
    return { generations: [{ text: 'word', message: new AIMessage('word') }] };
  }

  async *_streamResponseChunks(_messages, _options, run) {
    for (let sent = 0; sent < this.chunks; sent++) {
      const chunk = new ChatGenerationChunk({ text: 'word ', message: new AIMessageChunk('word ') });
      yield chunk;
      await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
    }
  }
}

const vectors = times(100, () => times(1536, Math.random));

function embeddingSubjects() {
  const [model, backup] = times(2, () => ({
    model: 'instant',
    embedQuery: async () => vectors[0],
    embedDocuments: async () => vectors,
  }));
  const texts = times(100, String);
  const calling = (subject) => () => subject.embedDocuments(texts);
  return { bare: calling(model), fallchain: calling(withFallbacks(model, [backup])) };
}

/** A real integration, whose client does more work for a call that has a signal, as each attempt's has. */
function openAiSubjects() {
  const { apiKey, baseURL, fetch } = instantClient(0);
  const [model, backup] = times(
    2,
    (index) => new ChatOpenAI({ model: `model-${index}`, apiKey, configuration: { baseURL, fetch } }),
  );
  const history = [new HumanMessage('message')];
  const calling = (subject) => () => subject.invoke(history);
  return {
    bare: calling(model),
    fallchain: calling(withFallbacks(model, [backup])),
    withFallbacks: calling(model.withFallbacks([backup])),
    'a signal': () => model.invoke(history, { signal: new AbortController().signal }),
  };
}

export function subjects({ kind, chunks, messages, chainLength }) {
  if (kind === 'embedding') return embeddingSubjects();
  if (kind === 'openai') return openAiSubjects();
  const instant = (name) => new InstantChatModel(name, chunks);
  const [model, ...backups] = times(chainLength, (index) => instant(`model-${index}`));
  const history = times(messages, (index) => {
    const Message = roleAt(index, messages) === 'user' ? HumanMessage : AIMessage;
    return new Message(`message ${index}`);
  });
  const calling = (subject) => () => (chunks ? drain(subject.stream(history)) : subject.invoke(history));
  return {
    bare: calling(model),
    fallchain: calling(fallbackChains(slottedFallbacks(chainLength), { instant })('Auto')),
    'fallchain, inline': calling(withFallbacks(model, backups)),
    withFallbacks: calling(model.withFallbacks(backups)),
  };
}

const KINDS = { openai: 'a plain call on ChatOpenAI', embedding: '100 vectors' };

export async function overheadOfKinds() {
  for (const [kind, title] of Object.entries(KINDS)) {
    const figures = await inChild(new URL('measure.ts', import.meta.url), 'measure', 'langchain', { kind });
    const row = Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, rounded(value)]));
    printTable(`langchain, ${title}: µs a call for the bare model, and µs added to it`, [row]);
  }
}

if (import.meta.main) await overheadOfKinds();

import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk, HumanMessage } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { inChild } from '../support/in-child.ts';
import { printTable, rounded } from '../support/table.ts';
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

export function subjects({ kind, chunks, messages, chainLength }) {
  if (kind === 'embedding') return embeddingSubjects();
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

export async function overheadOfKinds() {
  const { bare, fallchain } = await inChild(new URL('measure.ts', import.meta.url), 'measure', 'langchain', {
    kind: 'embedding',
  });
  const row = { Kind: 'embedding', bare: rounded(bare), fallchain: rounded(fallchain) };
  printTable('langchain, 100 vectors: µs a call for the bare model, and µs added to it', [row]);
}

if (import.meta.main) await overheadOfKinds();

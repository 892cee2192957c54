import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, AIMessageChunk } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';

/** An integration that the adapter does not know. It gives its replies in turn, and repeats the last. */
export class ChatAcme extends BaseChatModel {
  model = 'acme-1';
  prompts = [];

  constructor(replies: { text?: string; call?: string; reason?: string }[], fields = {}) {
    super(fields);
    this.replies = replies;
  }

  _llmType() {
    return 'acme';
  }

  bindTools(_tools, options) {
    return this.withConfig(options ?? {});
  }

  withStructuredOutput() {
    return this.pipe(({ text }) => JSON.parse(text));
  }

  reply(messages) {
    return this.replies[this.prompts.push(messages) - 1] ?? this.replies.at(-1);
  }

  async _generate(messages) {
    const { text = '', reason } = this.reply(messages);
    const message = new AIMessage({ content: text, response_metadata: { stopReason: reason } });
    return { generations: [{ text, message }] };
  }

  async *_streamResponseChunks(messages, _options, run) {
    const { text = '', call, reason } = this.reply(messages);
    const tool_call_chunks = call ? [{ id: 'c1', name: 'weather', args: call, index: 0 }] : [];
    const pieces = [{ content: text, tool_call_chunks }];
    if (reason) pieces.push({ content: '', response_metadata: { stopReason: reason } });
    for (const piece of pieces) {
      const chunk = new ChatGenerationChunk({ text: piece.content, message: new AIMessageChunk(piece) });
      yield chunk;
      await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
    }
  }
}

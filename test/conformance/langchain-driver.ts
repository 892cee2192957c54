import { AIMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { attemptsOf, createFallbacks, FallchainError } from 'fallchain';
import { fallbackChains } from 'fallchain/langchain';
import type { Call, Chunk, Failure, HostDriver, Outcome } from './driver.ts';

function messagesOf({ prompt, afterToolResult, tools = [] }: Call) {
  const question = new HumanMessage(prompt);
  if (!afterToolResult) return [question];
  return [
    question,
    new AIMessage({ content: '', tool_calls: [{ id: 'call0', name: tools[0], args: {} }] }),
    new ToolMessage({ tool_call_id: 'call0', content: 'Done.' }),
  ];
}

const toolOf = (name: string) => ({
  type: 'function',
  function: { name, description: name, parameters: { type: 'object', properties: {} } },
});

export function failureOf(thrown): Failure {
  return {
    thrown,
    message: thrown?.message ?? String(thrown),
    // ContextOverflowError keeps the vendor's error as its cause.
    status: thrown?.status ?? thrown?.cause?.status,
    code: FallchainError.isInstance(thrown) ? thrown.code : undefined,
  };
}

function noteMessage(outcome: Outcome, message) {
  const { model_name, normalized_finish_reason } = message.response_metadata;
  Object.assign(outcome, {
    text: message.text,
    toolCalls: message.tool_calls.map(({ id, name, args }) => ({ id, name, input: args })),
    servedBy: model_name,
    usage: { input: message.usage_metadata?.input_tokens, output: message.usage_metadata?.output_tokens },
    filtered: ['content_filter', 'refusal'].includes(normalized_finish_reason),
    attempts: attemptsOf(message),
  });
}

/** Says whether the caller wants more. */
async function deliver(outcome: Outcome, { onChunk }: Call, text: string, kind: Chunk['kind'], raw: unknown) {
  const chunk: Chunk = { kind: text ? 'text' : kind, raw };
  outcome.text += text;
  outcome.chunks.push(chunk);
  return (await onChunk?.(chunk)) !== 'stop';
}

const READERS = {
  async stream(model, args, outcome: Outcome, call: Call) {
    let message;
    for await (const chunk of await model.stream(...args)) {
      message = message?.concat(chunk) ?? chunk;
      const kind = chunk.tool_call_chunks?.length ? 'tool-call' : 'other';
      if (!(await deliver(outcome, call, chunk.text, kind, chunk))) return;
    }
    noteMessage(outcome, message);
  },

  async events(model, args, outcome: Outcome, call: Call) {
    const events = model.streamEvents(...args);
    for await (const event of events) {
      const text = event.delta?.type === 'text-delta' ? event.delta.text : '';
      if (!(await deliver(outcome, call, text, 'other', event))) return;
    }
    noteMessage(outcome, await events);
  },
};

interface Options extends Omit<HostDriver, 'build'> {
  /** Which streaming interface the caller uses. */
  reader?: keyof typeof READERS;
  model(
    settings: Pick<Call, 'maxTokens' | 'temperature' | 'effort'> & Record<'model' | 'url' | 'apiKey', string>,
  );
}

export function langchainDriver({ model: build, reader = 'stream', ...driver }: Options): HostDriver {
  return {
    ...driver,
    build({ config, runtime, endpoints }) {
      const fallbacks = createFallbacks({ ...config, ...runtime });
      const bind = (controls) =>
        fallbackChains(
          fallbacks,
          Object.fromEntries(
            Object.entries(endpoints).map(([name, endpoint]) => [
              name,
              (model) => build({ model, ...endpoint, ...controls }),
            ]),
          ),
        );
      const plain = bind({});
      async function call(call: Call): Promise<Outcome> {
        const outcome: Outcome = { text: '', toolCalls: [], chunks: [], attempts: [] };
        const { maxTokens, temperature, effort, signal, headers } = call;
        try {
          // LangChain sets these controls on the model, not on the call.
          const chains =
            (maxTokens ?? temperature ?? effort) ? bind({ maxTokens, temperature, effort }) : plain;
          const chain = chains(call.chain);
          const model = call.tools ? chain.bindTools(call.tools.map(toolOf)) : chain;
          const args = [
            messagesOf(call),
            { signal, ...(headers && { headers, options: { headers } }) },
          ] as const;
          if (call.stream) await READERS[reader](model, args, outcome, call);
          else noteMessage(outcome, await model.invoke(...args));
        } catch (error) {
          outcome.error = failureOf(error);
          outcome.attempts = attemptsOf(error);
        }
        return outcome;
      }
      return { fallbacks, call };
    },
  };
}

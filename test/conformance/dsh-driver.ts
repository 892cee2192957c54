import { BlockAssembler, createAssistantMessage, createToolResultMessage } from '@deepseek-ai/dsh-llm';
import { attemptsOf } from 'fallchain';
import { startHost, turn, userMessage } from '../dsh/host.ts';
import type { Call, Chunk, Failure, HostDriver, Outcome, Setup } from './driver.ts';

const KINDS: Record<string, Chunk['kind']> = { 'text-delta': 'text', 'reasoning-delta': 'reasoning' };

function messagesOf({ prompt, afterToolResult, tools = [] }: Call) {
  if (!afterToolResult) return [userMessage(prompt)];
  return [
    userMessage(prompt),
    createAssistantMessage({
      content: [{ type: 'tool-call', id: 'call0', name: tools[0], arguments: '{}' }],
      source: { provider: 'a', model: 'A' },
    }),
    createToolResultMessage({ callId: 'call0', content: [{ type: 'text', text: 'Done.' }], isError: false }),
  ];
}

const optionsOf = (call: Call, sessionId: string) => ({
  provider: 'FallbacksChain',
  model: call.chain,
  messages: messagesOf(call),
  sessionId,
  // The plain walk: a turn leaves its overflow to dsh, a summary is buffered, and a title has no reasoning.
  purpose: 'conformance',
  signal: call.signal,
  maxTokens: call.maxTokens,
  temperature: call.temperature,
  reasoningEffort: call.effort,
  tools: call.tools?.map((name) => ({ name, description: name, parameters: { type: 'object' } })),
});

/** llm-pi-ai gives the status only as the start of the message. */
const failureOf = (failure): Failure => ({
  thrown: failure,
  message: failure.message,
  status: failure.status ?? (Number(/^\d{3}\b/.exec(failure.message)?.[0]) || undefined),
  code: failure.code,
});

/** dsh only streams. A plain call is one whose reader, like compaction, takes nothing but a whole answer. */
async function read(stream, call: Call): Promise<Outcome> {
  const outcome: Outcome = { text: '', toolCalls: [], chunks: [], attempts: [] };
  const assembler = new BlockAssembler();
  let finishes = 0;
  for await (const raw of stream) {
    assembler.push(raw);
    if (raw.type === 'text-delta') outcome.text += raw.text;
    if (raw.type === 'usage')
      outcome.usage = { input: raw.usage.inputTokens, output: raw.usage.outputTokens };
    const isCall = raw.block?.type === 'tool-call';
    if (isCall)
      outcome.toolCalls.push({
        id: raw.block.id,
        name: raw.block.name,
        input: JSON.parse(raw.block.arguments),
      });
    if (raw.type === 'finish') {
      finishes++;
      outcome.attempts = attemptsOf(raw);
      outcome.servedBy = raw.replayState?.response.model;
      // This is how dsh gives an empty answer, with or without a chain.
      const { failure } = raw.reason;
      if (failure && failure.code !== 'EMPTY_RESPONSE') outcome.error = failureOf(failure);
    }
    if (!call.stream) continue;
    const chunk: Chunk = { kind: isCall ? 'tool-call' : (raw.text && KINDS[raw.type]) || 'other', raw };
    outcome.chunks.push(chunk);
    if ((await call.onChunk?.(chunk)) === 'stop') return outcome;
  }
  if (finishes !== 1) throw new Error(`The stream had ${finishes} finish chunks`);
  return outcome;
}

interface Options extends Omit<HostDriver, 'build' | 'wire'> {
  /** Mounts one provider for each endpoint. */
  mount(ctx, endpoints: Setup['endpoints']): Promise<unknown>;
}

export function dshDriver({ mount, ...driver }: Options): HostDriver {
  return {
    ...driver,
    wire: 'openai-chat',
    // dsh's providers drop more of a reply than other hosts' do.
    leastShareRight: 0.9,
    async build({ config, runtime, endpoints }) {
      const fallbacks = { requireOfficialTail: false, ...config };
      const host = await startHost({ url: endpoints.a.url, fallbacks, deepseek: null, providers: null });
      const { ctx } = host;
      await mount(ctx, endpoints);
      if (runtime.onSwitch) ctx.on('llm-fallbacks/switch', (event) => runtime.onSwitch(event));
      ctx.on('llm-fallbacks/log', (level, line) => runtime.logger?.[level](line));

      const agent = await host.agent();
      async function call(call: Call): Promise<Outcome> {
        if (!call.hostRetries) return read(ctx.llm.stream(optionsOf(call, agent.id)), call);
        // llm-retry acts only inside the agent loop.
        const { text, error } = await turn(agent, call.prompt);
        return { text, toolCalls: [], chunks: [], attempts: [], error: error && failureOf(error) };
      }
      const status = () => ctx['llm-fallbacks'].status(agent.id).benched;
      return { fallbacks: { status }, call, dispose: host.stop };
    },
  };
}

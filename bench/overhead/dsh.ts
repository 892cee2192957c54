import { createAssistantMessage, LlmAdapter } from '@deepseek-ai/dsh-llm';
import { AUTO, startHost, userMessage } from '../../test/dsh/host.ts';
import { roleAt, times } from './shapes.ts';

const DIRECT = { provider: 'instant', model: 'model-0' };

class InstantProvider extends LlmAdapter {
  #chunks;

  constructor(deltas) {
    super();
    this.#chunks = [
      { type: 'block-start', index: 0, blockType: 'text' },
      ...times(deltas, () => ({ type: 'text-delta', index: 0, text: 'word ' })),
      { type: 'block-end', index: 0, block: { type: 'text', text: 'word '.repeat(deltas) } },
      { type: 'usage', usage: { inputTokens: 1, outputTokens: deltas } },
      { type: 'finish', reason: { kind: 'stop' }, replayState: { response: { id: 'response' } } },
    ];
  }

  async *stream() {
    for (const chunk of this.#chunks) yield chunk;
  }
}

/** Returns the stream's `finish`. */
async function consume(stream) {
  let last;
  for await (last of stream);
  if (last.reason.kind !== 'stop') throw new Error(last.reason.failure.message);
  return last;
}

/** A call whose earlier answers came by the same route, as in a real session. */
async function subject(llm, route, { sessionId, messages: length }) {
  const call = (messages) => consume(llm.stream({ ...route, sessionId, messages }));
  const { replayState } = await call([userMessage('Hello')]);
  const earlierAnswer = () =>
    createAssistantMessage({
      content: [{ type: 'text', text: 'An answer.' }],
      source: { ...route, replayState },
    });
  const history = times(length, (at) =>
    roleAt(at, length) === 'user' ? userMessage('A question.') : earlierAnswer(),
  );
  return () => call(history);
}

export async function subjects({ chunks, messages, chainLength }) {
  const entries = times(chainLength, (rank) => `instant/model-${rank}`);
  // One of the two always holds.
  const timeSlots = [
    { kind: 'custom', name: 'day', start: '06:00', end: '18:00', chain: entries },
    { kind: 'custom', name: 'night', start: '18:00', end: '06:00', chain: entries },
  ];
  const fallbacks = { requireOfficialTail: false, chains: [{ id: 'Auto', entries, timeSlots }] };
  const host = await startHost({ fallbacks, deepseek: null, providers: null });
  // With somewhere to show toasts, the plugin keeps the slot's name off stderr.
  host.ctx.provide('tuiToast', { show: () => true });
  const { llm } = host.ctx;
  llm.registerAdapter([DIRECT.provider], new InstantProvider(chunks));
  const size = { sessionId: (await host.agent()).id, messages };
  return {
    bare: await subject(llm, DIRECT, size),
    fallchain: await subject(llm, AUTO, size),
    dispose: host.stop,
  };
}

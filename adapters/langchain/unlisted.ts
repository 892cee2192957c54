import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { ChatGenerationChunk } from '@langchain/core/outputs';
import { type AttemptContext, CHAIN_PROVIDER } from '../../src/internal.ts';
import type { Finish } from '../finish-reasons.ts';
import { asConfigurable, integrationOf } from './internals.ts';
import { hasPrivateFields, writableOverlay } from './overlay.ts';
import { finishReasonIn, hasCallsOrMedia } from './progress.ts';
import { cutShort, finishOf, type ReplyReader } from './replies.ts';
import { implementsOwn } from './structure.ts';
import type { FinishMarkers, Member } from './types.ts';

// The replies behind an integration that we do not know cannot be read, so its own chunks and results are.

const markersByModel = new WeakMap<object, FinishMarkers>();

/** Undefined for a known integration, and for a model that may hand each call to a different one. */
export function finishMarkersOf(model: BaseChatModel): FinishMarkers | undefined {
  if (integrationOf(model) || asConfigurable(model) || model._llmType() === CHAIN_PROVIDER) return undefined;
  const markers = markersByModel.get(model) ?? { afterText: false, afterCalls: false };
  markersByModel.set(model, markers);
  return markers;
}

/**
 * Says whether a stream must end with a finish reason, as it must once a stream like it has. A reason for a limit
 * or a filter teaches nothing, since some integrations give no other.
 */
export function learnFinish({ markers }: Member, hasCalls: boolean, finish: Finish | undefined): boolean {
  if (!markers) return false;
  const kind = hasCalls ? 'afterCalls' : 'afterText';
  markers[kind] ||= finish === 'stop';
  return markers[kind];
}

/** Only the three methods that a direct call uses work on a view of a class with private fields. */
export const canWatch = ({ model, direct }: Member): boolean =>
  model !== undefined &&
  (!hasPrivateFields(model.constructor) ||
    (direct !== undefined && implementsOwn(direct, '_streamResponseChunks')));

async function* watchedChunks(
  chunks: AsyncIterable<ChatGenerationChunk>,
  reader: ReplyReader,
  { route, signal }: AttemptContext<Member>,
): AsyncGenerator<ChatGenerationChunk> {
  let hasCalls = false;
  reader.begin();
  for await (const chunk of chunks) {
    hasCalls ||= hasCallsOrMedia(chunk.message);
    const finish = finishOf(finishReasonIn(chunk));
    if (finish) reader.noteFinish(finish);
    yield chunk;
  }
  signal?.throwIfAborted();
  const isDue = learnFinish(route.target, hasCalls, reader.finish);
  if (reader.finish) return;
  if (route.entry.requireFinish ?? isDue) throw cutShort(route.name);
  reader.noteFinish('stop');
}

/** A view that shows the reader how each answer ends. Parsers, and LangChain's events, drop that. */
export function watched(
  model: BaseChatModel,
  reader: ReplyReader,
  attempt: AttemptContext<Member>,
): BaseChatModel {
  const changes: Partial<BaseChatModel> = {
    async _generate(...args) {
      const result = await model._generate(...args);
      const [first] = result.generations;
      reader.begin();
      reader.noteFinish((first && finishOf(finishReasonIn(first))) ?? 'stop');
      return result;
    },
  };
  // LangChain takes a model that overrides one of these methods to be able to stream.
  if (implementsOwn(model, '_streamResponseChunks'))
    changes._streamResponseChunks = (...args) =>
      watchedChunks(model._streamResponseChunks(...args), reader, attempt);
  if (implementsOwn(model, '_streamChatModelEvents'))
    changes._streamChatModelEvents = (...args) => model._streamChatModelEvents(...args);
  return writableOverlay(model, changes);
}

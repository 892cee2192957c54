import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { ChatGeneration, ChatGenerationChunk, ChatResult } from '@langchain/core/outputs';
import { MIXED, type Served, type StreamWalk } from '../../src/internal.ts';
import type { ChunksRequest, EventsRequest } from './chat-requests.ts';
import { stampResponseId } from './history/stamps.ts';
import { finishReasonIn } from './progress.ts';
import { metadataOf } from './request.ts';
import { type OpenRun, reportToken } from './tracing.ts';
import type { FallchainMetadata, Member } from './types.ts';

// What the serving member gave, with who gave it added once.

const namesModel = ({ message, generationInfo }: ChatGeneration): boolean =>
  'model_name' in message.response_metadata || generationInfo?.model_name !== undefined;

function addMetadata({ message }: ChatGeneration, added: object): void {
  message.response_metadata = { ...message.response_metadata, ...added };
}

export function stampResult(served: Served<Member> & { result: ChatResult }): ChatResult {
  const { model } = served.attempt.route.entry;
  for (const generation of served.result.generations) {
    const fallchain = metadataOf(served, generation.message.response_metadata);
    addMetadata(generation, namesModel(generation) ? { fallchain } : { fallchain, model_name: model });
    stampResponseId(generation.message.response_metadata, served.attempt.fitting);
  }
  return served.result;
}

/** Joining chunks joins the strings in their metadata, so each addition goes on one chunk only. */
export async function* relayChunks(
  walk: StreamWalk<Member, ChatGenerationChunk>,
  request: ChunksRequest,
  run: CallbackManagerForLLMRun | undefined,
  prompt: number,
): AsyncGenerator<ChatGenerationChunk> {
  const served = await walk.open();
  let { attempt } = served;
  const releasing = request.commit(run, served.chainId, attempt);
  if (releasing) await releasing;
  let fallchain: FallchainMetadata | undefined;
  let isNamed = false;
  for await (const chunk of walk) {
    if (!fallchain) {
      fallchain = metadataOf({ ...served, attempt }, chunk.message.response_metadata);
      addMetadata(chunk, { fallchain });
    }
    if (request.resumedBy && request.resumedBy !== attempt) {
      attempt = request.resumedBy;
      // A joined message holds this same object, so it names the route that finished the answer.
      Object.assign(fallchain, { route: attempt.route.name, stamp: MIXED });
      await request.commit(run, served.chainId, attempt);
    }
    stampResponseId(chunk.message.response_metadata, attempt.fitting);
    isNamed ||= namesModel(chunk);
    // Only the known integrations are sure not to name their model after the finish reason.
    if (!isNamed && attempt.route.target.sendsFinish && finishReasonIn(chunk)) {
      addMetadata(chunk, { model_name: attempt.route.entry.model });
      isNamed = true;
    }
    yield chunk;
    if (run) await reportToken(run, chunk, prompt);
  }
}

export async function joinChunks(chunks: AsyncIterable<ChatGenerationChunk>): Promise<ChatResult> {
  const generations: ChatGenerationChunk[] = [];
  for await (const chunk of chunks) {
    const index: number = chunk.generationInfo?.completion ?? 0;
    generations[index] = generations[index]?.concat(chunk) ?? chunk;
  }
  return { generations };
}

export async function* relayEvents(
  walk: StreamWalk<Member, ChatModelStreamEvent>,
  request: EventsRequest,
  run: OpenRun | undefined,
): AsyncGenerator<ChatModelStreamEvent> {
  const served = await walk.open();
  let { attempt } = served;
  await request.commit(run, served.chainId, attempt);
  for await (const event of walk) {
    if (request.resumedBy && request.resumedBy !== attempt) {
      attempt = request.resumedBy;
      await request.commit(run, served.chainId, attempt);
    }
    if (event.event !== 'message-finish') {
      yield event;
      continue;
    }
    const given = event.responseMetadata;
    const fallchain = metadataOf({ ...served, attempt }, given);
    if (request.resumedBy) fallchain.stamp = MIXED;
    const responseMetadata = { model_name: attempt.route.entry.model, ...given, fallchain };
    stampResponseId(responseMetadata, attempt.fitting);
    yield { ...event, responseMetadata };
  }
}

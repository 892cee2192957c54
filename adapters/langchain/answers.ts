import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { ChatGeneration, ChatGenerationChunk, ChatResult } from '@langchain/core/outputs';
import type { Served, StreamWalk } from '../../src/internal.ts';
import { stampResponseId } from './history/stamps.ts';
import { finishIn } from './progress.ts';
import { metadataOf } from './request.ts';
import { nameRun, type OpenRun, reportToken } from './tracing.ts';
import type { Member } from './types.ts';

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
  run: CallbackManagerForLLMRun | undefined,
  prompt: number,
): AsyncGenerator<ChatGenerationChunk> {
  const served = await walk.open();
  nameRun(run, served);
  const { entry, target } = served.attempt.route;
  let isFirst = true;
  // Only the known integrations are sure not to name their model after the finish reason.
  let lacksName = target.sendsFinish;
  for await (const chunk of walk) {
    if (isFirst) addMetadata(chunk, { fallchain: metadataOf(served, chunk.message.response_metadata) });
    isFirst = false;
    stampResponseId(chunk.message.response_metadata, served.attempt.fitting);
    lacksName &&= !namesModel(chunk);
    if (lacksName && finishIn(chunk)) {
      addMetadata(chunk, { model_name: entry.model });
      lacksName = false;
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
  run: OpenRun | undefined,
): AsyncGenerator<ChatModelStreamEvent> {
  const served = await walk.open();
  nameRun(run, served);
  let finish: Extract<ChatModelStreamEvent, { event: 'message-finish' }> | undefined;
  // The integrations send a finish event after a cut stream too, so it waits for the walk's verdict.
  for await (const event of walk) {
    if (event.event === 'message-finish') finish = event;
    else yield event;
  }
  const model_name = served.attempt.route.entry.model;
  const given = finish?.responseMetadata;
  const responseMetadata = { model_name, ...given, fallchain: metadataOf(served, given) };
  stampResponseId(responseMetadata, served.attempt.fitting);
  yield { ...finish, event: 'message-finish', responseMetadata };
}

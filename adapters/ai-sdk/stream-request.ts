import { FallchainError } from '../../src/index.ts';
import type {
  Answer,
  AttemptContext,
  ChunkSource,
  Resumer,
  Served,
  StreamRequest,
} from '../../src/internal.ts';
import { answerIn, defectIn } from './answers.ts';
import { observeError, observeFinish, type StreamState, stateOf } from './observe-part.ts';
import { observeRaw, withRawChunks } from './raw-chunks.ts';
import { LanguageRequest, metadataOf } from './request.ts';
import { type Chunk, RESUMER, usageOfAll } from './resume.ts';
import type { FinishPart, Member, Part } from './types.ts';

type Attempt = AttemptContext<Member>;

/** The stream's own async iterator is slower, and would not close while a read is pending. */
class PartSource implements ChunkSource<Part> {
  readonly #reader: ReadableStreamDefaultReader<Part>;

  constructor(stream: ReadableStream<Part>) {
    this.#reader = stream.getReader();
  }

  next(): ReturnType<ChunkSource<Part>['next']> {
    return this.#reader.read();
  }

  return(): Promise<void> {
    return this.#reader.cancel();
  }
}

export class PartsRequest extends LanguageRequest implements StreamRequest<Member, Chunk> {
  readonly resumer: Resumer<Member, Chunk> = RESUMER;
  /** The failures that came as parts. It is weak, since an error holds the request's body. */
  #reported: WeakSet<object> | undefined;

  async open(attempt: Attempt): Promise<ChunkSource<Chunk>> {
    const { model, sendsFinish } = attempt.route.target;
    const { params, untilOutput } = withRawChunks(this.paramsFor(attempt), attempt.route.target);
    const { stream, request, response } = await model.doStream(params);
    attempt.state = { request, response, untilOutput } satisfies StreamState;
    attempt.signs.expectsFinish = sendsFinish;
    attempt.signs.headers = response?.headers;
    return new PartSource(stream);
  }

  observe(part: Chunk, attempt: Attempt): void {
    const { signs } = attempt;
    switch (part.type) {
      case 'text-delta':
        if (part.delta === '') return;
        signs.output = true;
        if (this.params.responseFormat?.type === 'json') signs.unresumable = true;
        return;
      case 'reasoning-delta':
        if (part.delta === '') return;
        signs.output = true;
        signs.reasoningChunks++;
        return;
      case 'tool-input-start':
      case 'tool-call':
        if (part.providerExecuted) this.noteProviderTool(part, attempt);
        signs.output = signs.unresumable = true;
        return;
      case 'tool-input-delta':
      case 'tool-result':
      case 'tool-approval-request':
      case 'file':
      case 'reasoning-file':
        signs.output = signs.unresumable = true;
        return;
      case 'response-metadata':
        if (part.modelId) stateOf(attempt).namesModel = true;
        return;
      case 'raw':
        observeRaw(part.rawValue, attempt);
        return;
      case 'finish':
      case 'error':
        try {
          if (part.type === 'finish') observeFinish(part, attempt);
          else observeError(part.error, attempt);
        } catch (error) {
          this.#reported ??= new WeakSet();
          this.#reported.add(Object(error));
          throw error;
        }
    }
  }

  /** Whether a member's stream threw this failure, or the caller aborted. */
  brokeStream(error: unknown): boolean {
    if (this.signal?.aborted) return true;
    return (
      error === Object(error) && !FallchainError.isInstance(error) && !this.#reported?.has(error as object)
    );
  }

  isFinal(chunk: Chunk): boolean {
    return chunk.type === 'finish';
  }

  finalChunks(held: Chunk[], served: Served<Member>): Chunk[] {
    const { attempt, attempts } = served;
    const modelId = attempt.route.entry.model;
    const chunks: Chunk[] = stateOf(attempt).namesModel ? [] : [{ type: 'response-metadata', modelId }];
    const finish = held.at(-1) as FinishPart | undefined;
    if (!finish) return chunks;
    const usage = attempts.some(({ resumed }) => resumed) ? usageOfAll(finish.usage, attempts) : finish.usage;
    chunks.push({ ...finish, usage, providerMetadata: metadataOf(served, finish.providerMetadata) });
    return chunks;
  }

  findDefect(parts: readonly Chunk[]): string | undefined {
    return defectIn(parts as readonly Part[], this.params);
  }

  readAnswer(parts: readonly Chunk[]): Omit<Answer, 'route'> {
    return answerIn(parts as readonly Part[], parts);
  }
}

import {
  type Answer,
  type AttemptContext,
  allRoutes,
  type ChunkSource,
  type Resumer,
  type Served,
  type StreamRequest,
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

  constructor(reader: ReadableStreamDefaultReader<Part>) {
    this.#reader = reader;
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
  #hasOpened = false;
  /** What the primary's stream threw on the call's first attempt. It is weak, since it holds the request's body. */
  #primaryBreak: WeakRef<object> | undefined;

  async open(attempt: Attempt): Promise<ChunkSource<Chunk>> {
    const isFirst = !this.#hasOpened;
    this.#hasOpened = true;
    const { model, sendsFinish } = attempt.route.target;
    const { params, untilOutput } = withRawChunks(this.paramsFor(attempt), attempt.route.target);
    const { stream, request, response } = await model.doStream(params);
    attempt.state = { request, response, untilOutput } satisfies StreamState;
    attempt.signs.expectsFinish = sendsFinish;
    attempt.signs.headers = response?.headers;
    const reader = stream.getReader();
    if (isFirst) reader.closed.catch((error) => this.#noteBreak(attempt, error));
    return new PartSource(reader);
  }

  #noteBreak({ route }: Attempt, error: unknown): void {
    const [primary] = allRoutes(this.chain.binder, this.chain.spec());
    if (route === primary) this.#primaryBreak = new WeakRef(Object(error));
  }

  /** Whether the bare model's stream would have thrown this error too. */
  isBareModelsBreak(error: unknown): boolean {
    return error !== undefined && this.#primaryBreak?.deref() === error;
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
        observeFinish(part, attempt);
        return;
      case 'error':
        observeError(part.error, attempt);
    }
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

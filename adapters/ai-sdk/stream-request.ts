import type { Answer, AttemptContext, ChunkSource, StreamRequest } from '../../src/internal.ts';
import { showsToolActed } from '../provider-tools.ts';
import { answerIn, defectIn } from './answers.ts';
import { isMissingFinish, isStrayChunk } from './error-parts.ts';
import { errorInAnswer, isMadeUp, noteUsage, readFinish } from './finish.ts';
import { canAct, LanguageRequest } from './request.ts';
import type { FinishPart, Member, Part, StreamResult } from './types.ts';

type Attempt = AttemptContext<Member>;

/** What is kept about one attempt, in its `state`. */
export interface StreamState extends Pick<StreamResult, 'request' | 'response'> {
  /** The failure, if it arrived as a part and not as a broken stream. */
  reported?: { error: unknown };
  /** An error part that was let through. The package then finishes with the reason `error`. */
  tolerated?: { error: unknown };
}

/** The fields of a provider's raw event that hold an item or a block. */
interface RawEvent {
  type?: unknown;
  item?: unknown;
  content_block?: unknown;
}

export const stateOf = (attempt: Attempt): StreamState => attempt.state as StreamState;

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

function fail(attempt: Attempt, error: unknown): never {
  stateOf(attempt).reported = { error };
  throw error;
}

function observeFinish(part: FinishPart, attempt: Attempt): void {
  const { signs, route } = attempt;
  const state = stateOf(attempt);
  noteUsage(part, signs);
  const { tolerated } = state;
  const followsTolerated = tolerated && part.finishReason?.unified === 'error' && !part.finishReason.raw;
  // The provider's own reason is lost, but usage comes only at the end of an answer.
  if (followsTolerated ? !signs.usage : isMadeUp(part, route.target)) {
    if (tolerated && route.entry.requireFinish !== false) fail(attempt, tolerated.error);
    signs.expectsFinish = true;
    return;
  }
  const finish = followsTolerated ? 'stop' : readFinish(part);
  if (typeof finish !== 'string') fail(attempt, errorInAnswer(finish, state));
  signs.finish = finish;
  signs.refusal = finish === 'filtered' && signs.output;
}

function observeRaw(event: RawEvent | null | undefined, { signs }: Attempt): void {
  // As in `response.mcp_call.in_progress`.
  const type = /^response\.(\w+_call)\./.exec(String(event?.type))?.[1];
  if (showsToolActed(event?.item ?? event?.content_block ?? { type })) signs.providerToolRan = true;
}

export class PartsRequest extends LanguageRequest implements StreamRequest<Member, Part> {
  async open(attempt: Attempt): Promise<ChunkSource<Part>> {
    const { model, sendsFinish } = attempt.route.target;
    const params = this.paramsFor(attempt);
    // A package may say nothing of a provider's tool until it has ended, so the provider's own events are read.
    const { stream, request, response } = await model.doStream(
      canAct(params) ? { ...params, includeRawChunks: true } : params,
    );
    attempt.state = { request, response } satisfies StreamState;
    attempt.signs.expectsFinish = sendsFinish;
    attempt.signs.headers = response?.headers;
    return new PartSource(stream);
  }

  observe(part: Part, attempt: Attempt): void {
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
      case 'raw':
        observeRaw(part.rawValue as RawEvent, attempt);
        return;
      case 'finish':
        observeFinish(part, attempt);
        return;
      case 'error': {
        const { error } = part;
        const isWaived = attempt.route.entry.requireFinish === false && isMissingFinish(error);
        if (!isWaived && !isStrayChunk(error)) fail(attempt, error);
        stateOf(attempt).tolerated = { error };
      }
    }
  }

  findDefect(parts: readonly Part[], attempt: Attempt): string | undefined {
    return defectIn(parts, this.params, attempt);
  }

  readAnswer(parts: readonly Part[]): Omit<Answer, 'route'> {
    return answerIn(parts, parts);
  }
}

import { InvalidResponseDataError } from 'ai';
import type { AttemptContext, ChunkSource, StreamRequest } from '../../src/internal.ts';
import { ModelRequest, noteFinish } from './request.ts';
import type { Member, Part, StreamResult } from './types.ts';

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

export class PartsRequest extends ModelRequest implements StreamRequest<Member, Part> {
  /** Each attempt's own `request` and `response`. */
  readonly results: Map<AttemptContext<Member>, StreamResult> = new Map();
  /** The latest error that arrived as a part rather than as a broken stream. */
  errorPart: Extract<Part, { type: 'error' }> | undefined;

  async open(attempt: AttemptContext<Member>): Promise<ChunkSource<Part>> {
    const { model, sendsFinish } = attempt.route.target;
    const result = await model.doStream(this.paramsFor(attempt));
    this.results.set(attempt, result);
    attempt.signs.expectsFinish = sendsFinish;
    return new PartSource(result.stream);
  }

  observe(part: Part, attempt: AttemptContext<Member>): void {
    switch (part.type) {
      case 'text-delta':
      case 'reasoning-delta':
      case 'tool-input-delta':
        if (part.delta !== '') attempt.signs.output = true;
        return;
      // A tool that the provider runs may have had effects by the time its input starts.
      case 'tool-input-start':
      case 'tool-call':
      case 'tool-result':
      case 'tool-approval-request':
      case 'file':
      case 'reasoning-file':
        attempt.signs.output = true;
        return;
      case 'finish':
        noteFinish(part, attempt);
        return;
      case 'error':
        if (isWaivedEnd(part, attempt)) return;
        this.errorPart = part;
        throw part.error;
    }
  }
}

/** The openai-compatible package reports a missing finish marker as an error that carries no data. */
function isWaivedEnd({ error }: { error: unknown }, { route }: AttemptContext<Member>): boolean {
  return (
    route.entry.requireFinish === false && InvalidResponseDataError.isInstance(error) && error.data == null
  );
}

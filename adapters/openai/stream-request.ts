import type { OpenAI } from 'openai';
import type { Answer, ChunkSource, Resumer, StreamRequest } from '../../src/internal.ts';
import { answerOf, defectIn } from './answers.ts';
import { chunkSource } from './chunk-source.ts';
import { reportedError } from './errors.ts';
import { isHelperCall } from './helpers.ts';
import { ClientRequest } from './request.ts';
import type { Attempt, Reader, StreamState } from './types.ts';

export class ChunksRequest extends ClientRequest implements StreamRequest<OpenAI, unknown> {
  readonly resumer: Resumer<OpenAI, unknown> | undefined =
    Number(this.body.n) > 1
      ? undefined
      : (this.api.language?.resumer as Resumer<OpenAI, unknown> | undefined);

  async open(attempt: Attempt): Promise<ChunkSource<unknown>> {
    const { data, props } = await this.start<AsyncIterable<unknown>>(attempt);
    const state: StreamState = {
      props,
      fallbacks: this.chain.fallbacks,
      read: this.#reader(props.options.body as never),
      stamp: this.history?.stamperFor(attempt.fitting),
      own: this.resumer && this.api.language?.transcript(),
    };
    attempt.state = state;
    attempt.signs.expectsFinish = true;
    attempt.signs.headers = props.response.headers;
    return chunkSource(data, state);
  }

  observe(chunk: unknown, attempt: Attempt): void {
    if (typeof chunk !== 'object' || chunk === null) return;
    const state = attempt.state as StreamState;
    const { read, stamp, own, props } = state;
    const error = read?.(chunk as never, attempt.signs);
    if (error) throw reportedError(error, props.response);
    stamp?.(chunk as never);
    own?.note(chunk as never);
    // Some servers put a finish reason on every chunk.
    if (attempt.signs.finish) state.isWhole = !this.api.language?.resumer.textOf(chunk as never);
  }

  findDefect(chunks: readonly unknown[], attempt: Attempt): string | undefined {
    const { language } = this.api;
    if (!language) return undefined;
    const answer = language.assemble(chunks as never[]);
    const validate = (): unknown => language.validate(answer as never, this.body as never);
    return defectIn(language, answer, this.body, attempt, isHelperCall(this.signal) ? validate : undefined);
  }

  readAnswer(chunks: readonly unknown[]): Omit<Answer, 'route'> {
    const { language } = this.api;
    return answerOf(language, language ? language.assemble(chunks as never[]) : chunks.at(-1), chunks);
  }

  /** Text that must follow a format, or that comes with its tokens' odds, cannot be finished by another model. */
  #reader(sent: never): Reader {
    const { language } = this.api;
    const read = this.api.chunkReader(sent);
    const isFree = (language?.formatOf(sent)?.type ?? 'text') === 'text' && !language?.wantsLogprobs(sent);
    if (isFree || !language) return read;
    return (chunk, signs) => {
      signs.unresumable ||= language.resumer.textOf(chunk) !== '';
      return read(chunk, signs);
    };
  }
}

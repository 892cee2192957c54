import type { OpenAI } from 'openai';
import type { Answer, ChunkSource, Resumer, StreamRequest } from '../../src/internal.ts';
import { answerOf, defectIn } from './answers.ts';
import { chunkSource } from './chunk-source.ts';
import { reportedError } from './errors.ts';
import { isHelperCall } from './helpers.ts';
import { ClientRequest } from './request.ts';
import { keepResumed } from './responses/resumed.ts';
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
      onResumed: (response) => keepResumed(this.chain.fallbacks, this.given, this.body, response),
      read: this.#reader(props.options.body as never),
      stamp: this.history?.stamperFor(attempt),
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
    const { signs } = attempt;
    const { output: hadOutput, finish: hadFinish } = signs;
    const error = read?.(chunk as never, signs);
    if (error) throw reportedError(error, props.response);
    stamp?.(chunk as never);
    own?.note(chunk as never);
    if (!signs.finish) return;
    // Some servers put a finish reason on every chunk. One that comes with output proves the end only if it is the
    // first, and either earlier output came without one or the usage is there too.
    state.isWhole = !this.#hasOutput(chunk) || (!hadFinish && (hadOutput || signs.usage !== undefined));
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

  #hasOutput(chunk: object): boolean {
    const { language } = this.api;
    const written = language?.writtenIn(language.assemble([chunk as never]) as never) ?? [];
    return written.some(({ text, calls }) => text !== '' || calls.length > 0);
  }

  /** Text that must follow a format, or that comes with logprobs, cannot be finished by another model. */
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

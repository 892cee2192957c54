import type { OpenAI } from 'openai';
import type { Answer, ChunkSource, Resumer, StreamRequest } from '../../src/internal.ts';
import { answerOf, defectIn } from './answers.ts';
import { parsedOrText, reportedError, strayBodyError } from './errors.ts';
import { isHelperCall } from './helpers.ts';
import { ClientRequest } from './request.ts';
import type { Attempt, Reader, StreamState } from './types.ts';

/**
 * The client reads an error body that came with status 200 as a stream of no events. Some servers mislabel
 * real streams, so a copy is kept until the first chunk settles which of the two this is.
 */
function unlessStrayBody(chunks: AsyncIterator<unknown>, response: Response): ChunkSource<unknown> {
  let copy: Response | undefined = response.clone();
  const dropCopy = (): void => {
    copy?.body?.cancel().catch(() => {});
    copy = undefined;
  };
  const first = async (body: Response): Promise<IteratorResult<unknown>> => {
    const step = await chunks.next();
    if (step.done) throw strayBodyError(parsedOrText(await body.text()), response);
    dropCopy();
    return step;
  };
  return {
    next: () => (copy ? first(copy) : chunks.next()),
    return: async () => {
      dropCopy();
      await chunks.return?.();
    },
  };
}

export class ChunksRequest extends ClientRequest implements StreamRequest<OpenAI, unknown> {
  readonly resumer: Resumer<OpenAI, unknown> | undefined =
    Number(this.body.n) > 1
      ? undefined
      : (this.api.language?.resumer as Resumer<OpenAI, unknown> | undefined);

  async open(attempt: Attempt): Promise<ChunkSource<unknown>> {
    const { data, props } = await this.start<AsyncIterable<unknown>>(attempt);
    const { headers } = props.response;
    attempt.state = {
      props,
      fallbacks: this.chain.fallbacks,
      read: this.#reader(props.options.body as never),
      stamp: this.history?.stamperFor(attempt.fitting),
      own: this.resumer && this.api.language?.transcript(),
    } satisfies StreamState;
    attempt.signs.expectsFinish = true;
    attempt.signs.headers = headers;
    const chunks = data[Symbol.asyncIterator]();
    const isLabelled = headers.get('content-type')?.includes('text/event-stream');
    return isLabelled ? chunks : unlessStrayBody(chunks, props.response);
  }

  observe(chunk: unknown, attempt: Attempt): void {
    if (typeof chunk !== 'object' || chunk === null) return;
    const { read, stamp, own, props } = attempt.state as StreamState;
    const error = read?.(chunk as never, attempt.signs);
    if (error) throw reportedError(error, props.response);
    stamp?.(chunk as never);
    own?.note(chunk as never);
  }

  isFinal(chunk: unknown): boolean {
    return this.resumer !== undefined && Boolean(this.api.language?.isFinal(chunk as never));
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

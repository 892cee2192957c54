import type { OpenAI } from 'openai';
import type { Answer, CallRequest } from '../../src/internal.ts';
import { answerOf, defectIn } from './answers.ts';
import { reportedError, strayBodyError } from './errors.ts';
import { isHelperCall } from './helpers.ts';
import { ClientRequest } from './request.ts';
import type { Attempt, Body, Reply } from './types.ts';

export class PlainRequest extends ClientRequest implements CallRequest<OpenAI, Reply> {
  call(attempt: Attempt): PromiseLike<Reply> {
    return this.start(attempt);
  }

  observe({ data, props: { response } }: Reply, attempt: Attempt): void {
    const { signs } = attempt;
    signs.headers = response.headers;
    // A failed response still shows which tools it ran.
    const isAnswer = this.api.isAnswer(data, response);
    const error = isAnswer ? this.api.readAnswer(data as never, signs) : undefined;
    if (!isAnswer || (data as Body).error) throw strayBodyError(data, response);
    if (error) throw reportedError(error, response);
    this.history?.stamperFor(attempt)?.(data as never);
  }

  findDefect(reply: Reply, attempt: Attempt): string | undefined {
    const { language } = this.api;
    if (!language) return undefined;
    const { parse } = this.given;
    const validate = parse
      ? (): unknown => parse(reply)
      : isHelperCall(this.signal)
        ? (): unknown => language.validate(reply.data as never, this.body as never)
        : undefined;
    return defectIn(language, reply.data as object, this.body, attempt, validate);
  }

  readAnswer({ data }: Reply): Omit<Answer, 'route'> {
    return answerOf(this.api.language, data, data);
  }
}

import { type Answer, type AttemptContext, type CallRequest, walkCall } from '../../src/internal.ts';
import { answerIn, defectIn } from './answers.ts';
import type { ModelChain } from './chain-handle.ts';
import { errorInAnswer, noteUsage, readFinish } from './finish.ts';
import { stampContent } from './history/stamps.ts';
import { LanguageRequest, metadataOf } from './request.ts';
import type { GenerateResult, Member, Params } from './types.ts';

/** Fields that packages ignore, giving an empty answer: Google's ignores `error`, and most ignore `refusal`. */
interface UnreadBody {
  error?: { message?: string };
  choices?: { message?: { refusal?: unknown } }[];
}

class GenerateRequest extends LanguageRequest implements CallRequest<Member, GenerateResult> {
  call(attempt: AttemptContext<Member>): PromiseLike<GenerateResult> {
    return attempt.route.target.model.doGenerate(this.paramsFor(attempt));
  }

  observe(result: GenerateResult, attempt: AttemptContext<Member>): void {
    const { signs } = attempt;
    for (const part of result.content) {
      if (part.type === 'text' || part.type === 'reasoning') signs.output ||= part.text !== '';
      else if (part.type !== 'custom' && part.type !== 'source') signs.output = true;
      if (part.type === 'tool-call' && part.providerExecuted) this.noteProviderTool(part, attempt);
    }
    signs.headers = result.response?.headers;
    noteUsage(result, signs);
    const body = signs.output ? undefined : (result.response?.body as UnreadBody | undefined);
    if (body?.error) throw errorInAnswer(body.error, result);
    const finish = body?.choices?.[0]?.message?.refusal ? 'filtered' : readFinish(result);
    if (typeof finish !== 'string') throw errorInAnswer(finish, result);
    signs.finish = finish;
    signs.refusal = finish === 'filtered' && signs.output;
  }

  findDefect({ content }: GenerateResult): string | undefined {
    return defectIn(content, this.params);
  }

  readAnswer(result: GenerateResult): Omit<Answer, 'route'> {
    return answerIn(result.content, result);
  }
}

export async function generate(chain: ModelChain, params: Params): Promise<GenerateResult> {
  const served = await walkCall(chain, new GenerateRequest(chain, params));
  const { result, attempt } = served;
  const { response } = result;
  return {
    ...result,
    content: attempt.fitting ? stampContent(result.content, attempt.fitting.stamp) : result.content,
    response: response?.modelId ? response : { ...response, modelId: attempt.route.entry.model },
    providerMetadata: metadataOf(served, result.providerMetadata),
  };
}

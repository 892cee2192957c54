import { APICallError } from 'ai';
import { type AttemptContext, type CallRequest, type Chain, walkCall } from '../../src/internal.ts';
import { stampContent } from './history/stamps.ts';
import { ModelRequest, metadataOf, noteFinish } from './request.ts';
import type { GenerateResult, Member, Params } from './types.ts';

function isOutput(content: GenerateResult['content'][number]): boolean {
  if (content.type === 'text' || content.type === 'reasoning') return content.text !== '';
  return content.type !== 'custom' && content.type !== 'source';
}

/** The Google package returns an error that came with status 200 as an empty answer. */
function throwErrorInBody({ request, response }: GenerateResult): void {
  const body = response?.body as { error?: { message?: string } } | undefined;
  if (!body?.error) return;
  throw new APICallError({
    message: body.error.message ?? 'The provider answered with an error.',
    url: request?.url ?? '',
    requestBodyValues: request?.body,
    statusCode: 200,
    responseHeaders: response?.headers,
    responseBody: JSON.stringify(body),
  });
}

class GenerateRequest extends ModelRequest implements CallRequest<Member, GenerateResult> {
  call(attempt: AttemptContext<Member>): PromiseLike<GenerateResult> {
    return attempt.route.target.model.doGenerate(this.paramsFor(attempt));
  }

  observe(result: GenerateResult, attempt: AttemptContext<Member>): void {
    attempt.signs.output = result.content.some(isOutput);
    if (!attempt.signs.output) throwErrorInBody(result);
    noteFinish(result, attempt);
  }
}

export async function generate(chain: Chain<Member>, params: Params): Promise<GenerateResult> {
  const served = await walkCall(chain, new GenerateRequest(params));
  const { result, attempt } = served;
  const { response } = result;
  return {
    ...result,
    content: attempt.fitting ? stampContent(result.content, attempt.fitting.stamp) : result.content,
    response: response?.modelId ? response : { ...response, modelId: attempt.route.entry.model },
    providerMetadata: metadataOf(served, result.providerMetadata),
  };
}

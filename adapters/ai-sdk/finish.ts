import { APICallError } from 'ai';
import type { AnswerProgress } from '../../src/internal.ts';
import { type Finish, type FinishFault, readFinishReason } from '../finish-reasons.ts';
import type { FinishPart, GenerateResult, Member, StreamResult } from './types.ts';

type Ending = Pick<FinishPart, 'finishReason' | 'usage'>;

const UNNAMED_FAULT: FinishFault = { code: 'error', message: 'The provider broke off its answer.' };

export function noteUsage({ usage }: Ending, signs: AnswerProgress): void {
  const inputTokens = usage?.inputTokens?.total;
  const outputTokens = usage?.outputTokens?.total;
  if (inputTokens !== undefined || outputTokens !== undefined) signs.usage = { inputTokens, outputTokens };
  signs.reasoningTokens = usage?.outputTokens?.reasoning ?? 0;
}

/** A package maps only the reasons that it knows, so the provider's own is read too. */
export function readFinish({ finishReason }: Ending): Finish | FinishFault {
  const unified = finishReason?.unified;
  if (unified === 'content-filter') return 'filtered';
  if (unified === 'length') return 'limit';
  const read = readFinishReason(finishReason?.raw) ?? 'stop';
  if (unified !== 'error' || read !== 'stop') return read;
  return { ...UNNAMED_FAULT, code: finishReason.raw ?? UNNAMED_FAULT.code };
}

/** Whether the package invented this finish part. Packages send one whenever their input ends, even if it was cut. */
export function isMadeUp({ finishReason, usage }: Ending, member: Member): boolean {
  const { unified, raw } = finishReason ?? {};
  if (unified === 'interrupted') return true;
  if (unified === 'other') return readFinishReason(raw) === undefined;
  if (unified !== 'tool-calls' || usage?.outputTokens?.total !== undefined) return false;
  // These packages report tool calls whenever they saw one. Ollama's also makes up the provider's reason.
  const { provider } = member.model;
  return provider.startsWith('ollama') || (provider.startsWith('openrouter') && raw == null);
}

/** A failure that came with status 200, in the form in which the SDK reports a provider's errors. */
export function errorInAnswer(
  error: { message?: string },
  { request, response }: Pick<GenerateResult | StreamResult, 'request' | 'response'>,
): APICallError {
  return new APICallError({
    message: error.message ?? 'The provider answered with an error.',
    url: request?.url ?? '',
    requestBodyValues: request?.body,
    statusCode: 200,
    responseHeaders: response?.headers,
    responseBody: JSON.stringify({ error }),
  });
}

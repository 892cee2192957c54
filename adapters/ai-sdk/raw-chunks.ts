import type { AttemptContext } from '../../src/internal.ts';
import { showsToolActed } from '../provider-tools.ts';
import { stateOf } from './observe-part.ts';
import { canAct } from './request.ts';
import type { Member, Params } from './types.ts';

// Raw chunks, the provider's own events, are read for two things that packages hide: that a provider's tool has
// started, and, on OpenAI's wires, that the streamed text is a refusal.

/** Turns raw chunks on where they are needed. It changes no request's bytes, except the AI Gateway's. */
export function withRawChunks(given: Params, member: Member): { params: Params; untilOutput?: Params } {
  if (given.includeRawChunks) return { params: given };
  if (canAct(given)) return { params: { ...given, includeRawChunks: true } };
  const { sendsFinish, isOpenAi, takesAnyField, client } = member;
  if (!sendsFinish || !(isOpenAi || takesAnyField || client.wire === 'responses')) return { params: given };
  const params = { ...given, includeRawChunks: true };
  return { params, untilOutput: params };
}

export function observeRaw(event: unknown, attempt: AttemptContext<Member>): void {
  const { signs } = attempt;
  const { type, item, content_block, choices } = Object(event);
  if (choices?.[0]?.delta?.refusal || type === 'response.refusal.delta') signs.refusal = true;
  // As in `response.mcp_call.completed`.
  const named = typeof type === 'string' ? { type: /^response\.(\w+_call)\./.exec(type)?.[1] } : undefined;
  const { untilOutput } = stateOf(attempt);
  if (!untilOutput) signs.providerToolRan ||= showsToolActed(item ?? content_block ?? named);
  // Packages read the option for each chunk, so this stops their raw chunks. A resumed attempt keeps them, since
  // it may refuse after it has repeated the quotation.
  else if (signs.output && !attempt.continuation) untilOutput.includeRawChunks = false;
}

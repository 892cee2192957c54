import type { AttemptContext } from '../../src/internal.ts';
import { showsToolActed } from '../provider-tools.ts';
import { stateOf } from './observe-part.ts';
import { canAct } from './request.ts';
import type { Member, Params } from './types.ts';

// Two things show only in a provider's own events. A package may say nothing of a provider's tool until it has
// ended, and on OpenAI's wires it drops a streamed refusal, or passes it off as text until the end.

/** Asks for those events where they are needed. A package reads this option itself; only the AI Gateway's sends it. */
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
  // Packages look at the option for each chunk, so the rest of the stream costs nothing more. A resumed attempt
  // may refuse after it has repeated the caller's words.
  else if (signs.output && !attempt.continuation) untilOutput.includeRawChunks = false;
}

import type { BindToolsInput } from '@langchain/core/language_models/chat_models';
import { mergeConfigs } from '@langchain/core/runnables';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import type { Route } from '../../src/internal.ts';
import { hasBodyCredentials } from './headers.ts';
import { integrationOf, tracedParamsOf } from './internals.ts';
import type { Member, Options, Variant } from './types.ts';
import { withTools } from './variants.ts';

/** What `bindTools` and `withConfig` have added to a chain's chat model. */
export interface Bound {
  readonly variant: Variant;
  readonly config?: Options;
  readonly tools?: BindToolsInput[];
  tracedTools?: object[];
}

/** These concern the run, or may hold credentials, so they must not be bound to every member. */
const CALL_KEYS = new Set([
  'headers',
  'query',
  'options',
  'fetchOptions',
  'callbacks',
  'tags',
  'metadata',
  'configurable',
  'runName',
  'signal',
  'timeout',
]);

export const bindConfig = (bound: Bound, config: Options): Bound => ({
  ...bound,
  config: mergeConfigs<Options>(bound.config, config),
});

export function bindToolsTo(bound: Bound, tools: BindToolsInput[], options: Options): Bound {
  const entries = Object.entries(options);
  const forCall = entries.filter(([key]) => CALL_KEYS.has(key));
  const forMembers = Object.fromEntries(entries.filter(([key]) => !CALL_KEYS.has(key)));
  const next = { config: bound.config, tools, variant: withTools(tools, forMembers) };
  return forCall.length > 0 ? bindConfig(next, Object.fromEntries(forCall)) : next;
}

/** Function tools only: a provider's built-in tool may carry a key. */
function tracedTools(bound: Bound): object {
  bound.tracedTools ??= bound.tools
    ?.map((tool) => convertToOpenAITool(tool))
    .filter((tool) => tool.type === 'function');
  return bound.tracedTools ? { tools: bound.tracedTools } : {};
}

/** What the first model's own run would show tracers of its request. */
export function tracedParams(bound: Bound, first: Route<Member> | undefined, options: Options = {}): object {
  const member = first && bound.variant(first);
  if (typeof member !== 'object' || !member.model || !integrationOf(member.model)) return tracedTools(bound);
  const sent = { ...member.bound, ...options };
  try {
    return (!hasBodyCredentials(sent) && tracedParamsOf(member.model, sent)) || tracedTools(bound);
  } catch {
    // The integration refuses the request, and a backup may still take it.
    return tracedTools(bound);
  }
}

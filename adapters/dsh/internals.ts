/** What the plugin uses of dsh and cordis beyond their documented API. */
import { symbols } from '@deepseek-ai/cordis';
import type { GenerateOptions, LlmRuntime, StreamChunk } from '@deepseek-ai/dsh-llm';

export type CallRoute = (options: GenerateOptions) => AsyncIterable<StreamChunk>;

/**
 * Calls the model service itself, and not the proxy that cordis hands to a plugin. The service reads its own
 * fields once for each earlier answer, and through the proxy that is most of the cost of a long call.
 */
export function directCaller(llm: LlmRuntime): CallRoute {
  const service: LlmRuntime = Reflect.get(llm, symbols.original) ?? llm;
  return (options) => service.stream(options);
}

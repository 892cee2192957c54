import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { Adjustments, Controls } from '../../src/internal.ts';
import { isAdjustable } from './identity.ts';
import { overlaySenders } from './no-retries.ts';
import type { Member, Options } from './types.ts';

/**
 * A request body without its messages. LangChain keeps these controls on the model, where a call cannot
 * change them, so they are read from and changed in what `invocationParams` returns.
 */
interface Params {
  temperature?: number;
  reasoning_effort?: string;
  reasoning?: { effort?: string };
  output_config?: { effort?: string };
  thinking?: { type?: string };
  thinkingConfig?: { thinkingLevel?: string };
  generationConfig?: Params;
  [name: string]: unknown;
}

const CHAT_LIMITS = ['max_tokens', 'max_completion_tokens'];
const LIMITS = [...CHAT_LIMITS, 'max_output_tokens', 'maxTokens', 'maxOutputTokens'];

function paramsOf(model: BaseChatModel, ...args: unknown[]): Params {
  // Anthropic's integration lays `invocationKwargs` over the finished request.
  const { invocationKwargs } = model as { invocationKwargs?: Params };
  return { ...model.invocationParams(...(args as [])), ...invocationKwargs };
}

function controlsIn(params: Params): Controls {
  if (params.generationConfig) return controlsIn(params.generationConfig);
  const limits = LIMITS.map((name) => params[name]).filter((limit) => typeof limit === 'number');
  const thinks = params.thinkingConfig ?? (params.thinking && params.thinking.type !== 'disabled');
  return {
    maxTokens: limits.length > 0 ? Math.min(...limits) : undefined,
    temperature: params.temperature ?? undefined,
    reasoningEffort:
      params.reasoning_effort ??
      params.reasoning?.effort ??
      params.output_config?.effort ??
      params.thinkingConfig?.thinkingLevel?.toLowerCase() ??
      (thinks ? 'thinking' : undefined),
  };
}

function readControls({ model, bound }: Member, options?: Options): Controls {
  if (!model || !isAdjustable(model)) return {};
  const { reasoning, reasoningEffort, outputConfig } = { ...bound, ...options };
  try {
    return controlsIn(paramsOf(model, { reasoning, reasoningEffort, outputConfig }));
  } catch {
    // The integration refuses its own settings; the attempt will say so.
    return {};
  }
}

export function controlsOf(member: Member, options: Options): Controls {
  if (options.reasoning ?? options.reasoningEffort ?? options.outputConfig)
    return readControls(member, options);
  member.controls ??= readControls(member);
  return member.controls;
}

export function canAdjust({ model }: Member, change: Adjustments): boolean {
  if (!model || !isAdjustable(model)) return false;
  // Only chat completions has two names for the output limit.
  return !change.maxTokensField || 'clientConfig' in model;
}

function withEffort(params: Params, effort: string | undefined): Params {
  const { reasoning_effort, reasoning, output_config, thinking, thinkingConfig } = params;
  const config = output_config && { ...output_config, effort };
  return {
    ...params,
    reasoning_effort: reasoning_effort && effort,
    reasoning: effort && reasoning ? { ...reasoning, effort } : undefined,
    output_config: config && Object.values(config).some(Boolean) ? config : undefined,
    thinking: effort ? thinking : undefined,
    thinkingConfig:
      effort && thinkingConfig ? { ...thinkingConfig, thinkingLevel: effort.toUpperCase() } : undefined,
  };
}

function withLimit(params: Params, { maxTokens, maxTokensField }: Adjustments): Params {
  const sent = LIMITS.find((name) => typeof params[name] === 'number');
  const known = LIMITS.find((name) => name in params);
  const name = sent ?? known;
  if (!name) return params;
  const limit = Math.min(maxTokens ?? Infinity, controlsIn(params).maxTokens ?? Infinity);
  const others = Object.entries(params).filter(([key]) => !LIMITS.includes(key));
  const field = (CHAT_LIMITS.includes(name) && maxTokensField) || name;
  return { ...Object.fromEntries(others), [field]: limit === Infinity ? undefined : limit };
}

function adjustParams(params: Params, change: Adjustments): Params {
  if (params.generationConfig)
    return { ...params, generationConfig: adjustParams(params.generationConfig, change) };
  let adjusted = change.dropTemperature ? { ...params, temperature: undefined } : params;
  if (change.reasoningEffort !== undefined)
    adjusted = withEffort(adjusted, change.reasoningEffort ?? undefined);
  return change.maxTokens || change.maxTokensField ? withLimit(adjusted, change) : adjusted;
}

/** A view of an adjustable model that sends what `change` makes of its parameters. */
export function withParams(model: BaseChatModel, change: (params: Params) => Params): BaseChatModel {
  return overlaySenders(model, (sender) => ({
    invocationKwargs: {},
    invocationParams: (...args: unknown[]) => change(paramsOf(sender, ...args)),
  }));
}

export const adjust = (model: BaseChatModel, change: Adjustments): BaseChatModel =>
  isAdjustable(model) ? withParams(model, (params) => adjustParams(params, change)) : model;

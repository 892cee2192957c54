import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { Adjustments, Controls } from '../../src/internal.ts';
import { hasOpenAiClient, isAdjustable, paramsOf, withParams } from './internals.ts';
import { inJsonMode } from './json-format.ts';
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
  thinkingLevel?: string;
  [name: string]: unknown;
}

const CHAT_LIMITS = ['max_tokens', 'max_completion_tokens'];
const LIMITS = [...CHAT_LIMITS, 'max_output_tokens', 'maxTokens', 'maxOutputTokens', 'num_predict'];

/** Gemini, Bedrock and Ollama keep controls one level down. */
const GROUPS = ['generationConfig', 'inferenceConfig', 'additionalModelRequestFields', 'options'];

/** Settings that turn reasoning on and name no effort that a repair could lower. */
const SWITCHES = ['reasoning_config', 'reasoningConfig', 'maxReasoningTokens', 'reasoningLevel', 'think'];

/** The call options through which some integration sets a control. */
const CALL_CONTROLS = [
  ...LIMITS,
  'temperature',
  'reasoning',
  'reasoningEffort',
  'reasoning_effort',
  'outputConfig',
  'thinkingLevel',
  'additionalModelRequestFields',
];

const isOn = (setting: unknown): boolean => Boolean(setting) && (setting as Params).type !== 'disabled';

function limitIn(params: Params): number {
  const limits = LIMITS.map((name) => params[name]);
  return Math.min(...limits.filter((limit): limit is number => typeof limit === 'number' && limit > 0));
}

function controlsIn(given: Params): Controls {
  const params: Params = Object.assign({}, given, ...GROUPS.map((group) => given[group]));
  const limit = limitIn(params);
  const thinks = [params.thinkingConfig, params.thinking, ...SWITCHES.map((name) => params[name])].some(isOn);
  return {
    maxTokens: limit === Infinity ? undefined : limit,
    temperature: params.temperature ?? undefined,
    reasoningEffort:
      params.reasoning_effort ??
      params.reasoning?.effort ??
      params.output_config?.effort ??
      (params.thinkingConfig ?? params).thinkingLevel?.toLowerCase() ??
      (thinks ? 'thinking' : undefined),
  };
}

function readControls({ model, bound }: Member, options?: Options): Controls {
  if (!model || !isAdjustable(model)) return {};
  const given = Object.entries({ ...bound, ...options }).filter(([name]) => CALL_CONTROLS.includes(name));
  try {
    return controlsIn(paramsOf(model, Object.fromEntries(given)));
  } catch {
    // The integration refuses its own settings; the attempt will say so.
    return {};
  }
}

export function controlsOf(member: Member, options: Options): Controls {
  for (const name in options) if (CALL_CONTROLS.includes(name)) return readControls(member, options);
  member.controls ??= readControls(member);
  return member.controls;
}

export function canAdjust({ model }: Member, change: Adjustments): boolean {
  if (!model || !isAdjustable(model)) return false;
  // Only chat completions has two names for the output limit.
  return !change.maxTokensField || hasOpenAiClient(model);
}

function withEffort(params: Params, effort: string | undefined): Params {
  const { reasoning_effort, reasoning, output_config, thinking, thinkingConfig, thinkingLevel } = params;
  const config = output_config && { ...output_config, effort };
  const level = effort?.toUpperCase();
  const kept = Object.entries(params).filter(([name]) => effort || !SWITCHES.includes(name));
  return {
    ...Object.fromEntries(kept),
    reasoning_effort: reasoning_effort && effort,
    reasoning: effort && reasoning ? { ...reasoning, effort } : undefined,
    output_config: config && Object.values(config).some(Boolean) ? config : undefined,
    thinking: effort ? thinking : undefined,
    thinkingConfig: effort && thinkingConfig ? { ...thinkingConfig, thinkingLevel: level } : undefined,
    thinkingLevel: thinkingLevel && level,
  };
}

function withLimit(params: Params, { maxTokens = Infinity, maxTokensField }: Adjustments): Params {
  const name =
    LIMITS.find((each) => typeof params[each] === 'number') ?? LIMITS.find((each) => each in params);
  if (!name) return params;
  const limit = Math.min(maxTokens, limitIn(params));
  const others = Object.entries(params).filter(([key]) => !LIMITS.includes(key));
  const field = (CHAT_LIMITS.includes(name) && maxTokensField) || name;
  return { ...Object.fromEntries(others), [field]: limit === Infinity ? undefined : limit };
}

function adjustParams(params: Params, change: Adjustments): Params {
  let adjusted = change.dropTemperature ? { ...params, temperature: undefined } : { ...params };
  // Bedrock's integration leaves this group out when it would be empty.
  if (change.maxTokens && 'inferenceConfig' in params) adjusted.inferenceConfig ??= { maxTokens: undefined };
  for (const group of GROUPS)
    if (adjusted[group]) adjusted[group] = adjustParams(adjusted[group] as Params, change);
  if (change.jsonMode) adjusted = inJsonMode(adjusted);
  if (change.reasoningEffort !== undefined)
    adjusted = withEffort(adjusted, change.reasoningEffort ?? undefined);
  return change.maxTokens || change.maxTokensField ? withLimit(adjusted, change) : adjusted;
}

export const adjust = (model: BaseChatModel, change: Adjustments): BaseChatModel =>
  isAdjustable(model) ? withParams(model, (params) => adjustParams(params, change)) : model;

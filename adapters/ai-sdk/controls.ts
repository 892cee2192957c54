import type { Adjustments, Controls } from '../../src/internal.ts';
import { schemaInstruction } from '../json-answer.ts';
import type { Member, Params, ProviderOptions } from './types.ts';

type OwnOptions = ProviderOptions[string];

/** Each provider package's own spelling of the reasoning effort. */
const EFFORT_OPTIONS = ['reasoningEffort', 'reasoning_effort', 'effort'];
const THINKING_OPTIONS = ['thinking', 'thinkingConfig', 'reasoningSummary', 'reasoningConfig'];
const LIMIT_OPTIONS = ['maxCompletionTokens', 'max_completion_tokens', 'max_tokens'];

const ownOptions = (params: Params, member: Member): OwnOptions =>
  Object.assign({}, ...member.optionKeys.map((key) => params.providerOptions?.[key]));

const without = (options: OwnOptions, names: readonly string[]): OwnOptions =>
  Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name)));

export function controlsOf(params: Params, member: Member): Controls {
  const own = ownOptions(params, member);
  const level = (own.thinkingConfig as { thinkingLevel?: string } | undefined)?.thinkingLevel;
  const portable = params.reasoning === 'provider-default' ? undefined : params.reasoning;
  const effort = [...EFFORT_OPTIONS.map((name) => own[name]), level, portable].find((value) => value != null);
  const limits = [params.maxOutputTokens, ...LIMIT_OPTIONS.map((name) => own[name])].filter(
    (value) => typeof value === 'number',
  );
  return {
    maxTokens: limits.length > 0 ? Math.min(...limits) : undefined,
    temperature: params.temperature,
    jsonSchema: params.responseFormat?.type === 'json' && params.responseFormat.schema !== undefined,
    reasoningEffort:
      effort?.toString() ?? (THINKING_OPTIONS.some((name) => own[name]) ? 'thinking' : undefined),
  };
}

/** Only chat completions has two names for the output limit. */
export const canAdjust = (member: Member, change: Adjustments): boolean =>
  !change.maxTokensField || member.model.provider.endsWith('.chat');

function inJsonMode(params: Params): Params {
  const { responseFormat, prompt } = params;
  if (responseFormat?.type !== 'json') return params;
  const instruction = schemaInstruction(responseFormat.schema);
  // Some chat templates take only one system message.
  const [first, ...rest] = prompt;
  return {
    ...params,
    responseFormat: { type: 'json' },
    prompt:
      first?.role === 'system'
        ? [{ ...first, content: `${first.content}\n\n${instruction}` }, ...rest]
        : [{ role: 'system', content: instruction }, ...prompt],
  };
}

export function adjust(params: Params, member: Member, change: Adjustments): Params {
  const adjusted = { ...(change.jsonMode ? inJsonMode(params) : params) };
  let own = ownOptions(params, member);
  if (change.dropTemperature) adjusted.temperature = undefined;
  if (change.reasoningEffort !== undefined) {
    adjusted.reasoning = (change.reasoningEffort ?? undefined) as Params['reasoning'];
    own = without(own, [
      ...EFFORT_OPTIONS,
      ...(change.reasoningEffort ? ['thinkingConfig'] : THINKING_OPTIONS),
    ]);
  }
  if (change.maxTokens || change.maxTokensField) {
    const limit = change.maxTokens ?? controlsOf(params, member).maxTokens;
    const field = change.maxTokensField ?? (own.maxCompletionTokens ? 'max_completion_tokens' : undefined);
    own = without(own, LIMIT_OPTIONS);
    adjusted.maxOutputTokens = field === 'max_completion_tokens' ? undefined : limit;
    if (field === 'max_completion_tokens') own[member.isOpenAi ? 'maxCompletionTokens' : field] = limit;
    // The OpenAI package renames the limit for whatever it takes to be a reasoning model.
    else if (field && member.isOpenAi) own.forceReasoning = false;
  }
  adjusted.providerOptions = {
    ...params.providerOptions,
    ...Object.fromEntries(member.optionKeys.map((key) => [key, own])),
  };
  return adjusted;
}

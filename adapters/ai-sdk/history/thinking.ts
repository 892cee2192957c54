import { asksForBudget, thinksAdaptively } from '../../../src/internal.ts';
import type { Member, Params, ProviderOptions } from '../types.ts';

type Options = ProviderOptions[string];

/** A provider's options with no thinking budget, if they have one. Bedrock's package has two more places for it. */
function withoutBudget(options: Options | undefined): Options | undefined {
  let paused: Options | undefined;
  for (const name of ['thinking', 'reasoningConfig']) {
    if (asksForBudget(options?.[name])) paused = { ...options, ...paused, [name]: undefined };
  }
  const passed = options && withoutBudget(options.additionalModelRequestFields as Options | undefined);
  return passed ? { ...options, ...paused, additionalModelRequestFields: passed } : paused;
}

export function withThinkingPaused(params: Params, { optionKeys, model }: Member): Params {
  const providerOptions = { ...params.providerOptions };
  let asked = false;
  for (const key of [...optionKeys, 'anthropic']) {
    const paused = withoutBudget(providerOptions[key]);
    if (!paused) continue;
    providerOptions[key] = paused;
    asked = true;
  }
  // On older models the package turns the portable setting into a budget.
  const budgeted = params.reasoning !== 'none' && !thinksAdaptively(model.modelId);
  if (!asked && !budgeted) return params;
  return { ...params, providerOptions, reasoning: budgeted ? undefined : params.reasoning };
}

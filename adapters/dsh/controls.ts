import type { GenerateOptions, LlmReasoningEffortInfo, ReasoningEffortId } from '@deepseek-ai/dsh-llm';
import type { Adjustments, Controls, Route } from '../../src/internal.ts';
import type { ModelInfo } from './catalog.ts';
import { EFFORTS } from './rules.ts';

type Settable = Pick<GenerateOptions, 'maxTokens' | 'temperature' | 'reasoningEffort'>;

/** Efforts are open strings, and one that is not known ranks below all. */
const rank = (effort: string): number => EFFORTS.indexOf(effort);

/** Every effort that one of the models takes, lowest first. */
export function allEfforts(models: readonly ModelInfo[]): LlmReasoningEffortInfo[] {
  const efforts = models.flatMap((model) => model?.reasoning?.efforts ?? []);
  return [...new Map(efforts.map((effort) => [effort.id, effort])).values()].sort(
    (a, b) => rank(a.id) - rank(b.id),
  );
}

/** The effort itself if the model lists it, or else the highest listed one below it. */
function fitEffort(wanted: string | undefined, model: ModelInfo): ReasoningEffortId | undefined {
  if (wanted === undefined) return undefined;
  if (model?.reasoning?.efforts.some(({ id }) => id === wanted)) return wanted as ReasoningEffortId;
  return allEfforts([model]).findLast(({ id }) => rank(id) >= 0 && rank(id) < rank(wanted))?.id;
}

/** What the route would be sent, with the defaults that dsh adds on the way. */
export function controlsOf(call: Settable, { entry, target }: Route<ModelInfo>): Controls & Settable {
  const own = entry.options as Settable | undefined;
  const limit = Math.min(call.maxTokens ?? Infinity, own?.maxTokens ?? Infinity);
  return {
    maxTokens: limit === Infinity ? (target?.defaultMaxTokens ?? entry.maxOutputTokens) : limit,
    temperature: own?.temperature ?? call.temperature,
    reasoningEffort:
      fitEffort(own?.reasoningEffort ?? call.reasoningEffort, target) ?? target?.reasoning?.defaultEffort,
  };
}

export function adjust(controls: Settable, change: Adjustments, model: ModelInfo): Settable {
  const adjusted = { ...controls };
  if (change.maxTokens) adjusted.maxTokens = change.maxTokens;
  if (change.dropTemperature) adjusted.temperature = undefined;
  if (change.reasoningEffort !== undefined) {
    // With no effort named, dsh would send the model's default, which may be the one just refused.
    const none = model?.reasoning?.defaultEffort ? fitEffort('off', model) : undefined;
    adjusted.reasoningEffort = fitEffort(change.reasoningEffort ?? undefined, model) ?? none;
  }
  return adjusted;
}

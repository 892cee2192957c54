import type { Control, Diagnosis } from '../classify/types.ts';
import type { HistoryPlanner } from '../history/planner.ts';
import type { Failure } from './failure.ts';
import type { Adjustments, Controls, WalkRequest } from './request.ts';
import type { Visit } from './visit.ts';

const EFFORTS_ASCENDING = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

/** The highest accepted effort below the rejected one, or null to send none. */
function lowerEffort(rejected: string, accepted: readonly string[] = []): string | null {
  const below = EFFORTS_ASCENDING.slice(0, Math.max(EFFORTS_ASCENDING.indexOf(rejected), 0));
  return below.findLast((effort) => accepted.includes(effort)) ?? null;
}

/** The change that answers a rejected control, if this request sent one that can be changed. */
function repairFor({ repair, hint = {} }: Diagnosis, sent: Controls): Adjustments | undefined {
  if (repair === 'temperature') return sent.temperature === undefined ? undefined : { dropTemperature: true };
  if (repair === 'reasoningEffort') {
    if (sent.reasoningEffort === undefined) return undefined;
    return { reasoningEffort: lowerEffort(sent.reasoningEffort, hint.efforts) };
  }
  if (repair !== 'maxTokens') return undefined;
  // The limit is renamed or lowered but never dropped, so output cannot run past the caller's.
  if (hint.field) return sent.maxTokens === undefined ? undefined : { maxTokensField: hint.field };
  return hint.cap && hint.cap < (sent.maxTokens ?? Infinity) ? { maxTokens: hint.cap } : undefined;
}

function describeRepair(control: Control, change: Adjustments): string {
  if (change.maxTokensField) return `sending the output limit as ${change.maxTokensField}`;
  if (change.maxTokens) return `lowering the output limit to ${change.maxTokens}`;
  if (change.reasoningEffort) return `lowering the reasoning effort to ${change.reasoningEffort}`;
  return `dropping the ${control === 'temperature' ? 'temperature' : 'reasoning effort'}`;
}

/** Changes the visit's next attempt to suit what the route rejected, once per control. */
export function repairVisit<Target>(
  visit: Visit<Target>,
  failure: Diagnosis,
  request: WalkRequest<Target, never>,
): { control: Control; description: string } | undefined {
  const { route, adjustments } = visit;
  const control = failure.repair;
  if (!control || visit.repaired.includes(control)) return undefined;
  const wanted = request.controls?.(route) ?? {};
  const change = repairFor(failure, {
    maxTokens: adjustments?.maxTokens ?? wanted.maxTokens,
    temperature: adjustments?.dropTemperature ? undefined : wanted.temperature,
    reasoningEffort:
      adjustments?.reasoningEffort === null
        ? undefined
        : (adjustments?.reasoningEffort ?? wanted.reasoningEffort),
  });
  if (!change || request.canAdjust?.(route, change) === false) return undefined;
  visit.repaired = [...visit.repaired, control];
  visit.adjustments = { ...adjustments, ...change };
  if (!failure.hint?.thisRequestOnly)
    visit.unproven = [...(visit.unproven ?? []), { control, sent: wanted, change }];
  return { control, description: describeRepair(control, change) };
}

/** Gives the visit's next attempt the plainest form of a history that the route refused, once. */
export function repairHistory<Target>(
  visit: Visit<Target>,
  { diagnosis, error }: Failure<unknown>,
  fitter: HistoryPlanner<Target> | undefined,
): { control: 'history'; description: string } | undefined {
  if (!diagnosis.historyRejected || !visit.fitting || visit.repaired.includes('history')) return undefined;
  const fitting = fitter?.repair(visit.route, visit.fitting, error);
  if (!fitting) return undefined;
  visit.repaired = [...visit.repaired, 'history'];
  visit.fitting = fitting;
  return { control: 'history', description: 'with earlier turns in their plainest form' };
}

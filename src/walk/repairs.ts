import type { Route } from '../chains/route.ts';
import type { Control, Diagnosis } from '../classify/types.ts';
import type { HistoryPlanner } from '../history/planner.ts';
import type { RouteState } from '../memory/route-state.ts';
import type { AttemptPlan, Resume } from './attempt-plan.ts';
import type { Failure } from './failure.ts';
import type { Adjustments, Controls, WalkRequest } from './request.ts';

const EFFORTS_ASCENDING = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
/** Under half of what was asked, and under this many tokens, is a stub. A model's own cap is rarely one. */
const STUB_TOKENS = 512;
const STUB_TOKENS_OF_A_CAP = 64;

/** The same route once more, with one thing changed. */
export interface Repaired<Target> {
  readonly plan: AttemptPlan<Target>;
  readonly control: Control | 'history';
  readonly description: string;
  /** It would leave room for only a little of the answer. */
  readonly isStub: boolean;
}

/** The highest accepted effort below the rejected one, or null to send none. */
function lowerEffort(rejected: string, accepted: readonly string[] = []): string | null {
  const below = EFFORTS_ASCENDING.slice(0, Math.max(EFFORTS_ASCENDING.indexOf(rejected), 0));
  return below.findLast((effort) => accepted.includes(effort)) ?? null;
}

/** The change that answers a rejected control, if this request sent one that can be changed. */
function changeFor({ repair, hint = {} }: Diagnosis, sent: Controls): Adjustments | undefined {
  switch (repair) {
    case 'temperature':
      return sent.temperature === undefined ? undefined : { dropTemperature: true };
    case 'responseFormat':
      return sent.jsonSchema ? { jsonMode: true } : undefined;
    case 'reasoningEffort':
      if (sent.reasoningEffort === undefined) return undefined;
      return { reasoningEffort: lowerEffort(sent.reasoningEffort, hint.efforts) };
    case 'maxTokens':
      // The limit is renamed or lowered but never dropped, so output cannot run past the caller's.
      if (hint.field) return sent.maxTokens === undefined ? undefined : { maxTokensField: hint.field };
      return hint.cap && hint.cap < (sent.maxTokens ?? Infinity) ? { maxTokens: hint.cap } : undefined;
    default:
      return undefined;
  }
}

function describeChange(control: Control, change: Adjustments): string {
  if (change.jsonMode) return 'in JSON mode, with the schema in the prompt';
  if (change.maxTokensField) return `sending the output limit as ${change.maxTokensField}`;
  if (change.maxTokens) return `lowering the output limit to ${change.maxTokens}`;
  if (change.reasoningEffort) return `lowering the reasoning effort to ${change.reasoningEffort}`;
  return `dropping the ${control === 'temperature' ? 'temperature' : 'reasoning effort'}`;
}

/** Changes a setting that the route rejected, once for each setting. */
export function repairControl<Target>(
  plan: AttemptPlan<Target>,
  failure: Diagnosis,
  request: WalkRequest<Target, never, never>,
): Repaired<Target> | undefined {
  const { route, adjustments } = plan;
  const control = failure.repair;
  if (!control || plan.repaired.includes(control)) return undefined;
  const wanted = request.controls?.(route) ?? {};
  const sent: Controls = {
    ...wanted,
    maxTokens: adjustments?.maxTokens ?? wanted.maxTokens,
    temperature: adjustments?.dropTemperature ? undefined : wanted.temperature,
    reasoningEffort:
      adjustments?.reasoningEffort === null
        ? undefined
        : (adjustments?.reasoningEffort ?? wanted.reasoningEffort),
  };
  const change = changeFor(failure, sent);
  if (!change || request.canAdjust?.(route, change) === false) return undefined;
  const isOneOff = failure.hint?.thisRequestOnly;
  const stubTokens = Math.min(
    isOneOff ? STUB_TOKENS : STUB_TOKENS_OF_A_CAP,
    (sent.maxTokens ?? Infinity) / 2,
  );
  const isStub = (change.maxTokens ?? Infinity) < stubTokens;
  // A tiny cap would leave later, larger requests a stub without their ever trying another route.
  const isKept = !isOneOff && !isStub && (change.maxTokens ?? Infinity) >= STUB_TOKENS_OF_A_CAP;
  return {
    control,
    isStub,
    description: describeChange(control, change),
    plan: {
      ...plan,
      repaired: [...plan.repaired, control],
      adjustments: { ...adjustments, ...change },
      unproven: isKept ? [...plan.unproven, { control, sent: wanted, change }] : plan.unproven,
    },
  };
}

/** Sends the plainest form of a history that the route refused, once. */
export function repairHistory<Target>(
  plan: AttemptPlan<Target>,
  { diagnosis, error }: Failure,
  history: HistoryPlanner<Target> | undefined,
): Repaired<Target> | undefined {
  if (!diagnosis.historyRejected || !plan.fitting || plan.repaired.includes('history')) return undefined;
  const repair = history?.repair(plan.route, plan.fitting, error);
  if (!repair) return undefined;
  return {
    control: 'history',
    isStub: false,
    description: 'with earlier turns in their plainest form',
    plan: {
      ...plan,
      repaired: [...plan.repaired, 'history'],
      fitting: repair.fitting,
      unproven: [...plan.unproven, repair.lesson],
    },
  };
}

/** The changes that a route is known to need, and an output limit that leaves out what is already spent. */
export function adjustmentsFor<Target>(
  route: Route<Target>,
  { limits, stats }: RouteState,
  resume: Resume | undefined,
  { request, callKind }: { request: WalkRequest<Target, never, never>; callKind: string },
  now: number,
): Adjustments | undefined {
  if (!limits && !stats.limits && !resume && route.maxOutputTokens === undefined) return undefined;
  const wanted = request.controls?.(route) ?? {};
  const learned = [stats.limits, limits].flatMap((each) => each?.adjustmentsFor(wanted, callKind, now) ?? []);
  const known: Adjustments | undefined = learned.length > 0 ? Object.assign({}, ...learned) : undefined;
  if (wanted.maxTokens === undefined) return known;
  const left = Math.max(wanted.maxTokens - (resume?.tokensUsed ?? 0), 1);
  const maxTokens = Math.min(left, known?.maxTokens ?? Infinity, route.maxOutputTokens ?? Infinity);
  return maxTokens < wanted.maxTokens ? { ...known, maxTokens } : known;
}

import QuickLRU from 'quick-lru';
import type { Control } from '../classify/types.ts';
import type { Adjustments, Controls } from '../walk/request.ts';

const VALUES_KEPT = 32;
/** Plans and models change, and finding a limit again costs one refused request. */
export const LESSON_LIFE_MS = 3_600_000;

/** A change, and the controls of the request that needed it. */
export interface Repair {
  readonly control: Control;
  readonly sent: Controls;
  readonly change: Adjustments;
}

function repairKey(control: Control, { maxTokens, temperature, reasoningEffort }: Controls): string {
  // An output limit's name is wrong whatever its value; the other controls are wrong value by value.
  if (control === 'maxTokens') return `${control}:${maxTokens === undefined}`;
  // Some models refuse a temperature only while they reason.
  return `${control}:${reasoningEffort}:${control === 'temperature' ? temperature : ''}`;
}

/** The repairs that one key needed on one route. A cap on output holds only for the kind of call that met it. */
export class LearnedLimits {
  readonly #repairs = new QuickLRU<string, { change: Adjustments; until: number }>({ maxSize: VALUES_KEPT });

  remember({ control, sent, change }: Repair, callKind: string, now: number): void {
    // One schema that a route refused says nothing about other schemas.
    if (change.jsonMode) return;
    const isCap = change.maxTokens && sent.maxTokens !== undefined;
    const key = isCap ? 'cap' : repairKey(control, sent);
    this.#repairs.set(change.maxTokens ? `${key}:${callKind}` : key, { change, until: now + LESSON_LIFE_MS });
  }

  /** The changes that a request with these controls is known to need. */
  adjustmentsFor(wanted: Controls, callKind: string, now: number): Adjustments | undefined {
    const known = (key: string): Adjustments | undefined => {
      const repair = this.#repairs.get(key);
      return repair && now < repair.until ? repair.change : undefined;
    };
    const limitKey = repairKey('maxTokens', wanted);
    const cap = known(`cap:${callKind}`);
    const changes = [
      known(limitKey),
      known(`${limitKey}:${callKind}`),
      known(repairKey('reasoningEffort', wanted)),
      known(repairKey('temperature', wanted)),
      (wanted.maxTokens ?? 0) > (cap?.maxTokens ?? Infinity) ? cap : undefined,
    ].filter(Boolean);
    return changes.length > 0 ? Object.assign({}, ...changes) : undefined;
  }
}

import type { Chain } from '../chains/chain.ts';
import type { Route } from '../chains/route.ts';
import { describeCandidates } from '../chains/route-list.ts';
import type { Diagnosis } from '../classify/types.ts';
import type { AttemptRecord, SwitchEvent } from '../events.ts';
import type { HealthRecord } from '../health/store.ts';
import { tallyOf } from '../health/tally.ts';
import { callHook, type Logger } from '../logger.ts';
import type { Cursor } from './cursor.ts';

// Lines are made of route names and codes alone: a provider's message may quote a key or a prompt.

const describeFailure = ({ code, status }: Pick<AttemptRecord, 'code' | 'status'>): string =>
  status === undefined ? `${code}` : `${code}, HTTP ${status}`;

function withoutError(this: SwitchEvent): Omit<SwitchEvent, 'error'> {
  const { error: _error, ...rest } = this;
  return rest;
}

/** Tells the user what one walk did. */
export class Reporter<Target> {
  readonly #chain: Chain<Target>;
  readonly #chainId: string;
  readonly #cursor: Cursor<Target>;

  constructor(chain: Chain<Target>, chainId: string, cursor: Cursor<Target>) {
    this.#chain = chain;
    this.#chainId = chainId;
    this.#cursor = cursor;
  }

  /** Says why a request does not start on its first entry, unless a switch has said so already. */
  startedPast(to: Route<Target>): void {
    const { routeList, ruledOut } = this.#cursor;
    const first = routeList.routes[0];
    if (to === first || !(this.#announceBenched() || ruledOut)) return;
    this.#log('warn', `starting on ${to.name} instead of ${first?.name}; ${this.#list()}`);
  }

  switched(
    from: Route<Target>,
    to: Route<Target>,
    failure: { diagnosis: Diagnosis; error: unknown },
    booked: HealthRecord | undefined,
  ): void {
    const { diagnosis, error } = failure;
    const { code, retryAfterMs } = diagnosis;
    const { role, fallbacks } = this.#chain;
    if (booked) tallyOf(booked).announced = true;
    this.#announceBenched();
    const hint = retryAfterMs === undefined ? '' : `, retry after ${retryAfterMs} ms`;
    this.#log('warn', `${from.name} -> ${to.name} (${describeFailure(diagnosis)}${hint}); ${this.#list()}`);
    const event: SwitchEvent = {
      chain: this.#chainId,
      from: from.name,
      to: to.name,
      code,
      ...(role !== undefined && { role }),
      ...(retryAfterMs !== undefined && { retryAfterMs }),
      candidates: this.#cursor.candidates(),
      error,
    };
    Object.defineProperty(event, 'toJSON', { value: withoutError });
    callHook(() => fallbacks.options.telemetry?.onSwitch?.(event));
    callHook(
      () => fallbacks.options.onSwitch?.(event),
      () => this.#log('error', 'the onSwitch hook threw; the request goes on'),
    );
  }

  repaired(route: Route<Target>, change: string): void {
    this.#log('info', `${route.name} refused the request; trying it again, ${change}`);
  }

  retrying(route: Route<Target>, failure: Diagnosis, delayMs: number): void {
    this.#log('info', `${route.name} failed (${describeFailure(failure)}); trying it again in ${delayMs} ms`);
  }

  exhausted(attempts: readonly AttemptRecord[]): void {
    const tried = attempts.map((attempt) => `${attempt.route} (${describeFailure(attempt)})`).join(', ');
    this.#log('error', `no route answered; tried ${tried}; ${this.#list()}`);
  }

  /** Marks the routes just passed over as told, and says whether any was news. */
  #announceBenched(): boolean {
    const untold = this.#cursor.passedOver
      ?.map(({ record }) => tallyOf(record))
      .filter((tally) => !tally.announced);
    for (const tally of untold ?? []) tally.announced = true;
    return Boolean(untold?.length);
  }

  #list(): string {
    return `candidates: ${describeCandidates(this.#cursor.candidates())}`;
  }

  #log(level: keyof Logger, message: string): void {
    const { role, fallbacks } = this.#chain;
    fallbacks.logger[level](
      `chain ${this.#chainId}${role === undefined ? '' : `, role ${role}`}: ${message}`,
    );
  }
}

import { systemClock } from '../../src/clock.ts';
import { isDrain } from '../../src/health/drain.ts';
import { type HealthRecord, type HealthStore, PROBE_TIMEOUT_MS } from '../../src/health/store.ts';
import type { Logger } from '../../src/logger.ts';
import type { RedisClient } from './driver.ts';
import type { Change, News } from './exchange.ts';
import { fieldOf, RUNNING_MS } from './format.ts';
import { Link, SLOW_MS } from './link.ts';
import { type Copy, Replica, renewalOf } from './replica.ts';
import { askedFor, canTakeOver, turnOf } from './turns.ts';
import { Waits } from './waits.ts';

/** The most that a new instance's first requests wait for the fleet's health, all together. */
const LOADING_MS = 50;
const READY_MS = 2_000;

export interface RedisStore extends HealthStore {
  /** True once the fleet's health is loaded; false if Redis is down or takes over 2 s. Never rejects. */
  readonly ready: Promise<boolean>;
  /** True once Redis has all that this instance learned; false if it is down or takes over 1 s. Never rejects. */
  flush(): Promise<boolean>;
  /** Flushes and stops sharing. The store goes on working from memory, and the client stays open. */
  close(): Promise<void>;
}

export class FleetStore implements RedisStore {
  isClosed = false;
  readonly #replica = new Replica();
  readonly #waits = new Waits();
  readonly #link: Link;
  #isLoaded = false;
  #mayHoldRequests = true;
  #loading: Promise<void> | undefined;
  /** During a full read, the benches held here that Redis has not shown yet. */
  #unconfirmed: Set<Copy> | undefined;

  constructor(client: RedisClient, prefix: string) {
    this.#link = new Link(client, prefix, {
      onNews: (news) => this.#merge(news),
      onRest: (isInStep) => {
        this.#mayHoldRequests = false;
        this.#isLoaded ||= isInStep;
        this.#waits.finish(isInStep);
      },
    });
  }

  get loading(): Promise<void> | undefined {
    if (!this.#mayHoldRequests || !this.#link.isUp) return undefined;
    this.#link.wake();
    this.#loading ??= this.#waits.upTo(LOADING_MS).then(() => {
      this.#mayHoldRequests = false;
    });
    return this.#loading;
  }

  get ready(): Promise<boolean> {
    this.#link.wake();
    return this.#isLoaded || !this.#link.isUp ? Promise.resolve(this.#isLoaded) : this.#waits.upTo(READY_MS);
  }

  async flush(): Promise<boolean> {
    return this.#link.outbox.isEmpty || (this.#link.isUp && this.#waits.upTo(SLOW_MS));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.flush();
    this.#link.close();
  }

  attach(logger: Logger): void {
    this.#link.outage.attach(logger);
  }

  get(scope: string, routeId: string): HealthRecord | undefined {
    const copy = this.#replica.find(scope, routeId);
    if (!copy) return undefined;
    if (copy.until > 0 && !isDrain(copy)) this.#noteUse(copy);
    return this.#replica.name(copy, scope);
  }

  set(record: HealthRecord): void {
    this.#offer(this.#replica.book(record));
  }

  delete(scope: string, routeId: string): void {
    // A reset of everything passes back the hashes that `records` gave it.
    const copy = this.#replica.find(scope, routeId) ?? this.#replica.findHashed(scope, routeId);
    if (!copy) return;
    this.#replica.remove(copy);
    this.#send(copy, { clear: [copy.baseId, copy.id] });
  }

  records(scope?: string): Iterable<HealthRecord> {
    return this.#replica.records(scope);
  }

  claimProbe(record: HealthRecord): (() => void) | undefined {
    const copy = this.#replica.find(record.scope, record.routeId);
    const free = copy && this.#hasTurn(copy) && this.#replica.claimProbe(copy);
    if (!copy || !free) return undefined;
    const run = (): void => this.#send(copy, { probe: 'run' });
    const renewal = setInterval(run, RUNNING_MS / 3).unref();
    const limit = setTimeout(() => clearInterval(renewal), PROBE_TIMEOUT_MS - RUNNING_MS).unref();
    run();
    return () => {
      clearInterval(renewal);
      clearTimeout(limit);
      free();
      this.#send(copy, { probe: 'end' });
    };
  }

  /** A call wants a route that is benched. */
  #noteUse(copy: Copy): void {
    const { lease } = copy;
    const now = systemClock.now();
    // Under `revertPolicy: never` a record stays in use long after its bench has run out.
    if (now > copy.renewAt) this.#offer(copy);
    if (!lease || !canTakeOver(lease, this.#link.instance) || !this.#link.isUp) return;
    copy.lease = askedFor(lease, now);
    this.#send(copy, { probe: 'take' });
  }

  /** Answers from the lease as last seen. If the lease is going spare, asks for it on behalf of a later request. */
  #hasTurn(copy: Copy): boolean {
    const { lease } = copy;
    if (!lease || !this.#link.isUp) return true;
    const now = systemClock.now();
    const turn = turnOf(lease, this.#link.instance, now);
    if (turn !== 'spare') return turn === 'mine';
    copy.lease = askedFor(lease, now);
    this.#send(copy, { probe: 'ask' });
    return false;
  }

  #merge({ entries, isFromStart, hasMore }: News): void {
    const replica = this.#replica;
    if (isFromStart) this.#unconfirmed = new Set(replica.copies());
    for (const entry of entries) {
      const held = replica.findHashed(entry.scope, entry.routeId);
      if (held) this.#unconfirmed?.delete(held);
      if (!this.#link.outbox.hasVerdict(fieldOf(entry.scope, entry.routeId))) replica.adopt(entry);
    }
    if (hasMore) return;
    for (const copy of this.#unconfirmed ?? []) {
      copy.lease = undefined;
      const isCurrent = replica.findHashed(copy.scope, copy.routeId) === copy;
      if (isCurrent && copy.until > systemClock.now()) this.#offer(copy);
    }
    this.#unconfirmed = undefined;
  }

  #offer(copy: Copy): void {
    copy.renewAt = renewalOf(copy.until);
    this.#send(copy, { failure: { id: copy.id, record: copy } });
  }

  #send({ scope, routeId }: Copy, change: Change): void {
    this.#link.send(fieldOf(scope, routeId), change);
  }
}

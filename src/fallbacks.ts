import { findChain } from './chains/chain.ts';
import { type Clock, systemClock } from './clock.ts';
import { resolveWildcards, routeLabel, routeName } from './config/entries.ts';
import {
  type ConfigInput,
  DEFAULT_POLICY,
  type PolicyInput,
  parseConfig,
  parsePolicy,
} from './config/index.ts';
import { declaredLists } from './config/lists.ts';
import { didYouMean } from './config/near-miss.ts';
import { triggerCodeWarnings } from './config/policy.ts';
import { listProblems } from './config/problems.ts';
import type { ChainConfig, Config, Entry, TimeSlot } from './config/types.ts';
import { FallchainError } from './errors.ts';
import { memoryStore } from './health/memory-store.ts';
import { type BenchedRoute, benchedRoutes } from './health/status.ts';
import type { HealthStore } from './health/store.ts';
import { callHook, guardLogger, type Logger } from './logger.ts';
import { boundedScope, RouteMemory } from './memory/route-memory.ts';
import { type RuntimeOptions, splitOptions } from './options.ts';
import { type RunOptions, type RunTask, runOnChain } from './run.ts';
import { activeSlot } from './slots/index.ts';

export type FallbacksOptions = ConfigInput & RuntimeOptions;

/** For inline chains: policy keys and runtime options, or a `fallbacks` object to share both and its health. */
export type InlineOptions = (PolicyInput & RuntimeOptions) | Fallbacks;

const DEFAULT_DRAIN_MS = 3_600_000;
const INLINE_ROUTES_KEPT = 10_000;

const isParsed = (config: ConfigInput | Config): config is Config =>
  typeof config === 'object' && config !== null && 'warnings' in config && 'policy' in config;

function addNames(names: Set<string>, entries: readonly Entry[]): void {
  for (const entry of entries) names.add(routeLabel(entry)).add(routeName(entry));
}

/** A config and what has been learned about its routes. It serves any number of hosts. */
export class Fallbacks {
  readonly options: RuntimeOptions;
  readonly logger: Logger;
  readonly store: HealthStore;
  readonly memory: RouteMemory;
  #config: Config;
  readonly #slotInForce = new Map<string, string | undefined>();
  readonly #inlineRoutes = new Set<string>();
  readonly #cleanups: (() => unknown)[] = [];

  constructor(config: Config, options: RuntimeOptions = {}, clock: Clock = systemClock) {
    this.options = options;
    this.logger = guardLogger(options.logger);
    this.store = options.store ?? memoryStore();
    this.memory = RouteMemory.of(this.store, clock);
    this.#config = config;
    this.#use(config);
    this.store.attach?.(this.logger);
    callHook(() => options.telemetry?.attach?.(this));
  }

  get config(): Config {
    return this.#config;
  }

  /** Takes settings as `createFallbacks` does, for the calls that start from now on. Health is kept. */
  replaceConfig(config: ConfigInput | Config): void {
    this.#use(isParsed(config) ? config : parseConfig(config));
  }

  #use(config: Config): void {
    this.#config = config;
    for (const warning of config.warnings) this.logger.warn(warning);
  }

  /** What is benched, why and until when: in one scope, or in all. */
  status(scope?: string): BenchedRoute[] {
    return benchedRoutes(this.memory, this.#config.policy, scope && boundedScope(scope));
  }

  /** Forgets the health and the learned limits of one scope, or of all. With no scope it also ends drains. */
  reset(scope?: string): void {
    this.memory.reset(scope);
  }

  /** Makes a route the last resort of every chain, for every tenant and on every instance of a fleet. */
  async drain(route: string, { forMs = DEFAULT_DRAIN_MS }: { forMs?: number } = {}): Promise<void> {
    const known = new Set(this.#inlineRoutes);
    for (const entries of declaredLists(this.#config)) addNames(known, resolveWildcards(entries));
    if (!known.has(route)) {
      const hint = typeof route === 'string' ? didYouMean(route, [...known]) : '';
      throw new FallchainError('INVALID_CONFIG', `No chain has the route ${JSON.stringify(route)}${hint}`);
    }
    if (typeof forMs !== 'number' || !(forMs > 0))
      throw new FallchainError(
        'INVALID_CONFIG',
        'A drain\'s "forMs" must be a number of milliseconds above 0.',
      );
    await this.store.loading;
    const now = this.memory.clock.now();
    this.memory.health.drain(route, now + forMs, now);
    this.logger.info(`${route} is drained for ${forMs} ms`);
    await this.store.flush?.();
  }

  /** Walks a chain with a client of your own. `task` is called for each attempt. */
  run<Result>(chainId: string, task: RunTask<Result>, options?: RunOptions): Promise<Result> {
    return runOnChain(this, chainId, task, options);
  }

  /** Lets `drain` tell an inline chain's route from a slip. */
  noteInlineEntries(entries: readonly Entry[]): void {
    if (this.#inlineRoutes.size < INLINE_ROUTES_KEPT) addNames(this.#inlineRoutes, entries);
  }

  chain(id: string): ChainConfig {
    return findChain(this.#config, id);
  }

  /** The entries in force at `now`. A change of slot is logged once. */
  entriesAt(chain: ChainConfig, now?: number): readonly Entry[] {
    if (chain.timeSlots.length === 0) return chain.entries;
    const slot = activeSlot(chain.timeSlots, now ?? Date.now());
    if (this.#slotInForce.get(chain.id) !== slot?.name) this.#enterSlot(chain, slot);
    return slot?.chain ?? chain.entries;
  }

  onClose(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  /** Ends running probes, and stops watching the config file. A store is the caller's to close. */
  async close(): Promise<void> {
    for (const probe of this.memory.probes) probe.cancel();
    await Promise.all(this.#cleanups.splice(0).map((cleanup) => cleanup()));
  }

  #enterSlot(chain: ChainConfig, slot: TimeSlot | undefined): void {
    this.#slotInForce.set(chain.id, slot?.name);
    this.logger.info(
      `chain ${chain.id}: ${slot ? `time slot ${slot.name} is` : 'its own entries are'} in force`,
    );
  }
}

export function createFallbacks(options: FallbacksOptions = {}): Fallbacks {
  const { runtime, settings } = splitOptions(options);
  return new Fallbacks(parseConfig(settings), runtime);
}

export function inlineFallbacks(options?: InlineOptions): Fallbacks {
  if (options && 'memory' in options) return options;
  const { runtime, settings } = splitOptions(options ?? {});
  const policy = Object.keys(settings).length === 0 ? DEFAULT_POLICY : parsePolicy(settings);
  const warnings = policy.triggerCodes ? listProblems(triggerCodeWarnings(policy.triggerCodes)) : [];
  return new Fallbacks({ chains: [], roles: [], providers: {}, policy, warnings }, runtime);
}

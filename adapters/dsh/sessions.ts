import type { Context } from '@deepseek-ai/cordis';
import type { Session, SessionId } from '@deepseek-ai/dsh-session';
import { Fallbacks } from '../../src/fallbacks.ts';
import { memoryStore } from '../../src/health/memory-store.ts';
import type { HealthStore } from '../../src/health/store.ts';
import type { BenchedRoute, ChainSpec, Config } from '../../src/index.ts';
import { type Announcer, type Level, loggerOf } from './announce.ts';
import { onCredentialChange } from './compat.ts';
import type { LiveConfig } from './config.ts';
import { type Cause, loggedSwitches, type RecentSwitch } from './rows.ts';

const SWITCHES_KEPT = 10;

/** What a step's failed tries mean for its next one. */
export interface RetryHints {
  /** These routes have failed the step, and go last. */
  readonly failed: ReadonlyMap<string, Cause>;
  /** dsh could not make the prompt fit, so an overflow moves on to a larger window. */
  readonly passesOverflow: boolean;
}

interface Shared {
  readonly ctx: Context;
  readonly config: LiveConfig;
  readonly announcer: Announcer;
  readonly store: HealthStore;
}

/** `timer` and `half-open` keep health for each session, and `adaptive` for the whole process. */
export const sharesHealth = ({ policy }: Config, chain?: ChainSpec): boolean =>
  (chain?.policy?.recovery ?? policy.recovery) === 'adaptive';

/** What the plugin knows of one session, and what it has told it. */
export class SessionState {
  /** Oldest first. */
  readonly switches: RecentSwitch[];
  /** For each first model that is out, what the session was last told: who answers, or that nobody does. */
  readonly outages: Map<string, RecentSwitch | 'no answer'>;
  /** The time slot that each chain was last seen in. */
  readonly slots: Map<string, string | undefined> = new Map();
  role: string | undefined;
  /** From the latest failed call of a turn. They become `retry` if dsh tries the step again. */
  lastFailure: (RetryHints & { readonly hasLargerWindow: boolean }) | undefined;
  retry: RetryHints | undefined;
  readonly #shared: Shared;
  readonly #session: Session | undefined;
  readonly #byHealth = new Map<boolean, Fallbacks>();
  readonly #warned = new Set<string>();

  constructor(shared: Shared, session: Session | undefined) {
    const logged = session && loggedSwitches(session);
    this.#shared = shared;
    this.#session = session;
    this.switches = logged?.all.slice(-SWITCHES_KEPT) ?? [];
    this.outages = logged?.open ?? new Map();
  }

  /** The health that this session's calls to the chain go by. */
  fallbacksFor(chain?: ChainSpec): Fallbacks {
    const { ctx, config, announcer, store } = this.#shared;
    const isShared = sharesHealth(config.current, chain);
    const id = this.#session?.id;
    const fallbacks =
      this.#byHealth.get(isShared) ??
      new Fallbacks(config.current, {
        ...(isShared && { store }),
        logger: loggerOf((level, line) => announcer.log(level, line, id)),
        onSwitch: (event) => ctx.parallel('llm-fallbacks/switch', event, id),
      });
    this.#byHealth.set(isShared, fallbacks);
    if (fallbacks.config !== config.current) fallbacks.replaceConfig(config.current);
    return fallbacks;
  }

  benched(): BenchedRoute[] {
    const { current } = this.#shared.config;
    const inUse = new Set([undefined, ...current.chains].map((chain) => this.fallbacksFor(chain)));
    return [...inUse].flatMap((fallbacks) => fallbacks.status());
  }

  addSwitch(change: RecentSwitch): void {
    if (this.switches.push(change) > SWITCHES_KEPT) this.switches.shift();
  }

  show(level: Level, lines: readonly string[]): void {
    this.#shared.announcer.show(level, lines, this.#session);
  }

  /** False if the session has seen this line before. */
  showOnce(level: Level, line: string): boolean {
    if (this.#warned.has(line)) return false;
    this.#warned.add(line);
    this.show(level, [line]);
    return true;
  }

  readonly warnOnce = (line: string): void => {
    if (this.showOnce('warn', line)) this.fallbacksFor().logger.warn(line);
  };
}

/** Each live session's state. Calls that belong to no live session share one more. */
export class Sessions {
  readonly #shared: Shared;
  readonly #states = new Map<string | undefined, SessionState>();

  constructor(ctx: Context, config: LiveConfig, announcer: Announcer) {
    const store = memoryStore();
    this.#shared = { ctx, config, announcer, store };
    ctx.on('session/disposed', ({ id }) => void this.#states.delete(id), { global: true });
    const ofProcess = new Fallbacks(config.current, { store });
    // A new key may be the cure for a bench, and the user should not have to wait for a probe.
    onCredentialChange(ctx, () => ofProcess.reset());
    // Probes outlive their calls, and must not outlive the plugin.
    ctx.effect(() => () => ofProcess.close());
  }

  peek(id: string | undefined): SessionState | undefined {
    return this.#states.get(id);
  }

  /** The state of the session that a person reads: this one, or the live ancestor that began a subagent's work. */
  topmostOf(id: SessionId | undefined): SessionState {
    const sessions = this.#shared.ctx.get('sessions');
    const header = id && sessions?.get(id)?.header;
    const parent = header && header.origin === 'subagent' ? header.parentSession : undefined;
    return parent && sessions?.get(parent) ? this.topmostOf(parent) : this.of(id);
  }

  of(id: SessionId | undefined): SessionState {
    const known = this.#states.get(id);
    if (known) return known;
    const session = id && this.#shared.ctx.get('sessions')?.get(id);
    if (id !== undefined && !session) return this.of(undefined);
    const state = new SessionState(this.#shared, session || undefined);
    this.#states.set(id, state);
    return state;
  }
}

import { type Context, Service } from '@deepseek-ai/cordis';
import type { SessionId } from '@deepseek-ai/dsh-session';
import type { RoleInput } from '../../src/config/index.ts';
import { type BenchedRoute, type ChainConfig, type RoleConfig, rolesOf } from '../../src/index.ts';
import { type LiveConfig, parseSection } from './config.ts';
import type { RecentSwitch } from './rows.ts';
import type { EffectiveRole, Seed, SeedOutcome, SeedRevertOutcome, Seeds } from './seeds.ts';
import type { Sessions } from './sessions.ts';

export const SERVICE = 'llm-fallbacks';

declare module '@deepseek-ai/cordis' {
  interface Context {
    'llm-fallbacks': FallbacksService;
  }
}

export interface FallbacksStatus {
  chains: ChainConfig[];
  /** Why the stored settings are not in force, if they are not. */
  problem: string | undefined;
  role: string | undefined;
  benched: BenchedRoute[];
  /** The last ten, oldest first. */
  switches: RecentSwitch[];
}

/** Where a role runs is the user's choice, so a plugin declares no chain. */
export type DeclaredRole = Pick<RoleInput, 'id' | 'persona' | 'description'>;

interface Parts {
  config: LiveConfig;
  sessions: Sessions;
  seeds: Seeds;
}

/** What other plugins inject. cordis hands each a proxy whose `ctx` is that plugin's, so no field is `#private`. */
export class FallbacksService extends Service {
  private readonly parts: Parts;

  constructor(ctx: Context, parts: Parts) {
    super(ctx, SERVICE);
    this.parts = parts;
  }

  /** A copy. Without the id of a live session, it is about the calls that belong to none. */
  status(sessionId?: string): FallbacksStatus {
    const { config, sessions } = this.parts;
    const state = sessions.of(sessionId as SessionId | undefined);
    return structuredClone({
      chains: [...config.current.chains],
      problem: config.problem,
      role: state.role,
      benched: state.benched(),
      switches: state.switches,
    });
  }

  /** Every role that a dispatch can name: the user's, other plugins' and the bundled ones. */
  roles(): RoleConfig[] {
    return structuredClone(rolesOf(this.parts.config.current));
  }

  /** The roles last until the calling plugin stops, or calls the function returned. Throws on a bad role. */
  declareRoles(roles: readonly DeclaredRole[]): () => void {
    const list = roles.map(({ id, persona, description }) => ({ id, persona, description }));
    const declared = parseSection({ roles: { list } }).roles;
    const dispose = this.ctx.effect(() => this.parts.config.declareRoles(declared));
    return () => void dispose();
  }

  /** Replaces the roles that were declared under the same `set`. They outlast the calling plugin. */
  async declareSeeds(seeds: readonly Seed[], options?: { set?: string }): Promise<SeedOutcome> {
    return this.parts.seeds.declare(seeds, options?.set);
  }

  getEffectiveRoles(): { roles: EffectiveRole[] } {
    return { roles: this.parts.seeds.effectiveRoles() };
  }

  /** Takes the user's own persona for a seeded role out of the settings. */
  revertSeededPersona(id: string): Promise<SeedRevertOutcome> {
    return this.parts.seeds.revert(id);
  }

  /** The role that a live subagent was dispatched as. */
  getAgentRole(agentId: string): string | null {
    const dispatched = this.ctx.get('agents')?.get(agentId as SessionId)?.options.fallchain?.role;
    return dispatched ?? this.parts.sessions.peek(agentId)?.role ?? null;
  }
}

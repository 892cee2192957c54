/** Roles that the companion plugins of dsh-llm-fallbacks declare, under that plugin's names and rules. */
import type { Context } from '@deepseek-ai/cordis';
import { type Logger, type RoleConfig, rolesOf } from '../../src/index.ts';
import type { LiveConfig } from './config.ts';
import { NAMESPACE } from './settings.ts';

export interface Seed {
  id: string;
  persona: string;
}

export interface SeedOutcome {
  applied: string[];
  skipped: { id: string; reason: 'invalid-id' | 'reserved-id' | 'duplicate-in-batch' }[];
  /** The role keeps another persona: the user's, or the bundled one. */
  conflicts: { id: string; kind: 'persona-source' }[];
}

export interface EffectiveRole extends Seed {
  /** The id of the role's chain. */
  chain?: string;
  seeded: boolean;
  personaOverridden: boolean;
  /** `bundled`, `user`, `external`, or the name of the set that declares the role. */
  source: string;
  seedPersona?: string;
}

export type SeedRevertOutcome =
  | { reverted: true; persona: string }
  | { reverted: false; reason: 'not-seeded' | 'row-absent' | 'settings-unavailable' };

const ROLE_ID = /^[a-z0-9-]{1,32}$/;
const UNNAMED = 'external';
const RESERVED_SETS = ['', 'bundled', 'user', UNNAMED];

function whySkipped(id: unknown, taken: string[]): SeedOutcome['skipped'][number]['reason'] | undefined {
  if (typeof id !== 'string' || !ROLE_ID.test(id)) return 'invalid-id';
  if (id === 'inherit') return 'reserved-id';
  return taken.includes(id) ? 'duplicate-in-batch' : undefined;
}

/** Seeds are kept in memory under the user's own roles, so declaring one never writes to the settings. */
export class Seeds {
  readonly #ctx: Context;
  readonly #config: LiveConfig;
  readonly #log: Logger;
  /** The set that was declared last comes last, and wins. */
  readonly #sets = new Map<string, { seeds: Seed[]; takeBack(): void }>();

  constructor(ctx: Context, config: LiveConfig, log: Logger) {
    this.#ctx = ctx;
    this.#config = config;
    this.#log = log;
  }

  declare(batch: readonly Seed[], set: unknown): SeedOutcome {
    const outcome: SeedOutcome = { applied: [], skipped: [], conflicts: [] };
    const seeds: Seed[] = [];
    for (const { id, persona } of batch) {
      const reason = whySkipped(id, outcome.applied);
      if (reason) {
        outcome.skipped.push({ id, reason });
        this.#log.warn(`a plugin's role ${JSON.stringify(id)} is left out (${reason})`);
        continue;
      }
      outcome.applied.push(id);
      seeds.push({ id, persona: String(persona ?? '') });
    }
    const name = this.#nameOf(set);
    this.#sets.get(name)?.takeBack();
    this.#sets.delete(name);
    const bundled = new Set(this.#bundled().map(({ id }) => id));
    const takeBack = this.#config.declareRoles(seeds.filter(({ id }) => !bundled.has(id)));
    this.#sets.set(name, { seeds, takeBack });
    const personas = new Map(rolesOf(this.#config.current).map(({ id, persona }) => [id, persona]));
    for (const { id, persona } of seeds)
      if (personas.get(id) !== persona) outcome.conflicts.push({ id, kind: 'persona-source' });
    return outcome;
  }

  effectiveRoles(): EffectiveRole[] {
    const defaults = this.#defaults();
    return rolesOf(this.#config.current).map(({ id, persona = '', chain }) => {
      const seed = defaults.get(id);
      return {
        id,
        persona,
        ...(chain && { chain: chain.id }),
        seeded: seed !== undefined,
        personaOverridden: seed !== undefined && seed.seedPersona !== persona,
        source: 'user',
        ...seed,
      };
    });
  }

  async revert(id: string): Promise<SeedRevertOutcome> {
    const role = this.effectiveRoles().find((candidate) => candidate.id === id);
    if (role?.seedPersona === undefined) return { reverted: false, reason: 'not-seeded' };
    const persona = role.seedPersona;
    if (!role.personaOverridden) return { reverted: true, persona };
    const settings = this.#ctx.get('settings');
    const stored = settings?.describe().find(({ ns }) => ns === NAMESPACE);
    if (!settings || !stored) return { reverted: false, reason: 'settings-unavailable' };
    const rows = (stored.value as { roles?: { list?: Partial<Seed>[] } }).roles?.list ?? [];
    if (!rows.some((row) => row.id === id)) return { reverted: false, reason: 'row-absent' };
    const list = rows.map((row) => {
      if (row.id !== id) return row;
      const { persona: _own, ...rest } = row;
      // A user's row replaces a bundled role whole, and only lies over a seed.
      return role.source === 'bundled' ? { ...rest, persona } : rest;
    });
    await settings.update(NAMESPACE, { roles: { list } }, stored.revision);
    return { reverted: true, persona };
  }

  #bundled(): RoleConfig[] {
    return rolesOf({ roles: [], policy: this.#config.current.policy });
  }

  #defaults(): Map<string, { source: string; seedPersona: string }> {
    const sets = [...this.#sets, ['bundled', { seeds: this.#bundled() }] as const];
    return new Map(
      sets.flatMap(([source, { seeds }]) =>
        seeds.map(({ id, persona = '' }) => [id, { source, seedPersona: persona }] as const),
      ),
    );
  }

  #nameOf(set: unknown): string {
    if (set === undefined) return UNNAMED;
    if (typeof set === 'string' && !RESERVED_SETS.includes(set.trim())) return set.trim();
    this.#log.warn(
      `a plugin's roles cannot have the set ${JSON.stringify(set)}, so they count as ${UNNAMED}`,
    );
    return UNNAMED;
  }
}

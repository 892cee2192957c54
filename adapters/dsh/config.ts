import { parseConfig } from '../../src/config/index.ts';
import { declaredLists } from '../../src/config/lists.ts';
import type { Config, Pin, RoleConfig } from '../../src/index.ts';
import { bindingError } from '../../src/internal.ts';

/** Dropping the endpoint or key instead would send the work somewhere that the user did not choose. */
export function assertNoOwnEndpoint(route: Pin): void {
  if ((route.baseUrl ?? route.keyEnv ?? route.apiKey) === undefined) return;
  throw bindingError(
    { provider: route.provider ?? 'delegation', model: route.model ?? '*' },
    "dsh cannot apply a route's own baseUrl or key. Add the endpoint as a provider, under " +
      'Settings > Models or llm-pi-ai.providers, and name that provider here.',
  );
}

/** Refuses what the core allows and dsh cannot do. */
export function assertRunsOnDsh(config: Config): void {
  const { pin = {} } = config.delegation ?? {};
  for (const route of [...declaredLists(config).flat(), pin]) assertNoOwnEndpoint(route);
}

export function parseSection(section: unknown): Config {
  const config = parseConfig(section, { host: 'dsh' });
  assertRunsOnDsh(config);
  return config;
}

/** The config in force: the last good settings, with the roles that other plugins declare. */
export class LiveConfig {
  /** Has no warnings, so that a session does not repeat them. */
  current: Config = parseSection({});
  /** The last good settings alone. */
  written: Config = this.current;
  /** Why the stored settings are not in force, if they are not. */
  problem: string | undefined;
  /** The stored settings are refused, and no earlier ones stand in for them. */
  unusable: { delegates: boolean } | undefined;
  readonly #declaredRoles = new Set<readonly RoleConfig[]>();
  readonly #listeners: (() => void)[] = [];

  /** With neither chains nor a `delegation` section, the plugin does nothing. */
  get active(): boolean {
    return this.written.chains.length > 0 || this.written.delegation !== undefined;
  }

  accept(config: Config): void {
    this.written = config;
    this.problem = undefined;
    this.unusable = undefined;
    this.#publish();
  }

  refuse(problem: string, section: { delegation?: unknown }): void {
    this.problem = problem;
    if (!this.active) this.unusable = { delegates: Boolean(section.delegation) };
    this.#publish();
  }

  /** Returns the function that takes the roles back. */
  declareRoles(roles: readonly RoleConfig[]): () => void {
    this.#declaredRoles.add(roles);
    this.#publish();
    return () => {
      if (this.#declaredRoles.delete(roles)) this.#publish();
    };
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #publish(): void {
    // The user's keys win one by one, so that giving a plugin's role a chain keeps its persona.
    const roles = new Map<string, RoleConfig>();
    for (const role of [...this.#declaredRoles, this.written.roles].flat())
      roles.set(role.id, { ...roles.get(role.id), ...role });
    this.current = { ...this.written, roles: [...roles.values()], warnings: [] };
    for (const listener of this.#listeners) listener();
  }
}

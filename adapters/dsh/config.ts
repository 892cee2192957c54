import { bindingError } from '../../src/chains/route-request.ts';
import { entriesFault } from '../../src/config/chains.ts';
import { declaredLists } from '../../src/config/lists.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { isHarmless } from '../../src/config/schema/routing-keys.ts';
import { isBlank } from '../../src/config/schema/structure.ts';
import type { ChainConfig, Config, Pin, RoleConfig } from '../../src/config/types.ts';
import { DSH_RULES, tailFault } from './rules.ts';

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

/** Parses strictly, for settings that come from a program and not from a person. */
export const parseSection = (section: unknown): Config =>
  parseConfig(section, { host: { ...DSH_RULES, lenient: false } });

function faultOf(chain: ChainConfig, { policy }: Config): string | undefined {
  const fault = entriesFault(chain.entries);
  return fault ? `The chain ${chain.id} ${fault}.` : tailFault(chain, policy);
}

/** The settings that may decide where a child runs, misplaced ones included, as text to compare. */
function childSettings(section: object): string {
  const decides = ([key, value]: [string, unknown]): boolean => {
    if (isBlank(value) || isHarmless(key, value)) return false;
    if (key === 'roles') return /"chain"|"delegation"/.test(JSON.stringify(value));
    return (
      !['chains', 'rootChain', 'timeSlots'].includes(key) || JSON.stringify(value).includes('"delegation"')
    );
  };
  return JSON.stringify(
    Object.entries(section)
      .filter(decides)
      .sort(([a], [b]) => a.localeCompare(b)),
  );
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
  unusable = false;
  /** The refused settings may pin children that those in force do not. */
  blocksDispatch = false;
  #childSettings = childSettings({});
  readonly #declaredRoles = new Set<readonly RoleConfig[]>();
  readonly #listeners: (() => void)[] = [];

  /** With no chain, no role that names one and no `delegation` section, the plugin does nothing. */
  get active(): boolean {
    const { chains, roles, delegation } = this.written;
    return (
      chains.length > 0 || delegation !== undefined || roles.some((role) => role.chain ?? role.missingChain)
    );
  }

  /** The config that a section gives. Throws if it is invalid, or breaks a chain while the settings in force have one that works. */
  check(section: object): Config {
    const config = parseConfig({ fallbacks: section }, { host: DSH_RULES });
    assertRunsOnDsh(config);
    const { written } = this;
    const broken = new Set(written.chains.filter((chain) => faultOf(chain, written)).map(({ id }) => id));
    const fault = config.chains.map((chain) => !broken.has(chain.id) && faultOf(chain, config)).find(Boolean);
    if (fault && broken.size < written.chains.length) throw new Error(fault);
    const tails = config.chains.flatMap((chain) => tailFault(chain, config.policy) ?? []);
    return { ...config, warnings: [...config.warnings, ...tails] };
  }

  /** Puts a section in force, or refuses it. */
  load(section: object, warnings: readonly string[] = []): void {
    try {
      this.written = this.check(section);
    } catch (error) {
      this.refuse((error as Error).message, section);
      return;
    }
    this.warn(warnings);
    this.#childSettings = childSettings(section);
    this.problem = undefined;
    this.unusable = this.blocksDispatch = false;
    this.#publish();
  }

  /** `mayHideDelegation` is for a file that could not be read as far as its sections. */
  refuse(cause: string, section: object, mayHideDelegation = false): void {
    const { delegation } = this.written;
    const outcome = this.active ? 'the last good ones stay in force' : 'nothing falls back';
    const isChanged = ![childSettings({}), this.#childSettings].includes(childSettings(section));
    const causes = cause.replace(/\n\s*/, ' ').replace(/\n\s*/g, '; ');
    this.problem = `The fallbacks settings are refused, so ${outcome}. ${causes}`;
    this.unusable = !this.active;
    this.blocksDispatch = !delegation?.pin && (isChanged || (mayHideDelegation && !delegation));
    this.#publish();
  }

  warn(warnings: readonly string[]): void {
    this.written = { ...this.written, warnings: [...this.written.warnings, ...warnings] };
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

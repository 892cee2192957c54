/** The provider name under which chains themselves are addressed. */
export const CHAIN_PROVIDER = 'FallbacksChain';

/** What a dispatch writes to ask for no role. */
export const NO_ROLE = 'inherit';

/** Milliseconds, or `false` for no limit. */
export type TimeLimit = number | false;

/** When the next route starts beside an attempt that is silent: as learned, after milliseconds, or never. */
export type HedgeDelay = 'auto' | number | false;

/** What an entry may say about its route, in a file or beside a model object. */
export interface RouteSettings {
  /** Keeps the health of two otherwise equal entries apart. */
  id?: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  firstOutputTimeoutMs?: TimeLimit;
  idleTimeoutMs?: TimeLimit;
  hedgeAfterMs?: HedgeDelay;
  /** A pool member's share of the load. 1 by default. */
  weight?: number;
  /** Names the space of an embedding model's vectors. Members with the same name may stand in for each other. */
  vectorSpace?: string;
  /** `false` accepts a stream that ends without a finish marker. */
  requireFinish?: boolean;
  /** Request options for this route alone, in the host's own spelling. */
  options?: Readonly<Record<string, unknown>>;
}

export interface Entry extends RouteSettings {
  provider: string;
  /** `*` stands for the nearest earlier exact entry's model. */
  model: string;
  baseUrl?: string;
  keyEnv?: string;
  apiKey?: string;
  /** The host's model object, in an inline chain. Never set from a file. */
  instance?: object;
  /** Neighbours with the same value are the members of one pool. */
  pool?: string;
  /** The model was filled in for a `*`, so the provider may not have it. */
  fromWildcard?: boolean;
}

export type SlotPreset = 'liang-peak' | 'liang-valley' | 'glm-peak' | 'glm-valley';

export interface PresetSlot {
  kind: 'preset';
  preset: SlotPreset;
  name: string;
  chain: readonly Entry[];
}

export interface CustomSlot {
  kind: 'custom';
  name: string;
  /** Minutes after local midnight. */
  start: number;
  end: number;
  /** 0 is Sunday; empty is every day. */
  days: readonly number[];
  tz: string;
  chain: readonly Entry[];
}

export type TimeSlot = PresetSlot | CustomSlot;

export interface ChainConfig {
  id: string;
  label?: string;
  entries: readonly Entry[];
  timeSlots: readonly TimeSlot[];
  /** The policy keys that stand on this chain. */
  policy?: Partial<Policy>;
}

export interface RoleConfig {
  id: string;
  persona?: string;
  /** Tells a dispatching model when to choose the role. */
  description?: string;
  /** The chain that the role points at, or its own. */
  chain?: ChainConfig;
  /** The role names this chain, which is not there. Its dispatches fail, and do not inherit another. */
  missingChain?: string;
}

export interface Pin {
  provider?: string;
  model?: string;
  baseUrl?: string;
  keyEnv?: string;
  apiKey?: string;
  options?: RouteSettings['options'];
}

export interface Delegation {
  /** Present only when the section names a provider, a model or a base URL. */
  pin?: Pin;
  /** The chain that the pin names, as a model of the chains' provider. */
  pinnedChain?: ChainConfig;
  /** The usable entries; empty for a declared `[]`. `malformed` covers a list with no usable entry. */
  fallbackProviders: readonly Entry[] | 'absent' | 'malformed';
}

export interface ProviderConfig {
  baseUrl: string;
  keyEnv?: string;
  apiKey?: string;
}

export interface Policy {
  /** Upper case, with `ALL` for every failure. Undefined is the libraries' default. */
  triggerCodes: readonly string[] | undefined;
  cooldownMs: number;
  recovery: 'timer' | 'half-open' | 'adaptive';
  revertPolicy: 'cooldown-expiry' | 'never';
  maxSwitchesPerStep: number;
  firstOutputTimeoutMs: TimeLimit;
  idleTimeoutMs: TimeLimit;
  hedgeAfterMs: HedgeDelay;
  deadlineMs: TimeLimit;
  resume: boolean;
  /** Per-call headers and query parameters that may go to any origin, in lower case. */
  sharedHeaders: readonly string[];
  retries: number;
  commit: 'first-output' | 'complete';
  fitHistory: boolean;
  presets: 'bundled' | 'none';
  requireOfficialTail: boolean;
}

/** A validated config with its defaults filled in. Treated as immutable. */
export interface Config {
  chains: readonly ChainConfig[];
  /** The user's own roles, without the bundled ones. */
  roles: readonly RoleConfig[];
  delegation?: Delegation;
  providers: Readonly<Record<string, ProviderConfig>>;
  policy: Policy;
  tz?: string;
  /** Things to tell the user once, when the config is loaded. */
  warnings: readonly string[];
}

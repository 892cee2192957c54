import type { FailureCode } from '../classify/types.ts';
import type { Policy, RouteSettings, SlotPreset } from './types.ts';

/** Milliseconds, or a time such as `500ms`, `20s`, `5m` or `1h`. */
export type Duration = number | `${number}${'ms' | 's' | 'm' | 'h'}`;

type TimeLimitInput = Duration | false | 'off';

/** Our codes are offered for completion; a host's raw codes and HTTP statuses are accepted too. */
type TriggerCode = 'all' | FailureCode | number | (string & {});

interface TimeLimitsInput {
  /** Aborts an attempt that has produced no output after this long. Off by default. */
  firstOutputTimeoutMs?: TimeLimitInput;
  /** Aborts a stream that is silent for this long between chunks. Off by default. */
  idleTimeoutMs?: TimeLimitInput;
  /** Starts the next route beside an attempt that has been silent for this long. `auto` learns it. */
  hedgeAfterMs?: TimeLimitInput | 'auto';
}

export interface PolicyInput extends TimeLimitsInput {
  /** The codes that switch routes. All but `INVALID_REQUEST` and `CONTENT_FILTER` by default. */
  triggerCodes?: TriggerCode | readonly TriggerCode[];
  /** How long a failed route stays benched. 300000 by default. */
  cooldownMs?: Duration;
  /** `adaptive` by default, or `timer` when `cooldownMs` is set. */
  recovery?: Policy['recovery'];
  /** `never` keeps a benched route last for the life of its scope. */
  revertPolicy?: Policy['revertPolicy'];
  /** A request tries at most this many routes plus one. By default it may try each route once. */
  maxSwitchesPerStep?: number;
  /** Bounds a whole call, and starts backups in time to meet it. Off by default. */
  deadlineMs?: TimeLimitInput;
  /** The next route finishes a stream that broke off. True by default. */
  resume?: boolean;
  /** Per-call headers and query parameters that may go to every route. */
  sharedHeaders?: readonly string[];
  /** Further tries on the same route after `SERVER`, `TRANSPORT` or `RATE_LIMIT`. 0 by default. */
  retries?: number;
  /** `complete` holds a stream back until it has ended well. */
  commit?: Policy['commit'];
  fitHistory?: boolean;
  /** `none` leaves out the bundled roles. */
  presets?: Policy['presets'];
  /** On dsh, each chain must end in one of DeepSeek's own models. */
  requireOfficialTail?: boolean;
}

export interface EndpointInput {
  /** With its own URL, a route never inherits a key. */
  baseUrl?: string;
  /** The environment variable that holds the API key. */
  keyEnv?: string;
  apiKey?: string;
  base_url?: string;
  key_env?: string;
  api_key_env?: string;
  api_key?: string;
}

export interface RouteSettingsInput extends Omit<RouteSettings, keyof TimeLimitsInput>, TimeLimitsInput {}

/** `provider/model`, `provider/*`, or the same with settings. */
type RouteInput = string | ({ provider: string; model: string } & EndpointInput & RouteSettingsInput);

/** A route, or a pool of routes that share the load. */
export type EntryInput = RouteInput | { pool: readonly RouteInput[] };

export type TimeSlotInput = {
  name?: string;
  chain: readonly EntryInput[];
  /** `false` lets the chain's own entries follow the slot's. That is the default on dsh only. */
  exclusive?: boolean;
} & (
  | { kind?: 'preset'; preset: SlotPreset }
  | {
      kind?: 'custom';
      /** `HH:mm`, inclusive. */
      start: string;
      /** `HH:mm`, exclusive. It may lie past midnight. */
      end: string;
      /** 0 is Sunday. Every day by default. */
      days?: readonly (number | string)[];
      tz?: string;
    }
);

export interface ChainInput extends Omit<PolicyInput, 'presets'> {
  id: string;
  label?: string;
  entries?: readonly EntryInput[];
  timeSlots?: readonly TimeSlotInput[];
}

export interface RoleInput {
  id: string;
  persona?: string;
  /** Tells a dispatching model when to choose the role. */
  description?: string;
  /** A chain's id, or the role's own entries. */
  chain?: string | readonly EntryInput[];
  /** The chain that follows the role's own entries, or `none`. `Auto` by default, also written `inherit-root`. */
  fallback?: string;
}

export interface PinInput extends EndpointInput {
  provider?: string;
  model?: string;
}

export interface DelegationInput extends PinInput {
  /** The routes that follow a child's first one. An empty list means none. */
  fallback_providers?: EntryInput | readonly EntryInput[] | null;
  fallbackProviders?: EntryInput | readonly EntryInput[] | null;
}

interface ConfigKeys extends PolicyInput {
  chains?: readonly ChainInput[];
  /** The IANA time zone of custom time slots. */
  tz?: string;
  roles?: { list?: readonly RoleInput[] } | readonly RoleInput[];
  delegation?: DelegationInput;
  /** OpenAI-compatible endpoints by provider name. */
  providers?: Readonly<Record<string, EndpointInput>>;
  /** `false` turns every chain off. */
  enabled?: boolean;
}

export interface ConfigInput extends ConfigKeys {
  fallbacks?: ConfigKeys;
}

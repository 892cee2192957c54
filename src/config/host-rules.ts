import type { Entry, Policy } from './types.ts';

/** How a host reads a config differently from the libraries, which set none of these. */
export interface HostRules {
  /** The host's own defaults, given the keys that are written. */
  policy?(written: Partial<Policy>): Partial<Policy>;
  /** The time zone of custom slots in a config that names none. */
  tz?: string;
  /** The chain's own entries follow a slot's, unless the slot is `exclusive`. */
  slotsPrepend?: boolean;
  /** A slip that can safely be passed over is a warning, so that it does not stop every call. */
  lenient?: boolean;
  /** Splits off what the host lets a model's name carry. */
  splitModel?(model: string): Pick<Entry, 'model' | 'options'>;
}

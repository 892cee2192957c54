import type { FailureCode } from './classify/types.ts';
import { FallchainError } from './errors.ts';
import type { SwitchEvent, Telemetry } from './events.ts';
import type { HealthStore } from './health/store.ts';
import type { Logger } from './logger.ts';
import type { Answer } from './walk/request.ts';

/** The options that a file cannot hold. */
export interface RuntimeOptions {
  /** Defaults to stderr. */
  logger?: Partial<Logger>;
  onSwitch?: (event: SwitchEvent) => unknown;
  /** Where health is kept. Everything given the same store shares what it learns. */
  store?: HealthStore;
  /** The tenant whose health this is. A function is asked on each call. */
  scope?: string | (() => string | undefined);
  /** The provider of a named chain that per-call credential headers belong to. */
  credentialProvider?: string;
  telemetry?: Telemetry;
  /** Says whether a whole answer will do. If it returns false or throws, the next route is asked. */
  accept?: (answer: Answer) => unknown;
  /** Gives the code for an error that only you can read, or nothing to leave it to fallchain. */
  classify?: (error: unknown, route: string) => FailureCode | undefined;
}

const RUNTIME_TYPES: Record<keyof RuntimeOptions, readonly string[]> = {
  logger: ['object', 'function'],
  onSwitch: ['function'],
  store: ['object'],
  scope: ['string', 'function'],
  credentialProvider: ['string'],
  telemetry: ['object'],
  accept: ['function'],
  classify: ['function'],
};

/** Separates the runtime options from the config keys that they are written beside. */
export function splitOptions(options: RuntimeOptions): { runtime: RuntimeOptions; settings: object } {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new FallchainError(
      'INVALID_CONFIG',
      'Options must be an object. To read a file, use loadFallbacks.',
    );
  }
  const runtime: Record<string, unknown> = {};
  const settings: [string, unknown][] = [];
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(RUNTIME_TYPES, key)) {
      settings.push([key, value]);
      continue;
    }
    const types = RUNTIME_TYPES[key as keyof RuntimeOptions];
    if (value === null || !types.includes(typeof value)) {
      throw new FallchainError(
        'INVALID_CONFIG',
        `The option "${key}" must be of type ${types.join(' or ')}.`,
      );
    }
    runtime[key] = value;
  }
  return { runtime, settings: Object.fromEntries(settings) };
}

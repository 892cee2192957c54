import { type AttemptHistory, bareId, isStampedId, responseIdFor } from '../../../src/internal.ts';
import type { Options } from '../types.ts';

// A turn's stamp is part of `response_metadata.fallchain`, which no integration sends.

/** Marks the id that a later call may continue from. */
export function stampResponseId(
  metadata: Record<string, unknown>,
  fitting: AttemptHistory | undefined,
): void {
  const { id } = metadata;
  if (fitting && typeof id === 'string' && id.startsWith('resp')) metadata.id = responseIdFor(id, fitting);
}

export const continuesStampedId = (options: Options): boolean => isStampedId(options.previous_response_id);

export const withBareId = (options: Options): Options =>
  continuesStampedId(options)
    ? { ...options, previous_response_id: bareId(options.previous_response_id as string) }
    : options;

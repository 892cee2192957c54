import { type Fallbacks, FallchainError } from '../src/index.ts';

export * from '../src/walk/call-settings.ts';

// Checks on what users hand to any of the library adapters.

export function assertFallbacks(value: Fallbacks | undefined, taker: string): void {
  if (value?.memory) return;
  const message = `${taker} takes the result of createFallbacks, or the awaited result of loadFallbacks.`;
  throw new FallchainError('INVALID_CONFIG', message);
}

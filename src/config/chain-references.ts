import { AUTO } from './chains.ts';
import { didYouMean, folded } from './near-miss.ts';
import { CHAIN_PROVIDER, type ChainConfig } from './types.ts';

export type ChainsById = ReadonlyMap<string, ChainConfig>;

/** The id in a reference to a chain, which may have the chains' provider in front. */
export const chainIdIn = (reference: string): string => reference.replace(`${CHAIN_PROVIDER}/`, '');

export const chainNamed = (reference: string, chains: ChainsById): ChainConfig | undefined =>
  chains.get(reference) ?? chains.get(chainIdIn(reference));

export const unknownChain = (id: string, known: Iterable<string>): string =>
  `unknown chain ${JSON.stringify(id)}${didYouMean(id, [...known])}`;

/** The reference that a role's `fallback` stands for. Undefined if nothing follows the role's own entries. */
export function fallbackReference(written: string | undefined): string | undefined {
  if (!written || folded(written) === 'inheritroot') return AUTO;
  return folded(written) === 'none' ? undefined : written;
}

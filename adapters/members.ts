import { poolOf, refuseStrayWeights } from '../src/config/pools.ts';
import { type Entry, FallchainError, type RouteSettings } from '../src/index.ts';
import { parseRouteSettings } from '../src/internal.ts';

// How the members of an inline chain are written, on any host.

/** A model, alone or with settings for its route. */
type ModelInput<Model, Settings = RouteSettings> = Model | (Settings & { model: Model });

/** One place in a chain: a model, or a pool of models that share its load. */
export type ChainMember<Model, Settings = RouteSettings> =
  ModelInput<Model, Settings> | { pool: readonly ModelInput<Model, Settings>[] };

export interface MemberReader {
  /** Whether the value is one of the host's models, which may have a `model` or `pool` field of its own. */
  isModel(value: unknown): boolean;
  /** The entry for a model. It is also given what is no model, and throws the host's error for that. */
  entryOf(model: unknown, settings: RouteSettings | undefined): Entry;
}

function read(member: unknown, reader: MemberReader): Entry[] {
  if (reader.isModel(member) || typeof member !== 'object' || member === null)
    return [reader.entryOf(member, undefined)];
  if ('pool' in member) {
    const { pool, ...others } = member;
    if (Array.isArray(pool) && Object.keys(others).length === 0)
      return poolOf(pool.flatMap((each) => read(each, reader)));
    const message = 'A pool is written { pool: [...models] }. Settings go on its members.';
    throw new FallchainError('INVALID_CONFIG', message);
  }
  if (!('model' in member)) return [reader.entryOf(member, undefined)];
  const { model, ...settings } = member;
  return [reader.entryOf(model, parseRouteSettings(settings))];
}

/** The entries for these members, in order. A pool gives one for each of its members. */
export function entriesOf(members: readonly unknown[], reader: MemberReader): Entry[] {
  const entries = members.flatMap((member) => read(member, reader));
  refuseStrayWeights(entries);
  return entries;
}

/**
 * The entries of a chain whose primary is given bare. If it is listed again among the backups, it takes the
 * settings, and leads the pool, that it has there.
 */
export function withPrimary(primary: Entry, backups: readonly Entry[]): Entry[] {
  const listed = backups.find((entry) => entry.instance === primary.instance);
  if (!listed) return [primary, ...backups];
  const others = backups.filter((entry) => entry !== listed);
  const isBeside = (entry: Entry): boolean => listed.pool !== undefined && entry.pool === listed.pool;
  return [listed, ...others.filter(isBeside), ...others.filter((entry) => !isBeside(entry))];
}

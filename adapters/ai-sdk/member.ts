import { type Entry, FallchainError, type Logger, type RouteSettings } from '../../src/index.ts';
import { type Adopt, allRoutes, type Chain, type ModelKind } from '../../src/internal.ts';
import { type ChainMember, entriesOf } from '../members.ts';
import { factsOf } from './internals.ts';
import { defaultModel, describeKinds, kindsOf, upgraded } from './model-kinds.ts';
import { packageFactsOf, providerNameOf } from './package-facts.ts';
import type { AnyModel, GivenModel, Member, Params } from './types.ts';

/** A model or its id, alone, with settings for its route, or in a pool. */
export type MemberInput<Given = AnyModel, Options = Params> = ChainMember<
  Given | string,
  Omit<RouteSettings, 'options'> & { options?: Partial<Omit<Options, 'prompt' | 'abortSignal'>> }
>;

const isModel = (value: unknown): value is GivenModel => kindsOf(value).length > 0;

function assertModel(value: unknown): asserts value is GivenModel {
  if (isModel(value)) return;
  const found = typeof value === 'string' ? `the string "${value}"` : value === null ? 'null' : typeof value;
  throw new FallchainError('INVALID_CONFIG', `Expected an AI SDK model but found ${found}.`);
}

function assertKind(name: string, kinds: readonly ModelKind[], wanted: ModelKind): void {
  if (kinds.includes(wanted)) return;
  const message = `${name} is ${describeKinds(kinds)}, where ${describeKinds([wanted])} is needed.`;
  throw new FallchainError('INVALID_CONFIG', message);
}

/** Refuses a chain with a member of another kind, in any time slot. */
export function assertChainOf(kind: ModelKind, chain: Chain<Member<unknown>>): void {
  for (const { name, target } of allRoutes(chain.binder, chain.spec())) assertKind(name, target.kinds, kind);
}

/** Makes a member of a model of any kind. `assertChainOf` checks later that it is a `Callable`. */
export const adopter =
  <Callable>(logger: Logger): Adopt<GivenModel, Member<Callable>> =>
  (model) => {
    assertModel(model);
    const kinds = kindsOf(model);
    const facts = factsOf(model, logger);
    const target = {
      model: upgraded(model, kinds[0] as ModelKind) as Callable,
      kinds,
      sendsFinish:
        (facts.endpoint ?? facts.url) !== undefined || /\.messages$|^gateway$/.test(model.provider),
      ...packageFactsOf(model),
    };
    return { target, facts };
  };

export function entryOf(model: unknown, kind: ModelKind, settings?: RouteSettings): Entry {
  assertModel(model);
  const provider = providerNameOf(model);
  assertKind(`${provider}/${model.modelId}`, kindsOf(model), kind);
  return { ...settings, provider, model: model.modelId, instance: model };
}

/** The entries of an inline chain. An id names a model of the SDK's default provider. */
export function entriesFor(members: readonly unknown[], kind: ModelKind): Entry[] {
  const named = new Map<string, GivenModel>();
  const resolve = (id: string): GivenModel => {
    const model = named.get(id) ?? defaultModel(kind, id);
    named.set(id, model);
    return model;
  };
  return entriesOf(members, {
    isModel,
    entryOf: (model, settings) =>
      entryOf(typeof model === 'string' && model.trim() ? resolve(model) : model, kind, settings),
  });
}

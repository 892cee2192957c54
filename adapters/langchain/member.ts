import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { Runnable } from '@langchain/core/runnables';
import { type Entry, FallchainError, type RouteSettings } from '../../src/index.ts';
import { type Adopt, parseRouteSettings } from '../../src/internal.ts';
import { identityOf, sendsFinish } from './identity.ts';
import { withoutRetries } from './no-retries.ts';
import { isBinding, isChat, kindOf, mapModels, soleModel } from './structure.ts';
import type { Member, Options } from './types.ts';

/** A model or other runnable, alone or with settings for its route. */
export type MemberInput<Model> = Model | (RouteSettings & { model: Model });

const ENTRY_POINTS = ['invoke', 'stream', 'generate', 'generatePrompt', '_streamIterator'] as const;

/** OpenAI's base class overrides entry points only to add the bound options, which we add ourselves. */
function overridesEntryPoint(model: object): boolean {
  if (model === BaseChatModel.prototype) return false;
  const overrides = ENTRY_POINTS.some((name) => Object.hasOwn(model, name));
  if (overrides && !Object.hasOwn(model, '_combineCallOptions')) return true;
  const parent: object | null = Object.getPrototypeOf(model);
  return !parent || overridesEntryPoint(parent);
}

function boundOptions(runnable: Runnable): Options {
  if (isBinding(runnable)) return { ...boundOptions(runnable.bound), ...runnable.config, ...runnable.kwargs };
  return (runnable as { defaultOptions?: Options }).defaultOptions ?? {};
}

export function tagsOf(runnable: Runnable): string[] {
  return [...(soleModel(runnable)?.tags ?? []), ...(boundOptions(runnable).tags ?? [])];
}

/** The member has callbacks, a cache or code of its own, which only its public methods would run. */
function needsOwnRun(runnable: Runnable, bound: Options): boolean {
  if (isBinding(runnable)) {
    const isPlain = kindOf(runnable) === 'RunnableBinding' && !runnable.configFactories;
    return !isPlain || needsOwnRun(runnable.bound, bound);
  }
  const model = runnable as BaseChatModel;
  const hooks = model.callbacks ?? model.cache ?? bound.callbacks ?? bound.signal ?? bound.timeout;
  const version = bound.outputVersion ?? model.outputVersion;
  return Boolean(hooks) || model.verbose || version === 'v1' || overridesEntryPoint(model);
}

/** `view` may overlay each model further. */
export function memberOf(source: Runnable, view?: (model: BaseChatModel) => BaseChatModel): Member {
  const runnable = mapModels(source, (model) => (view ? view(withoutRetries(model)) : withoutRetries(model)));
  const model = soleModel(runnable);
  const bound = boundOptions(runnable);
  const direct = isChat(runnable) && !needsOwnRun(runnable, bound) ? model : undefined;
  return { source, runnable, model, direct, bound, sendsFinish: model !== undefined && sendsFinish(model) };
}

const describe = (value: unknown): string =>
  value instanceof Promise ? 'a promise; await it first' : value === null ? 'null' : typeof value;

export function assertChat(value: unknown): asserts value is Runnable {
  if (Runnable.isRunnable(value) && isChat(value)) return;
  const found = Runnable.isRunnable(value) ? value.getName() : describe(value);
  throw new FallchainError('INVALID_CONFIG', `Expected a LangChain chat model but found ${found}.`);
}

export const adoptRunnable: Adopt<Runnable, Member> = (runnable) => {
  const target = memberOf(runnable);
  return { target, facts: target.model ? identityOf(target.model).facts : {} };
};

const anonymousIds = new WeakMap<object, string>();

/** Random, since a count would also make strangers in two processes share health through a store. */
function anonymousId(runnable: Runnable): string {
  const id = anonymousIds.get(runnable) ?? crypto.randomUUID();
  anonymousIds.set(runnable, id);
  return id;
}

export function entryOf(input: MemberInput<Runnable>, settings?: RouteSettings): Entry {
  if (!Runnable.isRunnable(input)) {
    if (typeof input !== 'object' || input === null || !('model' in input)) {
      throw new FallchainError(
        'INVALID_CONFIG',
        `Expected a LangChain runnable but found ${describe(input)}.`,
      );
    }
    const { model, ...own } = input;
    return entryOf(model, parseRouteSettings(own));
  }
  const model = soleModel(input);
  const identity = model && identityOf(model);
  const entry = { ...settings, provider: identity?.provider ?? 'runnable', instance: input };
  if (identity?.model) return { ...entry, model: identity.model };
  return { ...entry, model: input.getName(), id: settings?.id ?? anonymousId(input) };
}

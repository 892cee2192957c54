import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { Runnable } from '@langchain/core/runnables';
import { type Entry, type Fallbacks, FallchainError, type RouteSettings } from '../../src/index.ts';
import { type Adopt, CHAIN_PROVIDER, type ModelFacts } from '../../src/internal.ts';
import { type Identity, identityOf, sendsFinish } from './identity.ts';
import {
  addsOnlyDefaultOptions,
  listenFor,
  listeningBySignal,
  missingInternals,
  type ReplyListener,
  withoutRetries,
} from './internals.ts';
import { jsonFormatIn } from './json-format.ts';
import {
  boundOptions,
  isBinding,
  isChat,
  kindOf,
  mapBuiltModels,
  mapModels,
  soleModel,
  unbound,
} from './structure.ts';
import type { Member, Options } from './types.ts';
import { finishMarkersOf } from './unlisted.ts';

const ENTRY_POINTS = ['invoke', 'stream', 'generate', 'generatePrompt', '_streamIterator'] as const;

function overridesEntryPoint(model: object): boolean {
  if (model === BaseChatModel.prototype) return false;
  if (ENTRY_POINTS.some((name) => Object.hasOwn(model, name)) && !addsOnlyDefaultOptions(model)) return true;
  const parent: object | null = Object.getPrototypeOf(model);
  return !parent || overridesEntryPoint(parent);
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

function settingsOf(model: object | undefined): Options {
  const { modelKwargs, invocationKwargs, tools, format, json, outputConfig, responseMimeType } = (model ??
    {}) as Record<string, Options | undefined>;
  return { tools, format, json, outputConfig, responseMimeType, ...modelKwargs, ...invocationKwargs };
}

export function memberOf(source: Runnable): Member {
  // The checks read the user's own objects, since a view hides what is defined on them.
  const original = soleModel(source);
  const bound = boundOptions(source);
  const isDirect =
    original &&
    isChat(source) &&
    !needsOwnRun(
      mapModels(source, (each) => each),
      bound,
    );
  const runnable = mapBuiltModels(source, withoutRetries);
  const model = soleModel(runnable);
  const settings = settingsOf(original);
  return {
    source,
    runnable,
    model,
    direct: isDirect ? model : undefined,
    bound,
    settings,
    format: jsonFormatIn(bound) ?? jsonFormatIn(settings),
    sendsFinish: model !== undefined && sendsFinish(model),
    markers: original && finishMarkersOf(original),
  };
}

/** The member, with a further view on each of its models. */
export function viewOf(member: Member, view: (model: BaseChatModel) => BaseChatModel): Member {
  const runnable = mapBuiltModels(member.runnable, view);
  return { ...member, runnable, direct: member.direct && (unbound(runnable) as BaseChatModel) };
}

/** A direct member that shows the listener its replies, with no view for this attempt alone, if it can. */
export function sharedView(member: Member, listener: ReplyListener): Member | undefined {
  if (!member.direct || !listener.signal) return undefined;
  if (member.listening === undefined) {
    const view = listeningBySignal(member.direct);
    member.listening = view ? viewOf(member, () => view) : null;
  }
  if (member.listening) listenFor(listener.signal, listener);
  return member.listening ?? undefined;
}

export const isEmbeddings = (value: unknown): boolean =>
  typeof (value as { embedQuery?: unknown } | null | undefined)?.embedQuery === 'function';

function describe(value: unknown): string {
  if (Runnable.isRunnable(value)) return value.getName();
  if (isEmbeddings(value)) return 'an embedding model';
  return value instanceof Promise ? 'a promise; await it first' : value === null ? 'null' : typeof value;
}

export const wrongKind = (expected: string, found: unknown): FallchainError =>
  new FallchainError('INVALID_CONFIG', `Expected a LangChain ${expected} but found ${describe(found)}.`);

export function assertChat(value: unknown): asserts value is Runnable {
  if (!Runnable.isRunnable(value) || !isChat(value)) throw wrongKind('chat model', value);
}

const anonymousIds = new WeakMap<object, string>();

/**
 * The facts of an entry's route. An inline member with no model name is told from others by a random id, since a
 * count would make strangers in two processes share health through a store.
 */
export function factsOf({ instance, id }: Entry, identity: Identity | undefined): ModelFacts {
  if (!instance || id !== undefined || identity?.model) return identity?.facts ?? {};
  const deployment = anonymousIds.get(instance) ?? crypto.randomUUID();
  anonymousIds.set(instance, deployment);
  return { ...identity?.facts, deployment };
}

export const adoptRunnable: Adopt<Runnable, Member> = (runnable, entry) => {
  const target = memberOf(runnable);
  return { target, facts: factsOf(entry, target.model && identityOf(target.model)) };
};

const warned = new WeakSet<object>();

/** Says once for each class that its integration no longer has the private members that the adapter uses. */
export function warnIfChanged(model: BaseChatModel | undefined, fallbacks: Fallbacks): void {
  if (!model || warned.has(model.constructor)) return;
  warned.add(model.constructor);
  const missing = missingInternals(model);
  if (missing.length === 0) return;
  fallbacks.logger.warn(
    `this version of ${model.getName()} has no ${missing.join(', ')}. Its calls get no repairs.`,
  );
}

export function entryOf(input: unknown, settings?: RouteSettings): Entry {
  if (!Runnable.isRunnable(input)) throw wrongKind('runnable', input);
  const model = soleModel(input);
  const identity = model && identityOf(model);
  const entry = { ...settings, provider: identity?.provider ?? 'runnable', instance: input };
  if (identity?.model) return { ...entry, model: identity.model };
  // A chain goes by its first model's name, which may change, and this name is part of its stamp.
  const name = identity?.provider === CHAIN_PROVIDER && model === input ? kindOf(input) : undefined;
  return { ...entry, model: name ?? input.getName() };
}

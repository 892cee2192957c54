import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { Runnable, RunnableBinding, RunnableSequence } from '@langchain/core/runnables';
import { asConfigurable, defaultOptionsOf, viewingBuilt } from './internals.ts';
import { overlay } from './overlay.ts';
import type { Options } from './types.ts';

type Binding = RunnableBinding<unknown, unknown>;

/** By name, since `instanceof` fails across duplicate installs. */
export const kindOf = (runnable: Runnable): string | undefined =>
  (runnable.constructor as { lc_name?(): string }).lc_name?.();

export const isBinding = (runnable: Runnable): runnable is Binding =>
  kindOf(runnable) === 'RunnableBinding' || kindOf(runnable) === 'RunnableRetry';

export const isChatModel = (runnable: object): runnable is BaseChatModel =>
  (runnable as Partial<BaseChatModel>)._modelType?.() === 'base_chat_model';

export const implementsOwn = (
  model: BaseChatModel,
  method: '_streamResponseChunks' | '_streamChatModelEvents',
): boolean => !model.disableStreaming && model[method] !== BaseChatModel.prototype[method];

export const unbound = (runnable: Runnable): Runnable =>
  isBinding(runnable) ? unbound(runnable.bound) : runnable;

/** Takes messages and gives one, whatever options are bound to it. */
export function isChat(runnable: Runnable): boolean {
  const inner = unbound(runnable);
  return isChatModel(inner) && !asConfigurable(inner)?.queued.includes('withStructuredOutput');
}

/** The model that `initChatModel` built, in its place, if it will never build another. */
function settled(model: BaseChatModel): BaseChatModel {
  const configurable = asConfigurable(model);
  return !configurable || configurable.varies || configurable.queued.length > 0
    ? model
    : (configurable.built ?? model);
}

function partsOf(runnable: Runnable): Record<string, Runnable> | undefined {
  if (isBinding(runnable)) return { bound: runnable.bound };
  const { steps } = runnable as RunnableSequence;
  const isGroup = kindOf(runnable) === 'RunnableSequence' || kindOf(runnable) === 'RunnableMap';
  return isGroup ? Object.fromEntries(Object.entries(steps)) : undefined;
}

/** Replaces each chat model that can be seen through bindings, sequences and maps. */
export function mapModels(runnable: Runnable, replace: (model: BaseChatModel) => Runnable): Runnable {
  if (isChatModel(runnable)) return replace(settled(runnable));
  const before = Object.entries(partsOf(runnable) ?? {});
  const after = before.map(([key, part]) => [key, mapModels(part, replace)] as const);
  if (after.every(([, part], index) => part === before[index]?.[1])) return runnable;
  if (isBinding(runnable)) return overlay(runnable, Object.fromEntries(after));
  if (kindOf(runnable) === 'RunnableMap') return overlay(runnable, { steps: Object.fromEntries(after) });
  const [first, ...rest] = after.map(([, part]) => part);
  return overlay(runnable, { first, middle: rest.slice(0, -1), last: rest.at(-1) });
}

/** The same, also for the models that one from `initChatModel` builds later. */
export const mapBuiltModels = (runnable: Runnable, view: (model: BaseChatModel) => BaseChatModel): Runnable =>
  mapModels(runnable, (model) =>
    asConfigurable(model) ? viewingBuilt(model, (built) => mapBuiltModels(built, view)) : view(model),
  );

/** The chat model inside a runnable, if there is exactly one. */
export function soleModel(runnable: Runnable): BaseChatModel | undefined {
  const models: BaseChatModel[] = [];
  mapModels(runnable, (model) => {
    models.push(model);
    return model;
  });
  return models.length === 1 ? models[0] : undefined;
}

/** The call options that are bound to the chat model inside a runnable. */
export function boundOptions(runnable: Runnable): Options {
  if (isBinding(runnable)) return { ...boundOptions(runnable.bound), ...runnable.config, ...runnable.kwargs };
  if (isChatModel(runnable)) return defaultOptionsOf(runnable) ?? {};
  const part = Object.values(partsOf(runnable) ?? {}).find(soleModel);
  return part ? boundOptions(part) : {};
}

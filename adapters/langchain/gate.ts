import type { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import type { Callbacks } from '@langchain/core/callbacks/manager';
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { Runnable, RunnableConfig } from '@langchain/core/runnables';
import { defaultOptionsOf, RUN_REGISTRY, withDefaultOptions } from './internals.ts';
import { copyWith, hasPrivateFields, overlay, writableOverlay } from './overlay.ts';
import { isBinding, mapModels } from './structure.ts';
import { TRACER_NAME } from './tracing.ts';

type Callback = (...args: unknown[]) => unknown;

/** Stands between one attempt and the callbacks that hear it, so that an attempt which loses reaches nobody. */
export class Gate {
  #held: (() => unknown)[] | undefined;
  #won = false;
  /** The runs whose start a handler has heard. It must hear that they ended, too. */
  readonly #started = new Set<unknown>();
  readonly #views = new Map<object, object>();

  /** Keeps all callbacks back from now on, unless the attempt has won. */
  hold(): this {
    if (!this.#won) this.#held ??= [];
    return this;
  }

  /** The attempt has won: delivers what was kept back, and lets the rest through. */
  async release(): Promise<void> {
    this.#won = true;
    for (const deliver of this.#held ?? []) await deliver();
    this.#held = undefined;
  }

  /** LangSmith's tracer is not held, since a trace is to show every attempt. */
  callbacks(callbacks: Callbacks): Callbacks {
    const gated = (handlers: readonly object[]): BaseCallbackHandler[] =>
      (handlers as BaseCallbackHandler[]).map((each) => (each.name === TRACER_NAME ? each : this.view(each)));
    if (Array.isArray(callbacks)) return gated(callbacks);
    const { handlers, inheritableHandlers } = callbacks;
    return copyWith(callbacks, {
      handlers: gated(handlers),
      inheritableHandlers: gated(inheritableHandlers),
    });
  }

  /** The runnable, with the callbacks of the models inside it, and those bound to them, behind the gate. */
  around(runnable: Runnable): Runnable {
    const gated = ({ callbacks }: RunnableConfig): object | undefined =>
      callbacks && { callbacks: this.callbacks(callbacks) };
    const model = (given: BaseChatModel): BaseChatModel => {
      if (hasPrivateFields(given.constructor)) return given;
      const defaults = defaultOptionsOf(given);
      const own = gated(given);
      const viewed = own ? writableOverlay(given, own) : given;
      return defaults?.callbacks ? withDefaultOptions(viewed, { ...defaults, ...gated(defaults) }) : viewed;
    };
    if (!isBinding(runnable)) return mapModels(runnable, model);
    const config = { ...runnable.config, ...gated(runnable.config) };
    return overlay(runnable, { config, bound: this.around(runnable.bound) });
  }

  /** A view of a handler or a run manager whose `handle` methods go through the gate. */
  view<Listener extends object>(listener: Listener): Listener {
    const known = this.#views.get(listener);
    if (known) return known as Listener;
    const view = new Proxy(listener, {
      get: (target, key) => {
        const value: unknown = key === RUN_REGISTRY ? undefined : Reflect.get(target, key);
        if (typeof value !== 'function' || typeof key !== 'string' || key === 'constructor') return value;
        if (!key.startsWith('handle')) return value.bind(target);
        return (...args: unknown[]) => this.#pass(target, key, value.bind(target), args);
      },
    });
    this.#views.set(listener, view);
    return view;
  }

  #pass(listener: { raiseError?: boolean }, name: string, callback: Callback, args: unknown[]): unknown {
    if (!this.#held) {
      if (name.endsWith('Start')) this.#started.add(args[2]);
      return callback(...args);
    }
    if (name.endsWith('Error') && this.#started.has(args[1])) return callback(...args);
    this.#held.push(async () => {
      try {
        await callback(...args);
      } catch (error) {
        if (listener.raiseError) throw error;
      }
    });
    return undefined;
  }
}

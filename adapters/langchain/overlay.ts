/** A view of `base` with some members replaced. The user's object is never changed. */
export const overlay = <Base extends object>(base: Base, changes: object): Base =>
  Object.create(base, Object.getOwnPropertyDescriptors(changes));

/** A copy of the same class, with some fields replaced. */
export const copyWith = <Base extends object>(base: Base, changes: object): Base =>
  Object.assign(Object.create(Object.getPrototypeOf(base)), base, changes);

/** Like `overlay`, but what the object's own code writes to itself still reaches it. Reads cost a little more. */
export const writableOverlay = <Base extends object>(base: Base, changes: object): Base =>
  new Proxy(base, {
    get: (target, key, view) => Reflect.get(Object.hasOwn(changes, key) ? changes : target, key, view),
    set: (target, key, value) => Reflect.set(target, key, value),
  });

/** Whether the source of a class, or of one that it extends below `root`, has this pattern. */
function sourceTest(pattern: RegExp, root?: string): (type: unknown) => boolean {
  const verdicts = new WeakMap<object, boolean>();
  return function test(type): boolean {
    if (typeof type !== 'function' || (root && Object.hasOwn(type.prototype ?? {}, root))) return false;
    let verdict = verdicts.get(type);
    if (verdict === undefined) {
      verdict = pattern.test(String(type)) || test(Object.getPrototypeOf(type));
      verdicts.set(type, verdict);
    }
    return verdict;
  };
}

/**
 * Private fields do not reach a view, and only a class's source shows that it has any: as `this.#field`, or as
 * TypeScript, Babel, SWC and esbuild compile that for older targets.
 */
export const hasPrivateFields = sourceTest(/this\.#|_(?:class_?)?private_?(?:field|method|get|set)/i);

/** LangChain's base class gives each model a caller that retries, whether or not the model sends through it. */
export const mayRetry = sourceTest(/\.caller\b|\bcaller[,}]|[mM]axRetries/, 'generatePrompt');

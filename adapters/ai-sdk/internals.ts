import type { Logger } from '../../src/index.ts';
import type { ModelFacts } from '../../src/internal.ts';

// Everything that is read from the provider packages' private fields. test/ai-sdk/internals.test.ts pins it.

interface ProviderConfig {
  baseURL?: unknown;
  url?: (request: { path: string; modelId: string }) => string;
  /** Amazon Bedrock's. */
  baseUrl?: () => string;
  headers?: unknown;
}

interface PackagedModel {
  readonly modelId: string;
  readonly config?: ProviderConfig;
  readonly settings?: unknown;
}

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];
const TESTED_CLASSES =
  /^_?(?:AmazonBedrock|Anthropic|Gateway|Google|Groq|Ollama|OpenAI|OpenRouter|Xai)\w*Model$/;

let warned = false;

/** Identifies the package whatever the provider is named, but middleware hides it and a minifier may change it. */
export const classNameOf = (model: object): string => model.constructor?.name ?? '';

/** What some packages take when a model is built, such as an embedding's `dimensions`. */
export const settingsOf = (model: PackagedModel): unknown => model.settings;

function readKey({ headers }: ProviderConfig): string | undefined {
  // Calling it could fetch a cloud token, and such a token would give the route a new id each time.
  if (typeof headers === 'function' && classNameOf(headers) === 'AsyncFunction') return undefined;
  const resolved: unknown = typeof headers === 'function' ? headers() : headers;
  if (resolved instanceof Promise) {
    resolved.catch(() => {});
    return undefined;
  }
  const found = Object.entries(resolved ?? {}).find(
    ([name, value]) => value && KEY_HEADERS.includes(name.toLowerCase()),
  );
  return found && String(found[1]).replace(/^Bearer /i, '');
}

/** Provider packages throw here when a setting is missing; the call itself will say so. */
function unlessItThrows<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function warnIfChanged(model: PackagedModel, logger: Logger): void {
  const { baseURL, url, baseUrl } = model.config ?? {};
  if (warned || (baseURL ?? url ?? baseUrl) !== undefined || !TESTED_CLASSES.test(classNameOf(model))) return;
  warned = true;
  logger.warn(
    `cannot read the endpoint of ${classNameOf(model)} in this version of its package. ` +
      'Give each such model an id, so that wrappers can share its health.',
  );
}

export function factsOf(model: PackagedModel, logger: Logger): ModelFacts {
  warnIfChanged(model, logger);
  const { config, modelId } = model;
  if (!config) return {};
  const { baseURL } = config;
  const key = unlessItThrows(() => readKey(config));
  const endpoint =
    typeof baseURL === 'string' ? baseURL : unlessItThrows(() => config.url?.({ path: '', modelId }));
  if (endpoint !== undefined) return { endpoint, key };
  // Bedrock's URL is not given as `endpoint`, since stamps hash that field and saved ones would stop matching.
  const url = unlessItThrows(() => config.baseUrl?.());
  return { url, deployment: url, key };
}

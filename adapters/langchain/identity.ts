import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { getEnvironmentVariable } from '@langchain/core/utils/env';
import type { ModelFacts } from '../../src/internal.ts';
import { hasPrivateFields } from './overlay.ts';
import { asConfigurable, builtBy } from './structure.ts';

/** Where the integrations, and the defaults of `initChatModel`, keep these facts. */
interface Fields {
  model?: unknown;
  modelName?: unknown;
  modelProvider?: string;
  apiKey?: unknown;
  clientConfig?: { baseURL?: unknown; apiKey?: unknown };
  configuration?: { baseURL?: unknown; apiKey?: unknown };
  clientOptions?: { baseURL?: unknown };
  [field: string]: unknown;
}

interface Provider {
  /** As the AI SDK spells it, so that both hosts give a route one id. */
  name: string;
  /** Matches the model's type, `initChatModel`'s name for the provider, or a model name that implies it. */
  spellings: RegExp;
  endpoint: string;
  keyEnv: readonly string[];
  endpointEnv?: readonly string[];
  /** The integration drops a last chunk that has no content, and the finish reason with it. */
  dropsFinish?: true;
}

const PROVIDERS: readonly Provider[] = [
  {
    name: 'openai',
    spellings: /^(?:openai$|gpt-[345]|o[134])/,
    endpoint: 'https://api.openai.com',
    keyEnv: ['OPENAI_API_KEY'],
    endpointEnv: ['OPENAI_API_BASE', 'OPENAI_BASE_URL'],
  },
  {
    name: 'anthropic',
    spellings: /^(?:anthropic$|claude)/,
    endpoint: 'https://api.anthropic.com',
    keyEnv: ['ANTHROPIC_API_KEY'],
    endpointEnv: ['ANTHROPIC_API_URL', 'ANTHROPIC_BASE_URL'],
  },
  {
    name: 'google',
    spellings: /^google(?:generativeai|-genai)$/,
    endpoint: 'https://generativelanguage.googleapis.com',
    keyEnv: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'],
  },
  {
    name: 'deepseek',
    spellings: /^deepseek$/,
    endpoint: 'https://api.deepseek.com',
    keyEnv: ['DEEPSEEK_API_KEY'],
  },
  {
    name: 'mistral',
    spellings: /^mistral/,
    endpoint: 'https://api.mistral.ai',
    keyEnv: ['MISTRAL_API_KEY'],
    dropsFinish: true,
  },
];

const ENDPOINT_FIELDS = [
  'azureOpenAIBasePath',
  'azureOpenAIEndpoint',
  'azureOpenAIApiInstanceName',
  'apiUrl',
  'anthropicApiUrl',
  'baseUrl',
  'serverURL',
];

const firstText = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string' && value !== '');

const fromEnvironment = (names: readonly string[] = []): string | undefined =>
  firstText(...names.map(getEnvironmentVariable));

const providerSpelled = (spelling: string): Provider | undefined =>
  PROVIDERS.find(({ spellings }) => spellings.test(spelling));

/** The model is built on one of the integrations whose workings this adapter knows. */
export const isKnownIntegration = (model: BaseChatModel): boolean =>
  ('completionWithRetry' in model || 'completions' in model) &&
  ('clientConfig' in model || providerSpelled(model._llmType()) !== undefined);

/** We know which of the model's methods to replace, and a view of it still works. */
export const isAdjustable = (model: BaseChatModel): boolean =>
  isKnownIntegration(model) && !hasPrivateFields(model.constructor);

export interface Identity {
  provider: string;
  model: string | undefined;
  facts: ModelFacts;
}

export function identityOf(given: BaseChatModel): Identity {
  const configurable = asConfigurable(given);
  const built = configurable && builtBy(configurable);
  const model = built && '_llmType' in built ? built : given;
  // After `bindTools` or `withConfig`, `initChatModel` builds its model only on the first call.
  const unbuilt = model === given ? configurable?._defaultConfig : undefined;
  const fields = (unbuilt ?? model) as Fields;
  const name = firstText(fields.model, fields.modelName);
  const type = unbuilt ? (fields.modelProvider ?? name ?? '') : model._llmType();
  const known = providerSpelled(type);
  const client = fields.clientConfig ?? fields.configuration;
  const key = fields.azureOpenAIApiKey ?? client?.apiKey ?? fields.apiKey ?? fields.anthropicApiKey;
  const { maxInputTokens, maxOutputTokens } = given.profile ?? {};
  return {
    provider: known?.name ?? (unbuilt && !fields.modelProvider ? model._llmType() : type),
    model: name,
    facts: {
      endpoint: firstText(
        ...ENDPOINT_FIELDS.map((field) => fields[field]),
        client?.baseURL,
        fields.clientOptions?.baseURL,
        unbuilt && fromEnvironment(known?.endpointEnv),
        known?.endpoint,
      ),
      // A key given as a function is a short-lived token, which would give the route a new id each time.
      key: firstText(key ?? (unbuilt && fromEnvironment(known?.keyEnv))),
      contextWindow: maxInputTokens,
      maxOutputTokens,
    },
  };
}

/** The model, or the one that `initChatModel` builds for it, ends each whole stream with a finish reason. */
export function sendsFinish(model: BaseChatModel): boolean {
  if (!asConfigurable(model))
    return isKnownIntegration(model) && !providerSpelled(model._llmType())?.dropsFinish;
  const known = providerSpelled(identityOf(model).provider);
  return known !== undefined && !known.dropsFinish;
}

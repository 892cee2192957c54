import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { getEnvironmentVariable } from '@langchain/core/utils/env';
import { CHAIN_PROVIDER, type ModelFacts } from '../../src/internal.ts';
import { asConfigurable, connectionOf, integrationOf } from './internals.ts';
import { type Provider, providerSpelled, USUAL_URL } from './providers.ts';

/** A model's fields, or the defaults of `initChatModel`. */
interface Fields {
  modelProvider?: string;
  client?: { baseURL?: unknown };
  clientOptions?: { baseURL?: unknown };
  credentials?: { accessKeyId?: unknown; sessionToken?: unknown };
  lc_kwargs?: Fields;
  [field: string]: unknown;
}

const ENDPOINT_FIELDS = [
  'azureOpenAIBasePath',
  'azureOpenAIEndpoint',
  'azureOpenAIApiInstanceName',
  'apiUrl',
  'anthropicApiUrl',
  'baseUrl',
  'serverURL',
];

/** What tells two routes at one endpoint apart, as any integration may spell it. */
const PLACE_FIELDS = [
  'region',
  'location',
  'project',
  'projectId',
  'applicationInferenceProfile',
  'deployment',
];

/** What OpenAI's classes call a model that was given no name, whatever an Azure deployment runs. */
const DEFAULT_NAMES: readonly unknown[] = [undefined, 'gpt-3.5-turbo', 'text-embedding-ada-002'];

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';
const firstText = (...values: unknown[]): string | undefined => values.find(isText);

const fromEnvironment = (names: readonly string[] = []): string | undefined =>
  firstText(...names.map(getEnvironmentVariable));

export const azureDeploymentOf = (model: object): string | undefined =>
  firstText((model as Fields).azureOpenAIApiDeploymentName, (model as Fields).deploymentName);

function nameIn(fields: Fields): string | undefined {
  const name = firstText(fields.model, fields.modelName);
  return (DEFAULT_NAMES.includes(name) && azureDeploymentOf(fields)) || name;
}

/** Keys that come with a session token, or as a function, change often, and would give the route a new id each time. */
function awsKeyIn(fields: Fields): string | undefined {
  const { accessKeyId, sessionToken } = fields.lc_kwargs?.credentials ?? fields.credentials ?? {};
  return firstText(
    fields.bedrockBearerToken,
    !sessionToken && accessKeyId,
    !fields.bedrockApiSessionToken && fields.bedrockApiKey,
  );
}

function urlIn(fields: Fields, provider: string): string | undefined {
  const { azureOpenAIApiInstanceName: instance, endpointHost, region } = fields;
  const bedrock = provider === 'amazon-bedrock' && region && `bedrock-runtime.${region}.amazonaws.com`;
  const host = firstText(
    endpointHost,
    bedrock,
    instance && `${instance}.openai.azure.com`,
    connectionOf(fields).host,
  );
  return firstText(fields.baseURL, fields.client?.baseURL, host && `https://${host}`);
}

/** `usual` is given for a model that has not been built, and so has not read the environment yet. */
function factsIn(fields: Fields, provider: string, usual: Provider | undefined): ModelFacts {
  const connection = connectionOf(fields);
  const url = urlIn(fields, provider);
  const endpoint = firstText(
    ...ENDPOINT_FIELDS.map((field) => fields[field]),
    connection.baseURL,
    fields.clientOptions?.baseURL,
    fromEnvironment(usual?.endpointEnv),
    providerSpelled(provider)?.endpoint,
    url && !USUAL_URL.test(url) && url,
  );
  const key = fields.azureOpenAIApiKey ?? connection.apiKey ?? fields.apiKey ?? fields.anthropicApiKey;
  const deployment = azureDeploymentOf(fields);
  const places = [
    ...PLACE_FIELDS.map((field) => fields[field]),
    deployment !== nameIn(fields) && deployment,
    connection.location,
    connection.account,
  ];
  return {
    endpoint,
    url: endpoint && URL.canParse(endpoint) ? undefined : url,
    key: firstText(key ?? awsKeyIn(fields) ?? fromEnvironment(usual?.keyEnv)),
    deployment: places.filter(isText).join(' ') || undefined,
  };
}

export interface Identity {
  provider: string;
  model: string | undefined;
  facts: ModelFacts;
}

/** The identity of a chat or embedding model whose integration goes by `type`. */
export function identityIn(model: object, type: string): Identity {
  const fields = model as Fields;
  const provider = fields.platform === 'gcp' ? 'google-vertex' : (providerSpelled(type)?.name ?? type);
  return { provider, model: nameIn(fields), facts: factsIn(fields, provider, undefined) };
}

function identityOfUnbuilt(defaults: Fields, type: string): Identity {
  const model = nameIn(defaults);
  const known = providerSpelled(defaults.modelProvider ?? model ?? '');
  const provider = known?.name ?? defaults.modelProvider ?? type;
  return { provider, model, facts: factsIn(defaults, provider, known) };
}

export function identityOf(given: BaseChatModel): Identity {
  const configurable = asConfigurable(given);
  const model = configurable?.built && '_llmType' in configurable.built ? configurable.built : given;
  const type = model._llmType();
  // A chain shows its first model's fields, but is not that model. After `bindTools` or `withConfig`,
  // `initChatModel` builds its model only on the first call.
  const identity =
    configurable && model === given
      ? identityOfUnbuilt(configurable.defaults, type)
      : identityIn(type === CHAIN_PROVIDER ? {} : model, type);
  const { maxInputTokens: contextWindow, maxOutputTokens } = given.profile ?? {};
  return { ...identity, facts: { ...identity.facts, contextWindow, maxOutputTokens } };
}

/** The chunks of the model, or of the one that `initChatModel` builds for it, end with a true finish reason. */
export function sendsFinish(model: BaseChatModel): boolean {
  const known = asConfigurable(model) ? providerSpelled(identityOf(model).provider) : integrationOf(model);
  return known !== undefined && !known.hidesFinish;
}

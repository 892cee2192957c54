import { AzureOpenAI, type ClientOptions, OpenAI } from 'openai';
import { FallchainError } from '../../src/index.ts';
import type { Adopt } from '../../src/internal.ts';
import { isAzure } from './azure.ts';
import { NOTHING_INHERITED } from './environment.ts';
import { headerRecord } from './headers.ts';
import { dropDefaultHeaders, optionsOf } from './internals.ts';

/** The settings for the clients that fallchain builds. None of them can hold a credential by accident. */
export type Transport = Pick<ClientOptions, 'fetch' | 'fetchOptions' | 'timeout'>;

export function assertClient(provider: string, value: unknown): asserts value is OpenAI {
  if (typeof value === 'object' && value !== null && 'requestAPIList' in value && 'responses' in value)
    return;
  throw new FallchainError(
    'INVALID_CONFIG',
    `The provider "${provider}" must be an OpenAI client, or a function that returns one without awaiting.`,
  );
}

/** A client with nothing from the environment. From `like` it takes only Azure's API version and deployment. */
export function freshClient(
  baseURL: string,
  apiKey: string,
  { fetch, fetchOptions, timeout }: Transport,
  like?: OpenAI,
): OpenAI {
  const options = { ...NOTHING_INHERITED, baseURL, apiKey, fetch, fetchOptions, timeout };
  if (!isAzure(like)) return dropDefaultHeaders(new OpenAI(options));
  const deployment = baseURL === like.baseURL ? like.deploymentName : undefined;
  return dropDefaultHeaders(new AzureOpenAI({ ...options, apiVersion: like.apiVersion, deployment }));
}

function keyOf(client: OpenAI): string | undefined {
  const { apiKey, defaultHeaders } = optionsOf(client);
  const override = headerRecord(defaultHeaders)[isAzure(client) ? 'api-key' : 'authorization'];
  if (override) return override.replace(/^Bearer /i, '');
  // A function gives short-lived tokens, which would give the route a new id each time.
  return typeof apiKey === 'function' ? undefined : (client.apiKey ?? undefined);
}

export const adoptClient: Adopt<OpenAI, OpenAI> = (client) => ({
  target: client,
  facts: { endpoint: client.baseURL, key: keyOf(client) },
});

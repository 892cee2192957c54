import type { AzureOpenAI, OpenAI } from 'openai';
import type { Config, RouteRequest } from '../../src/index.ts';
import { bindingError } from '../../src/internal.ts';
import { isAzureUrl } from './hosts.ts';

// Not `instanceof`: the package's CommonJS and ES builds have a class each.
export const isAzure = (client: OpenAI | undefined): client is AzureOpenAI =>
  client !== undefined && 'apiVersion' in client;

/** On Azure a model's name is that of a deployment, which its owner chose. */
export const namesDeployments = (client: OpenAI): boolean => isAzure(client) || isAzureUrl(client.baseURL);

/** The address of the one deployment that the client calls whatever the model, if it is tied to one. */
function fixedDeployment(client: OpenAI): string | undefined {
  if (!namesDeployments(client)) return undefined;
  if (client.baseURL.includes('/deployments/')) return client.baseURL;
  return isAzure(client) && client.deploymentName ? `${client.baseURL} ${client.deploymentName}` : undefined;
}

/** Keeps two models of one config from calling the same deployment, which would make one a false backup. */
export class FixedDeployments {
  readonly #models = new WeakMap<Config, Map<string, string>>();

  claim(config: Config, route: RouteRequest, client: OpenAI): void {
    const deployment = fixedDeployment(client);
    if (deployment === undefined) return;
    const models = this.#models.get(config) ?? new Map<string, string>();
    const other = models.get(deployment) ?? route.model;
    this.#models.set(config, models.set(deployment, other));
    if (other === route.model) return;
    throw bindingError(
      route,
      `its client is tied to one Azure deployment, which the entry for "${other}" calls too. Build the client ` +
        "without a deployment, so that each entry's model names its own.",
    );
  }
}

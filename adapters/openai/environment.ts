import type { OpenAI } from 'openai';
import { FallchainError } from '../../src/index.ts';
import { headerRecord } from './headers.ts';
import { isAzureUrl, isOpenAiUrl } from './hosts.ts';
import { optionsOf } from './internals.ts';

/** The variables that a client reads into a field when it is given no value of its own. */
const INHERITED_FIELDS = {
  OPENAI_API_KEY: 'apiKey',
  AZURE_OPENAI_API_KEY: 'apiKey',
  OPENAI_ADMIN_KEY: 'adminAPIKey',
  OPENAI_ORG_ID: 'organization',
  OPENAI_PROJECT_ID: 'project',
} as const;

/** Options that keep a new client from reading those variables, and the webhook secret. */
export const NOTHING_INHERITED = {
  adminAPIKey: null,
  organization: null,
  project: null,
  webhookSecret: null,
} as const;

const variable = (name: string): string | undefined => globalThis.process?.env?.[name]?.trim() || undefined;

function isUnder(url: string, variableName: string): boolean {
  const asFolder = (text = ''): string | undefined => URL.parse(text)?.href.replace(/\/?$/, '/');
  const base = asFolder(variable(variableName));
  return base !== undefined && Boolean(asFolder(url)?.startsWith(base));
}

const isCustom = (url: string): boolean =>
  !isOpenAiUrl(url) && !isAzureUrl(url) && !isUnder(url, 'OPENAI_BASE_URL');

function inheritedHeaders(client: OpenAI): string[] {
  const sent = headerRecord(optionsOf(client).defaultHeaders);
  return (variable('OPENAI_CUSTOM_HEADERS')?.split('\n') ?? []).flatMap((line) => {
    const [name = '', ...value] = line.split(':');
    return sent[name.trim().toLowerCase()]?.includes(value.join(':').trim()) ? [name.trim()] : [];
  });
}

/** Each variable that the client holds, with the option that would keep it out. */
function inheritedBy(client: OpenAI, entryKey: string | undefined): [variable: string, cure: string][] {
  const found: [string, string][] = [];
  for (const [name, field] of Object.entries(INHERITED_FIELDS)) {
    const value = client[field];
    if (!value || value !== variable(name) || value === entryKey) continue;
    if (name === 'AZURE_OPENAI_API_KEY' && isUnder(client.baseURL, 'AZURE_OPENAI_ENDPOINT')) continue;
    found.push([name, field === 'apiKey' ? 'an apiKey of its own' : `${field}: null`]);
  }
  const headers = inheritedHeaders(client).map((name) => `'${name}': null`);
  if (headers.length > 0) found.push(['OPENAI_CUSTOM_HEADERS', `defaultHeaders: { ${headers.join(', ')} }`]);
  return found;
}

/** Refuses a client that would send what is meant for OpenAI to another host. An entry may name its key. */
export function assertNoLeak(provider: string, client: OpenAI, entryKey?: string): void {
  const found = isCustom(client.baseURL) ? inheritedBy(client, entryKey) : [];
  if (found.length === 0) return;
  throw new FallchainError(
    'INVALID_CONFIG',
    `The client for "${provider}" would send ${found.map(([name]) => name).join(', ')} from the environment ` +
      `to ${URL.parse(client.baseURL)?.host ?? 'its base URL'}. ` +
      `Build it with ${found.map(([, cure]) => cure).join(' and ')}. ` +
      `If that host is your own proxy, pass { trustedProviders: ['${provider}'] } to fallbackClient.`,
  );
}

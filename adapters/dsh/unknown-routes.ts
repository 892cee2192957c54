import type { Context } from '@deepseek-ai/cordis';
import type { LlmRuntime } from '@deepseek-ai/dsh-llm';
import { routeName, WILDCARD } from '../../src/config/entries.ts';
import { declaredLists } from '../../src/config/lists.ts';
import { didYouMean } from '../../src/config/near-miss.ts';
import { CHAIN_PROVIDER, type Config } from '../../src/config/types.ts';
import type { LiveConfig } from './config.ts';

/** The ids that a provider lists. Empty if it lists none or fails to, which proves nothing. */
const modelsOf = (llm: LlmRuntime, provider: string): Promise<string[]> =>
  llm.listModels(provider).then(
    (models) => models.map(({ id }) => id),
    () => [],
  );

async function pinWarnings(llm: LlmRuntime, { delegation }: Config): Promise<string[]> {
  const { provider, model } = delegation?.pin ?? {};
  // A chain is checked with the settings.
  if (provider === CHAIN_PROVIDER) return [];
  const known = llm.listProviders().flatMap(({ id }) => (id === CHAIN_PROVIDER ? [] : id));
  if (provider !== undefined && !known.includes(provider))
    return [`delegation.provider: dsh has no provider ${provider}${didYouMean(provider, known)}`];
  if (model === undefined) return [];
  // A model alone runs on its parent's provider, which may be any.
  const providers = provider === undefined ? known : [provider];
  const models = (await Promise.all(providers.map((id) => modelsOf(llm, id)))).flat();
  if (models.length === 0 || models.includes(model)) return [];
  const lister = provider === undefined ? 'no provider lists' : `${provider} does not list`;
  return [`delegation.model: ${lister} ${model}${didYouMean(model, models)}`];
}

/** Some providers take any name, so a misspelt backup would show only once it is needed. */
async function entryWarnings(llm: LlmRuntime, config: Config): Promise<string[]> {
  const named = declaredLists(config)
    .flat()
    .filter(({ provider, model }) => model !== WILDCARD && provider !== CHAIN_PROVIDER);
  const lists = new Map(
    [...new Set(named.map(({ provider }) => provider))].map((id) => [id, modelsOf(llm, id)]),
  );
  const routes = new Map(named.map((entry) => [routeName(entry), entry]));
  const warnings = [...routes].map(async ([route, { provider, model }]) => {
    const models = (await lists.get(provider)) ?? [];
    if (models.length === 0 || models.includes(model)) return [];
    return llm.resolveModelInfo(provider, model).then(
      () => [`${route} is still tried, but its provider does not list it${didYouMean(model, models)}`],
      () => [],
    );
  });
  return (await Promise.all(warnings)).flat();
}

/** Providers may start after this plugin, so the settings are checked at the first message that they serve. */
export function warnOfUnknownRoutes(ctx: Context, config: LiveConfig, tell: () => void): void {
  let checked: Config | undefined;
  ctx.on('agent/inbox/inserted', async () => {
    const { written } = config;
    if (written === checked) return;
    checked = written;
    const found = await Promise.all([pinWarnings(ctx.llm, written), entryWarnings(ctx.llm, written)]);
    if (config.written !== written) return;
    config.warn(found.flat());
    checked = config.written;
    tell();
  });
}

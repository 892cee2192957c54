import { isHermesFile } from './hermes.ts';
import { hermesProviders } from './hermes-providers.ts';
import { nearMiss } from './near-miss.ts';
import type { Findings, Path } from './problems.ts';
import { configShape } from './schema/config.ts';
import { isExtensionKey } from './schema/routing-keys.ts';
import { isBlank, isMapping, type Mapping } from './schema/structure.ts';

interface Located {
  section: unknown;
  at: Path;
}

const OUR_KEYS = Object.keys(configShape);
const TOP_KEYS = ['fallbacks', ...OUR_KEYS];
/** Keys that the file's other owner may have written for itself. */
const SHARED_KEYS = new Set([
  'model',
  'providers',
  'custom_providers',
  'delegation',
  'fallback_providers',
  'fallback_model',
  'enabled',
]);
/** hermes keys that are one letter off ours. */
const HERMES_LOOKALIKES = new Set(['fallback', 'provider', 'models']);

const holdsChains = (value: unknown): boolean =>
  isMapping(value) && ('chains' in value || 'rootChain' in value);

function decidesRoutes(delegation: unknown): boolean {
  const keys = ['provider', 'model', 'baseUrl', 'base_url', 'fallback_providers', 'fallbackProviders'];
  return isMapping(delegation) && keys.some((key) => !isBlank(delegation[key]));
}

/** A key of ours that lost its indent would otherwise pass for another tool's section. */
function checkBeside(document: Mapping, section: unknown, { problems }: Findings): void {
  const hasDelegation = isMapping(section) && !isBlank(section.delegation);
  for (const key of OUR_KEYS) {
    const isStray =
      key === 'delegation'
        ? !hasDelegation && decidesRoutes(document[key])
        : !SHARED_KEYS.has(key) && !isBlank(document[key]);
    if (isStray)
      problems.push({ path: [key], message: 'belongs under "fallbacks:", since the file has that section' });
  }
}

function checkForeignKey(key: string, document: Mapping, { problems, warnings }: Findings): void {
  const value = document[key];
  const fromHermes = isHermesFile(document);
  const wrapsOurKeys = holdsChains(value) && !holdsChains(document);
  if (fromHermes && HERMES_LOOKALIKES.has(key) && !wrapsOurKeys) return;
  const meant = wrapsOurKeys ? 'fallbacks' : nearMiss(key, TOP_KEYS);
  if (meant) problems.push({ path: [key], message: `unknown key; did you mean "${meant}"?` });
  else if (key === 'entries') problems.push({ path: [key], message: 'belongs to an item of "chains"' });
  else if (!fromHermes && !isMapping(value) && !isBlank(value) && !isExtensionKey(key)) {
    warnings.push({ path: [key], message: 'unknown key, ignored' });
  }
}

/** A pin with the wrong indent would pass for part of a hermes file, and pin nothing. */
function checkDelegationIndent(section: Mapping, at: Path, { problems }: Findings): void {
  if (isMapping(section.model) && decidesRoutes(section.model.delegation))
    problems.push({ path: [...at, 'model', 'delegation'], message: 'belongs beside "model:", not under it' });
  if (section.delegation !== null || !holdsChains(section)) return;
  for (const key of ['model', 'fallback_providers'].filter((key) => !isBlank(section[key])))
    problems.push({ path: [...at, key], message: 'belongs under "delegation:", which is empty; indent it' });
}

function located(section: unknown, at: Path, findings: Findings, isHermes = false): Located {
  if (!isMapping(section)) return { section, at };
  checkDelegationIndent(section, at, findings);
  const fromHermes = isHermes || 'custom_providers' in section;
  return { section: fromHermes ? { ...section, providers: hermesProviders(section) } : section, at };
}

/** Finds our keys in a document that other tools may share, and the path at which they stand. */
export function locateSection(document: unknown, findings: Findings): Located {
  if (!isMapping(document)) return { section: isBlank(document) ? {} : document, at: [] };
  if (!isBlank(document.fallbacks)) {
    checkBeside(document, document.fallbacks, findings);
    return located(document.fallbacks, ['fallbacks'], findings);
  }
  const section: Mapping = {};
  for (const key of Object.keys(document)) {
    if (Object.hasOwn(configShape, key)) section[key] = document[key];
    else if (key !== 'fallbacks' && document[key] !== undefined) checkForeignKey(key, document, findings);
  }
  return located(section, [], findings, isHermesFile(document));
}

/** What dsh keeps to itself about its settings file: faults in it, and keys that reach no plugin. */
import { readFileSync, unwatchFile, watchFile } from 'node:fs';
import type { SettingsNamespace, SettingsProvider } from '@deepseek-ai/dsh-settings';
import Schema from '@deepseek-ai/schemastery';
import { isMap, isScalar, parseDocument } from 'yaml';
import { nearMiss } from '../../src/config/near-miss.ts';
import { POLICY_KEYS } from '../../src/config/policy.ts';
import { isHarmless } from '../../src/config/schema/routing-keys.ts';
import { isBlank, isMapping, type Mapping } from '../../src/config/schema/structure.ts';
import { settingsDocument } from './internals.ts';

const POLL_MS = 500;

const ROUTING_KEYS = [
  ...['chains', 'rootChain', 'entries', 'timeSlots', 'roles'],
  ...['provider', 'model', 'fallback_providers', 'fallback_model'],
];
const OTHER_KEYS = ['tz', ...POLICY_KEYS];
const OUR_NAMES = ['fallbacks', 'fallchain', 'llm-fallbacks', 'delegation'];

const NESTED_KEYS = ['fallbacks', 'delegation', 'chains', 'rootChain', 'roles'];

export interface StrayKeys {
  /** At the top of the file, where they lost their indent or were pasted from hermes. */
  routing: Mapping;
  /** At the top too, but they do not say where a prompt goes. */
  others: string[];
  /** In another plugin's section, as when they are added at the end of the file. */
  nested: { owner: string; key: string; value: unknown }[];
}

function nestedKeys(settings: SettingsProvider): StrayKeys['nested'] {
  const found = Object.entries(settingsDocument(settings)).flatMap(([owner, section]) =>
    owner !== 'fallbacks' && isMapping(section)
      ? NESTED_KEYS.flatMap((key) =>
          section[key] instanceof Object ? { owner, key, value: section[key] } : [],
        )
      : [],
  );
  if (found.length === 0) return [];
  const schemas = new Map(
    settings.describe().map(({ ns, schema }) => [ns as string, new Schema(schema as Schema)]),
  );
  return found.filter(({ owner, key }) => {
    // Only a schema that lists its keys can show that this one is not that plugin's.
    const keys = Object.keys(schemas.get(owner)?.dict ?? {});
    return keys.length > 0 && !keys.includes(key);
  });
}

/** Our keys outside our section. */
export function strayKeys(settings: SettingsProvider): StrayKeys {
  const unclaimed = Object.entries(settingsDocument(settings)).filter(
    ([key, value]) => key !== 'fallbacks' && !isBlank(value) && !settings.get(key as SettingsNamespace),
  );
  // Another plugin's section is a mapping, and may not be registered yet.
  const routes = ([key, value]: [string, unknown]): boolean =>
    (ROUTING_KEYS.includes(key) || nearMiss(key, OUR_NAMES) !== undefined) &&
    !(isMapping(value) && Object.entries(value).every(([inner, item]) => isHarmless(inner, item)));
  return {
    routing: Object.fromEntries(unclaimed.filter(routes)),
    others: unclaimed.flatMap(([key, value]) => (OTHER_KEYS.includes(key) && !isMapping(value) ? key : [])),
    nested: nestedKeys(settings),
  };
}

export interface SyntaxFault {
  message: string;
  mentionsDelegation: boolean;
}

/** The function returned says why dsh cannot read the file as it is now, if it cannot. */
export function syntaxChecker(file: string | undefined): () => SyntaxFault | undefined {
  let checked: { text: string; fault: SyntaxFault | undefined } | undefined;
  const faultIn = (text: string): SyntaxFault | undefined => {
    const { errors, contents } = parseDocument(text);
    const [error] = errors;
    const isEmpty = contents === null || (isScalar(contents) && contents.value === null);
    if (!error && (isEmpty || isMap(contents))) return undefined;
    // The parser's own message quotes the file, which may hold keys.
    const message = error
      ? `${file}:${error.linePos?.[0].line}: invalid syntax (${error.code}).`
      : `${file}: must be a mapping of sections, such as "fallbacks:".`;
    return { message, mentionsDelegation: /^[^#\n]*delegation/m.test(text) };
  };
  return () => {
    if (file === undefined) return undefined;
    try {
      const text = readFileSync(file, 'utf8');
      if (text !== checked?.text) checked = { text, fault: faultIn(text) };
      return checked.fault;
    } catch {
      // A missing file is an empty one to dsh.
      return undefined;
    }
  };
}

/** Calls `listener` once dsh has had time to read a change. Returns the function that stops it. */
export function afterFileChange(file: string, listener: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const wait = (): void => {
    clearTimeout(timer);
    timer = setTimeout(listener, POLL_MS).unref();
  };
  watchFile(file, { persistent: false, interval: POLL_MS }, wait);
  return () => {
    clearTimeout(timer);
    unwatchFile(file, wait);
  };
}

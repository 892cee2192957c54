import type { Pin } from '../types.ts';
import { converted, type Refuse } from './schema.ts';
import { optional, type Written, withoutUndefined } from './structure.ts';
import { text } from './values.ts';

const VARIABLE = /^(?:\$\{(?:env:)?([A-Za-z_]\w*)\}|\$?([A-Za-z_]\w*))$/;
const KEY_FROM_VARIABLE = /^\$\{(?:env:)?([A-Za-z_]\w*)\}$/;

const url = converted(text, (value, refuse) =>
  /^https?:\/\/\S+$/i.test(value) && URL.canParse(value)
    ? value
    : refuse('must be a URL that starts with http:// or https://'),
);

const variable = converted(text, (value, refuse) => {
  const match = VARIABLE.exec(value);
  return (
    match?.[1] ??
    match?.[2] ??
    refuse('must be the name of an environment variable; a key itself goes in apiKey')
  );
});

export const endpointShape = {
  baseUrl: optional(url, "The endpoint's URL. With its own URL, a route never inherits a key."),
  keyEnv: optional(variable, 'The environment variable that holds the API key.'),
  apiKey: optional(text, 'The API key itself. Prefer keyEnv.'),
  base_url: optional(url, 'Another spelling of baseUrl.'),
  baseURL: optional(url, 'Another spelling of baseUrl.'),
  key_env: optional(variable, 'Another spelling of keyEnv.'),
  api_key_env: optional(variable, 'Another spelling of keyEnv.'),
  apiKeyEnv: optional(variable, 'Another spelling of keyEnv.'),
  api_key: optional(text, 'Another spelling of apiKey.'),
};

type WrittenEndpoint = Written<typeof endpointShape>;
type Spelling = keyof WrittenEndpoint;

function oneSpelling(written: WrittenEndpoint, refuse: Refuse, ...spellings: Spelling[]): string | undefined {
  const [first, ...others] = spellings.filter((key) => written[key] !== undefined);
  if (first === undefined) return undefined;
  const other = others.find((key) => written[key] !== written[first]);
  return other
    ? refuse(`means the same as ${first}, which has another value; keep one`, other)
    : written[first];
}

/** Folds every spelling into ours, and passes the other keys through. */
export function withEndpoint<T extends WrittenEndpoint>(
  written: T,
  refuse: Refuse,
): Omit<T, Spelling> & Pick<Pin, 'baseUrl' | 'keyEnv' | 'apiKey'> {
  const { base_url, baseURL, key_env, api_key_env, apiKeyEnv, api_key, ...rest } = written;
  const key = oneSpelling(written, refuse, 'apiKey', 'api_key');
  const keyEnv = oneSpelling(written, refuse, 'keyEnv', 'key_env', 'api_key_env', 'apiKeyEnv');
  const keyVariable = typeof key === 'string' ? KEY_FROM_VARIABLE.exec(key)?.[1] : undefined;
  return withoutUndefined({
    ...(rest as Omit<T, Spelling>),
    baseUrl: oneSpelling(written, refuse, 'baseUrl', 'base_url', 'baseURL'),
    keyEnv: keyVariable ?? keyEnv,
    apiKey: keyVariable ? undefined : key,
  });
}

const HERMES_WORDS = new Set([
  'name',
  'label',
  'transport',
  'timeout',
  'toolsets',
  'command',
  'args',
  'models',
  'free',
]);

/** hermes adds keys in most releases. They are snake_case, which ours never are. */
export function isHermesKey(key: string): boolean {
  return /^[a-z][a-z0-9]*(_[a-z0-9]+)+$/.test(key) || HERMES_WORDS.has(key);
}

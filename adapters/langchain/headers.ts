import type { AttemptContext } from '../../src/internal.ts';
import { isSecretName, needsBodyCredentials } from '../body-credentials.ts';
import type { Options } from './types.ts';

type Fields = Record<string, unknown>;

/** OpenAI's integration hands its client a stream's own options, and a plain call's `options`. */
const NESTED = ['options', 'fetchOptions'] as const;
const CARRIED = ['headers', 'query'] as const;

/** The vendors' clients also take a `Headers` object or a list of pairs. */
function asRecord(fields: unknown): Fields {
  if (typeof fields !== 'object' || fields === null) return {};
  return Symbol.iterator in fields
    ? Object.fromEntries(fields as Iterable<[string, unknown]>)
    : (fields as Fields);
}

/** All of a call's own headers and query parameters. */
export function carriedBy(options: Fields): Fields | undefined {
  if (!(options.headers ?? options.query ?? options.options ?? options.fetchOptions)) return undefined;
  return Object.assign(
    {},
    ...CARRIED.map((name) => asRecord(options[name])),
    ...NESTED.map((name) => carriedBy(asRecord(options[name]))),
  );
}

/** The options, with only the headers and query parameters that may go to the attempt's route. */
export function permittedIn<Given extends Fields>(options: Given, attempt: AttemptContext<unknown>): Given {
  const kept: Fields = { ...options };
  for (const name of CARRIED) {
    const given = options[name] ? asRecord(options[name]) : undefined;
    const permitted = given && attempt.permitted(given);
    if (permitted !== given) kept[name] = permitted;
  }
  for (const name of NESTED) if (options[name]) kept[name] = permittedIn(options[name] as Fields, attempt);
  return kept as Given;
}

/** The caller's own functions are not searched, since a parameter named `password` is no secret. */
const isProvidersTool = (tool: Fields | null): boolean =>
  tool?.type ? tool.type !== 'function' : !(tool?.name ?? tool?.toolSpec ?? tool?.functionDeclarations);

/** MCP servers, and other tools that the provider runs, carry their credentials in the body. */
export function hasBodyCredentials({ tools, mcp_servers: servers, body, options }: Fields): boolean {
  // OpenAI's client sends this in place of the whole body, so it may hold anything.
  if (body ?? asRecord(options).body) return true;
  if (!tools && !servers) return false;
  const hosted = [tools ?? [], servers ?? []].flat() as (Fields | null)[];
  return needsBodyCredentials({ tools: hosted.filter(isProvidersTool) });
}

/** Some integrations take a key as a call option, and a model from `initChatModel` as a configurable field. */
export const withoutSecrets = <Given extends Fields>(fields: Given): Given =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => typeof value === 'number' || !isSecretName(name) || name === 'headers',
    ),
  ) as Given;

/** Lays one set of call options over another, and keeps the headers and query parameters of both. */
export function mergeOptions(under: Options, over: Options): Options {
  const merged = { ...under, ...over };
  if (under.headers && over.headers)
    merged.headers = { ...asRecord(under.headers), ...asRecord(over.headers) };
  if (under.query && over.query) merged.query = { ...asRecord(under.query), ...asRecord(over.query) };
  if (under.options && over.options)
    merged.options = mergeOptions(under.options as Options, over.options as Options);
  return merged;
}

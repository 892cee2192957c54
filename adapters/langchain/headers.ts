import { withoutCredentials } from '../../src/internal.ts';
import type { Options } from './types.ts';

type HeaderRecord = Record<string, unknown>;

/** Most integrations read per-call headers from `headers`; OpenAI's plain calls, from `options.headers`. */
interface HeaderOptions {
  headers?: unknown;
  options?: { headers?: unknown };
}

/** The vendors' clients also take a `Headers` object or a list of pairs. */
function asRecord(headers: unknown): HeaderRecord | undefined {
  if (typeof headers !== 'object' || headers === null) return undefined;
  return Symbol.iterator in headers
    ? Object.fromEntries(headers as Iterable<[string, unknown]>)
    : (headers as HeaderRecord);
}

export function headersIn(given: Options): HeaderRecord | undefined {
  const { headers, options } = given as HeaderOptions;
  if (!headers && !options?.headers) return undefined;
  return { ...asRecord(headers), ...asRecord(options?.headers) };
}

export function withoutCredentialHeaders(given: Options): Options {
  const { headers, options } = given as HeaderOptions;
  const strip = (value: unknown): HeaderRecord => withoutCredentials(asRecord(value) ?? {});
  return {
    ...given,
    ...(headers ? { headers: strip(headers) } : {}),
    ...(options?.headers ? { options: { ...options, headers: strip(options.headers) } } : {}),
  };
}

/** Lays one set of call options over another, and keeps the headers of both. */
export function mergeOptions(under: Options, over: Options): Options {
  const merged = { ...under, ...over };
  const [lower, upper] = [under, over] as [HeaderOptions, HeaderOptions];
  if (lower.headers && upper.headers)
    merged.headers = { ...asRecord(lower.headers), ...asRecord(upper.headers) };
  if (lower.options && upper.options) merged.options = mergeOptions(lower.options, upper.options);
  return merged;
}

import type { OpenAI } from 'openai';
import { mergedHeaderRows } from './internals.ts';

export type HeadersLike = OpenAI.RequestOptions['headers'];
export type HeaderRecord = Record<string, string | null>;

type Row = readonly [name: string, value: string | null | undefined | readonly (string | null | undefined)[]];

function rowsOf(headers: NonNullable<HeadersLike>): Iterable<Row> {
  if (Symbol.iterator in headers) return headers as Iterable<Row>;
  return mergedHeaderRows(headers) ?? Object.entries(headers);
}

/** Headers in any form that the client takes, by lower-case name. As there, `null` removes a header. */
export function headerRecord(headers: HeadersLike): HeaderRecord {
  const record: HeaderRecord = Object.create(null);
  if (!headers) return record;
  for (const [written, values] of rowsOf(headers)) {
    const name = written.toLowerCase();
    for (const value of [values].flat()) {
      if (value === undefined) continue;
      record[name] = value !== null && record[name] ? `${record[name]}, ${value}` : value;
    }
  }
  return record;
}

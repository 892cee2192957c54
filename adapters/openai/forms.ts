import { isObject } from '../../src/classify/read.ts';
import { headerRecord } from './headers.ts';
import type { Body, FinalOptions } from './types.ts';

export const isStreamedForm = ({ body, headers }: FinalOptions): boolean =>
  body instanceof ReadableStream &&
  Boolean(headerRecord(headers)['content-type']?.startsWith('multipart/form-data'));

/** A file that is streamed can be sent only once, so it is read into memory. */
export async function withBufferedForm(options: FinalOptions): Promise<FinalOptions> {
  const { 'content-type': type, ...headers } = headerRecord(options.headers);
  const signal = options.signal ?? undefined;
  const bytes = (options.body as ReadableStream).pipeThrough(new TransformStream(), { signal });
  const body = await new Response(bytes, { headers: { 'content-type': type as string } }).formData();
  return { ...options, headers, body };
}

/** A form's fields. One that is repeated becomes a list. */
export function fieldsOf(form: FormData): Body {
  const names = [...new Set(form.keys())];
  return Object.fromEntries(
    names.map((name) => [name, name.endsWith('[]') ? form.getAll(name) : form.get(name)]),
  );
}

/** Lists and objects, which an entry's options may hold, are named as the client names them. */
function append(form: FormData, name: string, value: unknown): void {
  if (Array.isArray(value)) for (const each of value) append(form, name.replace(/(?:\[\])?$/, '[]'), each);
  else if (value instanceof Blob) form.append(name, value);
  else if (isObject(value))
    for (const [key, each] of Object.entries(value)) append(form, `${name}[${key}]`, each);
  else if (value != null) form.append(name, String(value));
}

export function formOf(fields: Body): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) append(form, name, value);
  return form;
}

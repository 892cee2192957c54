import { type BaseMessage, SystemMessage } from '@langchain/core/messages';
import { toJsonSchema } from '@langchain/core/utils/json_schema';
import { schemaInstruction } from '../json-answer.ts';
import { copyWith } from './overlay.ts';

interface Format {
  type?: string;
  schema?: unknown;
  json_schema?: { schema?: unknown };
}

/** How the integrations ask for JSON, in a call's options and in a request body. */
interface Fields {
  response_format?: Format;
  text?: { format?: Format };
  outputConfig?: { format?: Format };
  outputFormat?: Format;
  output_config?: { format?: Format };
  responseSchema?: unknown;
  responseMimeType?: string;
  json?: boolean;
  format?: unknown;
}

export interface JsonFormat {
  /** A JSON schema, or a validator's own. Undefined in plain JSON mode. */
  readonly schema: unknown;
  /** It comes from `createAgent`'s `providerStrategy`, which alone sets it in every provider's spelling. */
  readonly isAgents: boolean;
}

const JSON_OBJECT = { type: 'json_object' };

/** The JSON that these options or model fields ask for, if they ask for any. */
export function jsonFormatIn(fields: object): JsonFormat | undefined {
  const {
    response_format,
    text,
    outputConfig,
    outputFormat,
    responseSchema,
    responseMimeType,
    json,
    format,
  } = fields as Fields;
  const given = response_format ?? text?.format ?? outputConfig?.format ?? outputFormat;
  const schema =
    given?.json_schema?.schema ?? given?.schema ?? responseSchema ?? (typeof format === 'object' && format);
  if (schema) return { schema, isAgents: Boolean(response_format && outputConfig && responseSchema) };
  const isJson =
    given?.type === 'json_object' || responseMimeType === 'application/json' || format === 'json';
  return isJson || json === true ? { schema: undefined, isAgents: false } : undefined;
}

export const jsonSchemaOf = ({ schema }: JsonFormat): unknown =>
  schema && toJsonSchema(schema as Parameters<typeof toJsonSchema>[0]);

/** A request body that asks for plain JSON in place of its schema. Anthropic has no such mode. */
export function inJsonMode<Params extends object>(params: Params): Params {
  const { response_format, text, output_config, responseSchema, format } = params as Fields;
  const config = output_config && { ...output_config, format: undefined };
  return {
    ...params,
    ...(response_format && { response_format: JSON_OBJECT }),
    ...(text?.format && { text: { ...text, format: JSON_OBJECT } }),
    ...(config && { output_config: Object.values(config).some(Boolean) ? config : undefined }),
    ...(Boolean(responseSchema) && { responseSchema: undefined, responseMimeType: 'application/json' }),
    ...(Boolean(format) && { format: 'json' }),
  };
}

/** Several integrations take only one system message, at the start. */
export function withSchemaInPrompt(messages: readonly BaseMessage[], format: JsonFormat): BaseMessage[] {
  const text = schemaInstruction(jsonSchemaOf(format));
  const [first, ...rest] = messages;
  if (first?.type !== 'system') return [new SystemMessage(text), ...messages];
  const { content } = first;
  const longer = typeof content === 'string' ? `${content}\n\n${text}` : [...content, { type: 'text', text }];
  return [copyWith(first, { content: longer }), ...rest];
}

import type { OpenAI } from 'openai';
import type { Adjustments, Controls, Route } from '../../src/internal.ts';
import { isOpenAiUrl } from './hosts.ts';
import type { Api, Attempt, Body, OutputFormat } from './types.ts';

type Reasoning = { effort?: string | null } | null | undefined;

function limitOf(api: Api, body: Body): number | undefined {
  const limits = api.limitFields.map((field) => body[field]).filter((limit) => typeof limit === 'number');
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

const limitFieldOf = (api: Api, body: Body): string | undefined =>
  api.limitFields.find((field) => body[field] != null);

function setLimit(api: Api, body: Record<string, unknown>, field: string, limit: number | undefined): void {
  for (const name of api.limitFields) body[name] = name === field ? limit : undefined;
}

/** The caller's body under the entry's own options, which cannot raise its output limit. */
function routeBody(api: Api, body: Body, { entry }: Route<OpenAI>): Record<string, unknown> {
  if (!entry.options) return { ...body, model: entry.model };
  const { headers: _, ...own } = entry.options;
  const merged = { ...body, ...own, model: entry.model, stream: body.stream };
  const field = limitFieldOf(api, own) ?? limitFieldOf(api, body);
  if (field)
    setLimit(api, merged, field, Math.min(limitOf(api, own) ?? Infinity, limitOf(api, body) ?? Infinity));
  return merged;
}

export function controlsOf(api: Api, body: Body, route: Route<OpenAI>): Controls {
  const sent = routeBody(api, body, route);
  const reasoning = sent.reasoning as Reasoning;
  const effort = sent.reasoning_effort ?? (reasoning && (reasoning.effort ?? 'default'));
  return {
    maxTokens: limitOf(api, sent),
    temperature: (sent.temperature as number | null | undefined) ?? undefined,
    reasoningEffort: effort?.toString(),
    jsonSchema: api.language?.formatOf(sent)?.type === 'json_schema',
  };
}

function adjust(api: Api, body: Record<string, unknown>, change: Adjustments, client: OpenAI): void {
  if (change.dropTemperature) body.temperature = undefined;
  if (change.reasoningEffort !== undefined) {
    const effort = change.reasoningEffort ?? undefined;
    if (body.reasoning_effort != null) body.reasoning_effort = effort;
    if (body.reasoning) body.reasoning = effort && { ...body.reasoning, effort };
  }
  if (change.maxTokens || change.maxTokensField) {
    // OpenAI's reasoning models take only the newer name, and many other servers only the older.
    const usual = api.limitFields.at(isOpenAiUrl(client.baseURL) ? 0 : -1) as string;
    const asked = api.limitFields.find((name) => name === change.maxTokensField);
    setLimit(api, body, asked ?? limitFieldOf(api, body) ?? usual, change.maxTokens ?? limitOf(api, body));
  }
}

/** The body of one attempt. The caller's own is never changed. */
export function attemptBody(api: Api, body: Body, { route, adjustments }: Attempt): Body {
  const sent = routeBody(api, body, route);
  if (adjustments) adjust(api, sent, adjustments, route.target);
  return sent;
}

export const schemaIn = (format: OutputFormat | null | undefined): unknown =>
  (format?.json_schema ?? format)?.schema;

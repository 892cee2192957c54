import { isObject } from '../src/classify/read.ts';

type Body = Readonly<Record<string, unknown>>;

// Gateways and vendors add fields of their own to a body, and some of those hold secrets. A body is searched
// only on its way to an origin that it was not written for.

/** Fields for the caller's content and settings, which could pass for secrets: OpenAI's, then other servers'. */
const CONTENT_FIELDS: ReadonlySet<string> = new Set(
  `audio context_management conversation function_call functions image include input instructions keywords
  known_speaker_names known_speaker_references logit_bias mask messages model moderation prediction
  previous_response_id prompt prompt_cache_key response_format safety_identifier stop text tool_choice user voice
  web_search_options
  documents grammar guided_choice guided_grammar guided_json guided_regex json_schema structured_outputs`.split(
    /\s+/,
  ),
);

const SECRET_NAME =
  /auth(?!or(?!i[sz]))|bearer|cookie|credential|jwt|pass(?:w|phrase|code)|secret|connection_?string|(?:^|_)(?:headers?|sig|signature|sas|dsn|pwd|pass)(?:_|$)|(?<!(?:cache|partition|routing|sort|stop|[be]os|pad)_?)(?:keys?|token)(?:_id)?$/;
/** An opaque word such as a key, or one after an authorization scheme. */
const SECRET_VALUE = /^(?:(?:bearer|basic) \S+|(?=.*\d)(?=.*[a-z])[\w+=.:~-]{12,})$/i;
/** In a URL or in base64, which may have slashes as a model's name does. */
const LONG_RUN = /[a-z\d]{24}/i;
/** Longer text is content, such as an encoded image. */
const LONGEST_SECRET = 8192;
const DEEPEST_FIELD = 32;

export const isSecretName = (name: string): boolean =>
  SECRET_NAME.test(
    name
      .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z\d]+/g, '_')
      .replace(/_$/, '')
      .toLowerCase(),
  );

function isSecretValue(text: string): boolean {
  if (text.length > LONGEST_SECRET) return false;
  const url = /^[a-z][\w+]*:\/\//i.test(text) ? URL.parse(text) : null;
  if (url && (url.username || url.password || url.search)) return true;
  return SECRET_VALUE.test(text) || (!/\s/.test(text) && LONG_RUN.test(text));
}

const isSet = (value: unknown): boolean =>
  typeof value === 'string' ? value !== '' : isObject(value) && Object.keys(value).length > 0;

function hasField(value: unknown, test: (name: string, value: unknown) => boolean, depth = 0): boolean {
  if (!isObject(value)) return false;
  if (depth > DEEPEST_FIELD) return true;
  return Object.entries(value).some(([name, field]) => test(name, field) || hasField(field, test, depth + 1));
}

const isSecretField = (name: string, value: unknown): boolean => isSet(value) && isSecretName(name);

/** A function's schema may well describe a `password`, and a hosted MCP server's URL is often its key. */
function toolHoldsSecret(tool: unknown): boolean {
  const { type, tools, filters: _filters, ...settings } = Object(tool);
  if (type === 'function' || type === 'custom') return false;
  const isSecret = (name: string, value: unknown): boolean =>
    isSecretField(name, value) ||
    (/ur[il]$/i.test(name) && typeof value === 'string' && isSecretValue(value));
  return hasField(settings, isSecret) || (Array.isArray(tools) && tools.some(toolHoldsSecret));
}

/** Responses can also be given tools in the middle of its input. */
export function toolsIn({ tools, input }: Body): unknown[] {
  const changes = Array.isArray(input)
    ? input.filter((item) => item?.tools && item.type !== 'mcp_list_tools')
    : [];
  const added = changes.flatMap(({ tools: given }) =>
    Array.isArray(given) ? given : Object.values(given).flat(),
  );
  return [...(Array.isArray(tools) ? tools : []), ...added.map((tool) => tool?.definition ?? tool)];
}

const isExtension = (name: string): boolean =>
  !CONTENT_FIELDS.has(name.replace(/\[.*/, '')) && name !== 'tools';

/** Whether the provider needs a credential in the body to do as asked, as for a tool or a data source. */
export function needsBodyCredentials(body: Body): boolean {
  if (toolsIn(body).some(toolHoldsSecret)) return true;
  return Object.entries(body).some(
    ([name, value]) =>
      isExtension(name) &&
      !name.endsWith('metadata') &&
      !isSecretName(name) &&
      hasField(value, isSecretField),
  );
}

function scrubbed(value: unknown, keeps: (name: string, value: unknown) => boolean, depth: number): unknown {
  if (!isObject(value) || value instanceof Blob) return value;
  if (depth > DEEPEST_FIELD) return undefined;
  const kept = Object.entries(value)
    .filter(([name, field]) => keeps(name, field))
    .map(([name, field]) => [name, scrubbed(field, keeps, depth + 1)]);
  return Array.isArray(value) ? kept.map(([, field]) => field) : Object.fromEntries(kept);
}

const isHarmless = (name: string, value: unknown): boolean =>
  !isSecretField(name, value) && !(typeof value === 'string' && isSecretValue(value));

/** The body without what looks like a secret that only its own origin could use, such as a gateway's `api_key`. */
export function withoutBodyCredentials(body: Body): Body {
  const kept = Object.entries(body).flatMap(([name, value]) => {
    if (!isExtension(name)) return [[name, value]];
    // The caller's own labels are often opaque ids.
    if (name === 'metadata') return [[name, scrubbed(value, (key, label) => !isSecretField(key, label), 0)]];
    return isHarmless(name, value) ? [[name, scrubbed(value, isHarmless, 0)]] : [];
  });
  return Object.fromEntries(kept);
}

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
  chat_template chat_template_kwargs documents format grammar image_url images negative_prompt structural_tag
  structured_outputs suffix system`.split(/\s+/),
);

/** At any depth: a schema may describe a `password`, and a filter names a `key`. */
const DESCRIPTION_NAME = /schema$|^guided_|^filters?$/;
/** The value under such a name is a model's id or the like, which often looks as opaque as a short key. */
const SETTING_NAME =
  /(?:^|_)(?:models?|fallbacks|providers?|order|only|ignore|quantizations?|lora|adapter|preset|engine|backend|version|betas?|format|size|style|domains?|websites?|handles?|filter|date|tags?|words|sequences|user_id)$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.+-]+Z?$/;
/** A tokenizer's, such as `<|im_end|>` or `[MASK]`. */
const SPECIAL_TOKEN = /^[<[][^\s"]{1,30}[>\]]$/;

const SECRET_NAME =
  /auth(?!or(?!i[sz]))|bearer|cookie|credential|jwt|pass(?:w|phrase|code)|secret|connection_?string|(?:^|_)(?:headers?|sig|signature|sas|dsn|pwd|pass)(?:_|$)|(?<!(?:cache|partition|routing|sort|stop|[be]os|pad)_?)(?:keys?|token)(?:_id)?$/;
const AUTHORIZATION = /^(?:bearer|basic) \S+$/i;
const OPAQUE_WORD = /^(?=.*\d)(?=.*[a-z])[\w+=.:~-]{12,}$/i;
/** No name or id has a run this long. It finds a key inside a URL or base64. */
const LONG_RUN = /[a-z\d]{24}/i;
/** Longer text is content, such as an encoded image. */
const LONGEST_SECRET = 8192;
const DEEPEST_FIELD = 32;

const snakeCase = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z\d]+/g, '_')
    .replace(/_$/, '')
    .toLowerCase();

export const isSecretName = (name: string): boolean => SECRET_NAME.test(snakeCase(name));

const isDescription = (name: string): boolean =>
  DESCRIPTION_NAME.test(snakeCase(name)) && !isSecretName(name);

function isSecretValue(name: string, text: string): boolean {
  if (text.length > LONGEST_SECRET) return false;
  const url = /^[a-z][\w+]*:\/\//i.test(text) ? URL.parse(text) : null;
  if (url && (url.username || url.password || url.search)) return true;
  if (AUTHORIZATION.test(text) || (!/\s/.test(text) && LONG_RUN.test(text))) return true;
  return OPAQUE_WORD.test(text) && !TIMESTAMP.test(text) && !SETTING_NAME.test(snakeCase(name));
}

const isSet = (value: unknown): boolean =>
  typeof value === 'string' ? value !== '' : isObject(value) && Object.keys(value).length > 0;

function hasField(value: unknown, test: (name: string, value: unknown) => boolean, depth = 0): boolean {
  if (!isObject(value)) return false;
  if (depth > DEEPEST_FIELD) return true;
  return Object.entries(value).some(
    ([name, field]) => !isDescription(name) && (test(name, field) || hasField(field, test, depth + 1)),
  );
}

const isSecretField = (name: string, value: unknown): boolean =>
  isSet(value) &&
  isSecretName(name) &&
  !(/token$/i.test(name) && typeof value === 'string' && SPECIAL_TOKEN.test(value));

/** Only tools that the provider runs can hold one. A hosted MCP server's URL is often its key. */
function toolHoldsSecret(tool: unknown): boolean {
  const { type, tools, ...settings } = Object(tool);
  if (type === 'function' || type === 'custom') return false;
  const isSecret = (name: string, value: unknown): boolean =>
    isSecretField(name, value) ||
    (/ur[il]$/i.test(name) && typeof value === 'string' && isSecretValue(name, value));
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
  !CONTENT_FIELDS.has(name.replace(/\[.*/, '')) && name !== 'tools' && !isDescription(name);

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

function scrubbed(
  name: string,
  value: unknown,
  keeps: (name: string, value: unknown) => boolean,
  depth = 0,
): unknown {
  if (!isObject(value) || value instanceof Blob || isDescription(name)) return value;
  if (depth > DEEPEST_FIELD) return undefined;
  if (Array.isArray(value))
    return value.filter((item) => keeps(name, item)).map((item) => scrubbed(name, item, keeps, depth + 1));
  const kept = Object.entries(value).filter(([key, field]) => keeps(key, field));
  return Object.fromEntries(kept.map(([key, field]) => [key, scrubbed(key, field, keeps, depth + 1)]));
}

const isHarmless = (name: string, value: unknown): boolean =>
  !isSecretField(name, value) && !(typeof value === 'string' && isSecretValue(name, value));

/** The body without what looks like a secret that only its own origin could use, such as a gateway's `api_key`. */
export function withoutBodyCredentials(body: Body): Body {
  const kept = Object.entries(body).flatMap(([name, value]) => {
    if (!isExtension(name)) return [[name, value]];
    // The caller's own labels are often opaque ids.
    if (name === 'metadata')
      return [[name, scrubbed(name, value, (key, label) => !isSecretField(key, label))]];
    return isHarmless(name, value) ? [[name, scrubbed(name, value, isHarmless)]] : [];
  });
  return Object.fromEntries(kept);
}

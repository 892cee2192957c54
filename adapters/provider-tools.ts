import { isObject, read } from '../src/classify/read.ts';

// A request that can act at the provider must not be sent twice at once, nor again once it has acted.
// Only what is known to be harmless is listed, so a tool that nobody has heard of counts as one that acts.

type Fields = Readonly<Record<string, unknown>>;

const READ_ONLY: ReadonlySet<string> = new Set([
  'browser_search',
  'collections_search',
  'enterprise_web_search',
  'file_search',
  'google_maps',
  'google_search',
  'google_search_retrieval',
  'retrieval',
  'tool_search',
  'tool_search_bm25',
  'tool_search_regex',
  'tool_search_tool_bm25',
  'tool_search_tool_regex',
  'url_context',
  'vertex_rag_store',
  'web_fetch',
  'web_search',
  'web_search_premium',
  'web_search_preview',
  'x_search',
]);

const RUN_BY_CALLER: ReadonlySet<string> = new Set([
  'apply_patch',
  'bash',
  'cache_point',
  'computer',
  'computer_toolset',
  'computer_use',
  'computer_use_preview',
  'custom',
  'function',
  'function_declarations',
  'local_shell',
  'memory',
  'text_editor',
  'tool_spec',
]);

/** `anthropic.web_search_20250305`, `openrouter:web_search` and `webSearch` all give `web_search`. */
const baseName = (name: string): string =>
  name
    .replace(/^[\w-]+[.:]/, '')
    .replace(/_\d{4}_?\d\d_?\d\d$/, '')
    .replace(/(?<=[a-z])[A-Z]/g, '_$&')
    .toLowerCase();

/** OpenAI's shell runs on the caller's machine unless it is given a container. */
const isLocalShell = (settings: unknown): boolean => {
  const environment = read(settings, 'environment');
  return environment == null || read(environment, 'type') === 'local';
};

function kindActs(kind: string, settings: unknown): boolean {
  const name = baseName(kind);
  if (name === 'shell') return !isLocalShell(settings);
  return !READ_ONLY.has(name) && !RUN_BY_CALLER.has(name);
}

/**
 * Whether a tool that a request offers can act at the provider. It takes any provider's wire form, an AI SDK
 * tool (`{ type: 'provider', id, args }`), or such a tool's id alone.
 */
export function toolCanAct(tool: unknown): boolean {
  if (typeof tool === 'string') return kindActs(tool, undefined);
  if (!isObject(tool)) return false;
  const { type, id, args, name, tools } = tool as Fields;
  if (type === 'provider' || type === 'provider-defined') return kindActs(String(id), args);
  if (type === 'namespace') return toolsCanAct(tools);
  if (typeof type === 'string') return kindActs(type, tool);
  // Anthropic's and LangChain's functions have a name and no type. Gemini and Bedrock name the kind in a key.
  if (typeof name === 'string') return false;
  return Object.entries(tool).some(([kind, settings]) => settings != null && kindActs(kind, settings));
}

export const toolsCanAct = (tools: unknown): boolean => Array.isArray(tools) && tools.some(toolCanAct);

/** Options for a server-side conversation, a background job, or tools that are not listed in `tools`. */
const ACTING_OPTIONS: ReadonlySet<string> = new Set([
  'agent',
  'agent_id',
  'background',
  'container',
  'conversation',
  'conversation_id',
  'mcp_servers',
  'previous_interaction_id',
  'previous_response_id',
  'thread_id',
]);

const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/**
 * Whether a request's body, or one provider's options, can act at the provider: by its `tools`, a server-side
 * conversation or a background job. Names may be in snake or camel case. `store: true` alone does not count.
 */
export function optionsCanAct(options: unknown): boolean {
  if (!isObject(options)) return false;
  return Object.entries(options).some(([name, value]) => {
    if (name === 'tools') return toolsCanAct(value);
    // A stored prompt can hold tools of any kind.
    if (name === 'prompt') return isObject(value) && 'id' in value;
    return isSet(value) && ACTING_OPTIONS.has(baseName(name));
  });
}

/**
 * Whether a tool that the provider says it ran may have acted. The AI SDK names it by the caller's key for it,
 * so pass the request's `tools` to look that up.
 */
export function ranToolMayAct(name: string, tools: readonly unknown[] = []): boolean {
  const offered = tools.find((tool) => read(tool, 'name') === name && read(tool, 'type') !== 'function');
  if (offered) return toolCanAct(offered);
  // An MCP server may call its tools anything, `web_search` included.
  return /^mcp[.:_]/.test(name) || !READ_ONLY.has(baseName(name));
}

/** The shortest match, so that `custom_tool_call` gives `custom`. */
const CALL_OR_RESULT = /^(.+?)(?:_tool)?_(?:call|call_chunk|call_output|use|result)$/;
/** As in `tool_use`, `invalid_tool_call` and `search_result`. */
const NOT_PROVIDERS_TOOLS: readonly string[] = ['tool', 'invalid', 'search', 'moderation'];

/**
 * Whether a piece of an answer shows that the provider has begun to run a tool that may act. It takes a
 * Responses item, an Anthropic or LangChain content block, or a Gemini part.
 */
export function showsToolActed(piece: unknown): boolean {
  if (!isObject(piece)) return false;
  const { type, name, executableCode, codeExecutionResult } = piece as Fields;
  if (executableCode || codeExecutionResult) return true;
  if (typeof type !== 'string') return false;
  if (type === 'program' || type === 'program_output') return true;
  const kind = CALL_OR_RESULT.exec(type)?.[1];
  if (kind === undefined || NOT_PROVIDERS_TOOLS.includes(kind)) return false;
  // The later pieces of a call, and its result, do not name the tool again.
  if (kind === 'server') return typeof name === 'string' && ranToolMayAct(name);
  return kindActs(kind, piece);
}

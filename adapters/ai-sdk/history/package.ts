import type { Client } from '../../../src/internal.ts';
import { ChainHandle } from '../chain-handle.ts';
import type { AnyModel } from '../types.ts';

/** What fitting must know about the provider package behind a model. */
export interface PackageFacts {
  readonly client: Client;
  /** How the ids of the provider tools that it can run begin. */
  readonly toolPrefixes: readonly string[];
  /** The model is the AI Gateway's, which posts the SDK's own prompt format with all its metadata. */
  readonly relaysPrompt: boolean;
}

/** Class names tell a package under any provider name, and provider names survive wrapping and minifying. */
function clientOf(model: AnyModel): Client {
  const className = model.constructor?.name ?? '';
  const vendor = /DeepSeek|Mistral/.exec(className)?.[0] ?? /^(deepseek|mistral)\./.exec(model.provider)?.[1];
  const names = `${className} ${model.provider}`;
  if (/Responses|\.responses$/.test(names)) return { wire: 'responses' };
  if (/^_?Anthropic|\.messages$/.test(names)) return { wire: 'anthropic' };
  if (/Compatible/.test(className)) return { wire: 'chat' };
  return /^_?Google| google\.(?!chat$)/.test(names) ? { wire: 'gemini' } : { wire: 'chat', vendor };
}

const TOOL_PREFIXES = { anthropic: 'anthropic', gemini: 'google', responses: 'openai' };

/** No package runs provider tools over chat completions. */
function toolPrefixesOf(model: AnyModel, name: string, { wire }: Client, isOpenAi: boolean): string[] {
  if (wire === 'chat') return model.provider.endsWith('.chat') ? [] : [name];
  return wire === 'responses' && !isOpenAi ? [name] : [name, TOOL_PREFIXES[wire]];
}

export function packageFactsOf(model: AnyModel, name: string, isOpenAi: boolean): PackageFacts {
  const client = clientOf(model);
  return {
    client,
    toolPrefixes: toolPrefixesOf(model, name, client, isOpenAi),
    // A chain takes the name of its first model, and needs the stamps itself.
    relaysPrompt: name === 'gateway' && !ChainHandle.chainOf(model),
  };
}

import type { Client } from '../../src/internal.ts';
import { ChainHandle } from './chain-handle.ts';
import { classNameOf } from './internals.ts';
import type { AnyModel, GivenModel, PackageFacts } from './types.ts';

// A model's package is told by its class name, which survives a custom provider name, or else by its provider
// name, which survives middleware and minifiers.

const TOOL_PREFIXES = { anthropic: 'anthropic', gemini: 'google', responses: 'openai' };
/** Keys of `providerOptions` that a package reads although its provider has another name. */
const EXTRA_OPTION_KEYS: readonly (readonly [RegExp, ...string[]])[] = [
  [/^google\.vertex\.(?!anthropic)/, 'vertex', 'googleVertex'],
  [/^amazon-bedrock$/, 'bedrock'],
];

/** Default provider names, and any name for chat completions, which has no provider tools that take a credential. */
const KNOWN_PROVIDER =
  /^(?:amazon-bedrock|anthropic|azure|gateway|google|ollama|openai|openrouter|xai)(?:\.|$)|\.chat$/;

/** `openai.chat` is `openai`. */
export const providerNameOf = (model: GivenModel): string => model.provider.replace(/\..*/s, '').trim();

function clientOf(model: GivenModel): Client {
  const className = classNameOf(model);
  const vendor =
    /DeepSeek|Mistral|Groq/.exec(className)?.[0] ?? /^(deepseek|mistral|groq)\./.exec(model.provider)?.[1];
  const names = `${className} ${model.provider}`;
  if (/Responses|\.responses$/.test(names)) return { wire: 'responses' };
  if (/^_?Anthropic|\.messages$/.test(names)) return { wire: 'anthropic' };
  if (/Compatible/.test(className)) return { wire: 'chat' };
  return /^_?Google| google\.(?!chat$)/.test(names) ? { wire: 'gemini' } : { wire: 'chat', vendor };
}

function toolPrefixesOf(
  model: GivenModel,
  name: string,
  { wire, vendor }: Client,
  isOpenAi: boolean,
): string[] {
  if (name === 'amazon-bedrock' && /anthropic|claude/.test(model.modelId)) return [name, 'anthropic'];
  // Only Groq's package runs provider tools over chat completions.
  if (wire === 'chat') return model.provider.endsWith('.chat') && !/groq/i.test(vendor ?? '') ? [] : [name];
  return wire === 'responses' && !isOpenAi ? [name] : [name, TOOL_PREFIXES[wire]];
}

export function packageFactsOf(model: GivenModel): PackageFacts {
  const name = providerNameOf(model);
  const className = classNameOf(model);
  const camelName = name.replace(/[_-]([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const isOpenAi =
    !/Compatible/.test(className) &&
    (/^_?OpenAI/.test(className) || /^(openai|azure)\./.test(model.provider));
  const client = clientOf(model);
  const wireKey = isOpenAi ? 'openai' : client.wire === 'anthropic' ? 'anthropic' : name;
  const extraKeys = EXTRA_OPTION_KEYS.find(([provider]) => provider.test(model.provider))?.slice(1) ?? [];
  const prefixes = toolPrefixesOf(model, name, client, isOpenAi);
  return {
    optionKeys: [...new Set([wireKey, name, camelName, ...(extraKeys as string[])])],
    isOpenAi,
    takesAnyField: client.wire === 'chat' && !isOpenAi && name !== 'amazon-bedrock' && name !== 'gateway',
    isUnknown: className === 'Object' && !KNOWN_PROVIDER.test(model.provider),
    client,
    takesTool: (id) =>
      prefixes.some((prefix) => id.startsWith(`${prefix}.`)) &&
      // Bedrock's package leaves these out with only a warning.
      !(name === 'amazon-bedrock' && id.startsWith('anthropic.web_')),
    // A nested chain has its first model's provider name, but must be given the stamps.
    relaysPrompt: name === 'gateway' && !ChainHandle.chainOf(model as AnyModel),
  };
}

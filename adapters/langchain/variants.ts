import type { StructuredOutputMethodOptions } from '@langchain/core/language_models/base';
import type { BaseChatModel, BindToolsInput } from '@langchain/core/language_models/chat_models';
import type { Runnable } from '@langchain/core/runnables';
import type { Route } from '../../src/internal.ts';
import { memberOf } from './member.ts';
import { isChatModel, mapModels } from './structure.ts';
import type { Member, Options, Variant } from './types.ts';

export const asGiven: Variant = (route) => route.target;

/** Binds a member when a walk first reaches it, so that a long chain costs no more than a short one. */
function lazily(lack: string, build: (route: Route<Member>) => Runnable): Variant {
  const built = new WeakMap<Member, Member | string>();
  return (route) => {
    let member = built.get(route.target);
    if (!member) {
      try {
        member = memberOf(build(route));
      } catch (error) {
        member = `${lack}: ${error instanceof Error ? error.message.slice(0, 200) : 'it threw'}`;
      }
      built.set(route.target, member);
    }
    return member;
  };
}

/** A LangChain tool may stand for one that the provider defines. */
const definitionOf = (tool: BindToolsInput): unknown =>
  (tool as { extras?: { providerToolDefinition?: unknown } } | null)?.extras?.providerToolDefinition ?? tool;

export function withTools(tools: BindToolsInput[], options: Options): Variant {
  const variant = lazily('cannot bind the tools', ({ target }) =>
    mapModels(target.source, (model) => {
      if (model.bindTools) return model.bindTools(tools, options);
      // Agents bind an empty list when they have no tools.
      if (tools.length === 0) return model;
      throw new Error('it has no bindTools');
    }),
  );
  return Object.assign(variant, { bound: { ...options, tools: tools.map(definitionOf) } });
}

type Schema = Parameters<BaseChatModel['withStructuredOutput']>[0];

export function withSchema(
  base: Variant,
  schema: Schema,
  given?: StructuredOutputMethodOptions<boolean>,
): Variant {
  // The overloads differ only in their result's type, and no one of them takes both kinds of `includeRaw`.
  const config = given as StructuredOutputMethodOptions<false> | undefined;
  const structured = (model: BaseChatModel): Runnable => {
    try {
      return model.withStructuredOutput(schema, config);
    } catch {
      // `method` and `strict` were chosen for one model; another may still meet the schema its own way.
      return model.withStructuredOutput(schema, { name: config?.name, includeRaw: config?.includeRaw });
    }
  };
  const variant = lazily('has no structured output', (route) => {
    // Tools in a binding around the model would replace the tool that carries the schema.
    const bound = base(route);
    const { source } = typeof bound !== 'string' && isChatModel(bound.source) ? bound : route.target;
    return mapModels(source, structured);
  });
  return Object.assign(variant, { bound: base.bound });
}

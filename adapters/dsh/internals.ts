/** What the plugin uses of dsh and cordis beyond their documented API. */
import { type Context, symbols } from '@deepseek-ai/cordis';
import type { GenerateOptions, LlmRuntime, StreamChunk } from '@deepseek-ai/dsh-llm';
import type { Logger } from '../../src/index.ts';
import { hasSections } from './compat.ts';

export type CallRoute = (options: GenerateOptions) => AsyncIterable<StreamChunk>;

/**
 * Calls the model service itself, and not the proxy that cordis hands to a plugin. The service reads its own
 * fields once for each earlier answer, and through the proxy that is most of the cost of a long call.
 */
export function directCaller(llm: LlmRuntime): CallRoute {
  const service: LlmRuntime = Reflect.get(llm, symbols.original) ?? llm;
  return (options) => service.stream(options);
}

interface SettingsInternals {
  document?: Record<string, unknown>;
  publish?(document: Record<string, unknown>): void;
}

/** The settings file as dsh last read it. Its API shows only the sections that are registered and are mappings. */
export const settingsDocument = (settings: object): Record<string, unknown> =>
  (settings as SettingsInternals).document ?? {};

/** dsh can neither register nor save a section that is a bare `name:` line, so it is made to forget the line. */
export function dropBareSection(settings: object, namespace: string): void {
  const { [namespace]: section, ...others } = settingsDocument(settings);
  if (section === null) (settings as SettingsInternals).publish?.(others);
}

/** A plugin's config. `ctx.inject` makes a context with none of its own, so the search goes up to its plugin. */
export function configOf({ fiber }: Context): object | undefined {
  return fiber.config ?? (fiber.runtime ? configOf(fiber.parent) : undefined);
}

/** Says once if this dsh keeps its settings where the plugin cannot read them. */
export function warnOfMissingInternals(ctx: Context, log: Logger): void {
  ctx.inject(['settings'], ({ settings }) => {
    const { document, publish } = settings as unknown as SettingsInternals;
    if (hasSections(settings) && (document === undefined || publish === undefined))
      log.warn(
        'This dsh stores its settings in a new way, so the fallbacks section may not be read. Update fallchain.',
      );
  });
}

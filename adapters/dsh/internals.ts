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

/** The private parts of dsh's settings service, as in 0.1.0-rc.8 to 0.1.5. */
interface SettingsInternals {
  document?: Record<string, unknown>;
  publish?(document: Record<string, unknown>): void;
}

/** What the service adds where the settings are in a file. */
export interface SettingsFile extends Required<SettingsInternals> {
  /** The file as dsh last read or wrote it. */
  text: string | undefined;
  parse(text: string): Record<string, unknown>;
  /** The next text of the file. dsh calls it under the file's lock, once it has validated the section. */
  renderYaml(name: string, section: object): string;
}

export const settingsFileOf = (settings: object): SettingsFile | undefined =>
  ['text', 'parse', 'renderYaml', 'publish'].every((key) => key in settings)
    ? (settings as SettingsFile)
    : undefined;

export interface FileHooks {
  /** May change what dsh has read from `text`. */
  read(text: string, document: Record<string, unknown>): Record<string, unknown>;
  /** The next text of the file, or undefined to leave that to dsh. */
  write(name: string, section: object): string | undefined;
}

/** Has dsh read and write its settings file through `hooks`. Returns the function that undoes this. */
export function hookSettingsFile(file: SettingsFile, hooks: FileHooks): () => void {
  const { parse, renderYaml, text, document } = file;
  file.parse = (next) => hooks.read(next, parse.call(file, next));
  file.renderYaml = (name, section) => hooks.write(name, section) ?? renderYaml.call(file, name, section);
  // dsh read the file before the plugin started.
  const reread = text === undefined ? document : hooks.read(text, document);
  if (reread !== document) file.publish(reread);
  return () => {
    file.parse = parse;
    file.renderYaml = renderYaml;
  };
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

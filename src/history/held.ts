import { stampOfId } from './stamp.ts';
import type { Need } from './view.ts';

/** Request options that name earlier content which only one account holds, and what to call each in a log. */
export const HELD_OPTIONS: ReadonlyMap<string, string> = new Map([
  ['previous_response_id', 'the previous response'],
  ['previousResponseId', 'the previous response'],
  ['previousInteractionId', 'the previous interaction'],
  ['conversation', 'the conversation'],
  ['cachedContent', 'the cached content'],
]);

/** Settings of a provider-run tool that name what an account has uploaded. */
const HELD_TOOL_SETTING = /"(?:vector_?store_?ids|file_?ids|fileSearchStoreNames)":\["|"container":"/i;

export const namesUploads = (toolSettings: unknown): boolean =>
  HELD_TOOL_SETTING.test(JSON.stringify(toolSettings) ?? '');

/** Tools of any other type are run, or at least defined, by the provider. */
const CALLERS_TOOLS: readonly unknown[] = [undefined, 'function', 'custom', 'namespace'];

/** What a request's tools, as they are written on the wire, need from a route. */
export function toolNeeds(tools: unknown): Need[] {
  const hosted = Array.isArray(tools) ? tools.filter((tool) => !CALLERS_TOOLS.includes(tool?.type)) : [];
  if (hosted.length === 0) return [];
  return namesUploads(hosted) ? [{ hostedTool: true }, { upload: "a tool's file" }] : [{ hostedTool: true }];
}

/** What the options in `HELD_OPTIONS` ask of a route. `stamp` is the holder of an id that names none. */
export function optionNeeds(options: Readonly<Record<string, unknown>> | undefined, stamp?: string): Need[] {
  const needs: Need[] = [];
  for (const [name, held] of HELD_OPTIONS) {
    if (options?.[name]) needs.push({ held, stamp: stampOfId(options[name]) ?? stamp });
  }
  return needs;
}

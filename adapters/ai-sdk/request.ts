import type { Adjustments, AttemptContext, Controls, Route, Served } from '../../src/internal.ts';
import { optionsCanAct, ranToolMayAct, toolsCanAct } from '../provider-tools.ts';
import { BaseRequest, servedMetadata, withRouteOptions } from './base-request.ts';
import type { ModelChain } from './chain-handle.ts';
import { adjust, canAdjust, controlsOf } from './controls.ts';
import { fitParams, withContinuation } from './history/fit.ts';
import { withStampedIds } from './history/stamps.ts';
import { PromptView } from './history/view.ts';
import type { GenerateResult, Member, Model, Params } from './types.ts';

export const canAct = ({ tools, providerOptions }: Partial<Params>): boolean =>
  toolsCanAct(tools) || (providerOptions !== undefined && Object.values(providerOptions).some(optionsCanAct));

/** What plain and streamed calls to a language model have in common. */
export class LanguageRequest extends BaseRequest<Model, Params> {
  readonly history: PromptView;

  constructor(chain: ModelChain, params: Params) {
    super('language', chain, params);
    this.history = new PromptView(params);
  }

  get idempotent(): boolean {
    const { entries, timeSlots } = this.chain.spec();
    const lists = [entries, ...timeSlots.map((slot) => slot.chain)];
    return !canAct(this.params) && !lists.flat().some(({ options }) => options && canAct(options));
  }

  get prompt(): Params['prompt'] {
    return this.params.prompt;
  }

  get hasTools(): boolean {
    return (this.params.tools?.length ?? 0) > 0;
  }

  controls(route: Route<Member>): Controls {
    return controlsOf(withRouteOptions(this.params, route.entry.options), route.target);
  }

  canAdjust(route: Route<Member>, change: Adjustments): boolean {
    return canAdjust(route.target, change);
  }

  followsToolResult(): boolean {
    return this.params.prompt.at(-1)?.role === 'tool';
  }

  protected paramsFor(attempt: AttemptContext<Member>): Params {
    const { route, adjustments, fitting, continuation } = attempt;
    // The history's edits go by position, so they come before anything that adds a turn.
    let params = fitParams(this.optionsFor(attempt), route.target, fitting);
    if (adjustments) params = adjust(params, route.target, adjustments);
    return continuation ? withContinuation(params, route, continuation) : params;
  }

  /** Notes a call to, or a result of, a tool that the provider runs. */
  protected noteProviderTool(
    part: { toolName: string; dynamic?: boolean },
    attempt: AttemptContext<Member>,
  ): void {
    const { tools } = withRouteOptions(this.params, attempt.routeOptions);
    // A dynamic tool is an MCP server's, whatever it is called.
    if (part.dynamic || ranToolMayAct(part.toolName, tools)) attempt.signs.providerToolRan = true;
  }
}

/** The provider's own metadata, with who answered added under `fallchain`. */
export const metadataOf = (
  served: Served<Member>,
  metadata: GenerateResult['providerMetadata'],
): GenerateResult['providerMetadata'] => ({
  ...withStampedIds(metadata, served.attempt.fitting),
  fallchain: servedMetadata(served),
});

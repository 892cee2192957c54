import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type { SubagentRuntime } from '@deepseek-ai/dsh-subagent';
import { roleWarning } from '../../src/delegation/roles.ts';
import { FallchainError, resolveRole } from '../../src/index.ts';
import { CHAIN_PROVIDER } from '../../src/internal.ts';
import { childSelection, type Selection, selectionOf } from './child-route.ts';
import { DISPATCH_METHODS, type DispatchRequest, ownEvents } from './compat.ts';
import type { LiveConfig } from './config.ts';
import { mayBeModelWritten } from './pin-source.ts';
import type { Sessions } from './sessions.ts';

/** Throws while refused settings may pin children, whose work must not run anywhere else meanwhile. */
function routesChildren(config: LiveConfig): boolean {
  if (config.blocksDispatch) throw new FallchainError('INVALID_CONFIG', `${config.problem}`);
  return config.active;
}

/** Gives each child on a local backend its route and role. dsh's own events carry no prompt. */
export function interceptDispatches(ctx: Context, config: LiveConfig, sessions: Sessions): void {
  const rewrite = (
    dispatcher: Context,
    backends: SubagentRuntime,
    backend: string,
    request: DispatchRequest,
  ): DispatchRequest => {
    const isLocal = backends.getProvider(backend)?.prepareContinuable !== undefined;
    if (!isLocal || !routesChildren(config)) return request;
    const prompt = request.prompt.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    // A preset is dsh's own, so one that is no role leaves the choice to the header.
    const role =
      resolveRole(config.current, { role: request.agentPreset }) ?? resolveRole(config.current, { prompt });
    const { parent, agentOptions: asked = {} } = request;
    const doubt = role ? undefined : roleWarning(config.current, { prompt });
    if (doubt) sessions.topmostOf(parent.id).warnOnce(doubt);
    const dispatch = { parent, asked, role, modelWritten: mayBeModelWritten(ctx, asked, dispatcher) };
    const selection = childSelection(config.current, dispatch, sessions.topmostOf(parent.id).warnOnce);
    const fallchain = { role: role?.id };
    return { ...request, agentOptions: { ...asked, ...selection, fallchain } };
  };

  const handlerFor = (dispatcher: Context): ProxyHandler<SubagentRuntime> => ({
    get(service, key) {
      const member = Reflect.get(service, key);
      const rewriteArguments = DISPATCH_METHODS.get(key);
      if (!rewriteArguments || typeof member !== 'function') return member;
      return async (...args: unknown[]) =>
        member.apply(
          service,
          rewriteArguments(args, (backend, request) => rewrite(dispatcher, service, backend, request)),
        );
    },
  });
  ctx.on(
    'internal/get',
    (reader, name, _error, next) => {
      const service = next();
      return name === 'subagents' && service ? new Proxy(service, handlerFor(reader)) : service;
    },
    { global: true },
  );
}

/** What a dispatch asked for. dsh has filled in the rest from the parent's options, or by 0.1.5 its last request. */
function askedOf({ options: { provider, model } }: Agent, parent: Agent): Selection {
  const inherited = parent.options;
  const isSame = (other: Selection): boolean => provider === other.provider && model === other.model;
  if (isSame(inherited) || isSame(selectionOf(parent))) return {};
  if (inherited.provider !== CHAIN_PROVIDER) return { provider, model };
  return {
    provider: provider === inherited.provider ? undefined : provider,
    model: model === inherited.model ? undefined : model,
  };
}

/**
 * Routes the children whose dispatch was not seen: cordis has no hook on `ctx.get('subagents')`. Left alone,
 * such a child would ignore its pin and walk its parent's chain. A throw here stops it from starting.
 */
export function routeMissedChildren(ctx: Context, config: LiveConfig, sessions: Sessions): void {
  const route = ({ agent }: { agent: Agent }): void => {
    const { options, session } = agent;
    const { origin, parentSession } = session.header;
    if (origin !== 'subagent' || options.fallchain) return;
    if (ownEvents(session).some(({ type }) => type === 'request/header')) {
      // dsh resumes a child on the model of its dispatch, which is not the one that it was given here.
      const logged = selectionOf(agent);
      if (logged.provider === CHAIN_PROVIDER) Object.assign(options, logged);
      return;
    }
    const parent = parentSession && ctx.get('agents')?.get(parentSession);
    if (!parent || !routesChildren(config)) return;
    const asked = askedOf(agent, parent);
    const dispatch = { parent, asked, modelWritten: mayBeModelWritten(ctx, asked) };
    Object.assign(options, childSelection(config.current, dispatch, sessions.topmostOf(parent.id).warnOnce));
  };
  ctx.on('agent/created', route, { global: true });
}

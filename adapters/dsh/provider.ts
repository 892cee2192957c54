import type { Context } from '@deepseek-ai/cordis';
import {
  type GenerateOptions,
  LlmAdapter,
  LlmError,
  type LlmModelInfo,
  type LlmResolvedModelInfo,
  type StreamChunk,
} from '@deepseek-ai/dsh-llm';
import { describeCandidates } from '../../src/chains/route-list.ts';
import { type ChainSpec, type Config, FallchainError, type Logger } from '../../src/index.ts';
import { CHAIN_PROVIDER } from '../../src/internal.ts';
import { activeSlot } from '../../src/slots/index.ts';
import type { Catalog } from './catalog.ts';
import { ChainCall } from './chain-call.ts';
import { chainById } from './chain-ids.ts';
import { ChainStream } from './chain-stream.ts';
import type { LiveConfig } from './config.ts';
import { allEfforts } from './controls.ts';
import { updateModesOf } from './history-updates.ts';
import { type CallRoute, directCaller } from './internals.ts';
import { tailFault } from './rules.ts';
import type { Sessions } from './sessions.ts';

/** Why a call to a chain is refused for its last entry, if it is. Children's chains are exempt. */
export function tailProblem({ policy, chains }: Config, chain: ChainSpec): string | undefined {
  return chains.includes(chain) ? tailFault(chain, policy) : undefined;
}

const rowOf = ({ id, label }: ChainSpec): LlmModelInfo => ({
  provider: CHAIN_PROVIDER,
  id,
  name: label ? `${id}: ${label}` : id,
});

/** The provider whose models are chains. It extends the host's class to inherit what newer hosts add. */
class ChainProvider extends LlmAdapter {
  readonly #config: LiveConfig;
  readonly #catalog: Catalog;
  readonly #sessions: Sessions;
  readonly #callRoute: CallRoute;
  closed = false;

  constructor(config: LiveConfig, catalog: Catalog, sessions: Sessions, callRoute: CallRoute) {
    super();
    this.#config = config;
    this.#catalog = catalog;
    this.#sessions = sessions;
    this.#callRoute = callRoute;
  }

  override async listModels(): Promise<LlmModelInfo[]> {
    const describe = async (chain: ChainSpec): Promise<LlmModelInfo> => {
      const slot = activeSlot(chain.timeSlots, Date.now());
      const [first] = (await this.#catalog.bind(chain)).routeList(slot?.chain ?? chain.entries).routes;
      const start = first ? `Starts with ${first.name}` : 'Has no usable model';
      return { ...rowOf(chain), description: slot ? `${start}, in the time slot ${slot.name}` : start };
    };
    return Promise.all(this.#config.current.chains.map(describe));
  }

  /** Gives no default effort or output limit, since dsh would then apply it to every route. */
  override async resolveModel(_provider: string, id: string): Promise<LlmResolvedModelInfo> {
    let chain: ChainSpec;
    try {
      chain = this.#find(id);
    } catch (error) {
      throw FallchainError.isInstance(error) ? new LlmError(error.message, error.code) : error;
    }
    const bound = await this.#catalog.bind(chain);
    const { routes } = bound.routeList(activeSlot(chain.timeSlots, Date.now())?.chain ?? chain.entries);
    const contextWindow = routes.find((route) => route.contextWindow)?.contextWindow;
    // A session keeps its effort from one time slot to the next, so every slot's efforts are valid.
    const efforts = allEfforts(
      bound.routeLists.flatMap((routeList) => routeList.routes.map(({ target }) => target)),
    );
    const modalities = routes.map(({ target }) => target?.inputModalities);
    const inputModalities = [...new Set(modalities.flatMap((known) => known ?? []))];
    return {
      ...rowOf(chain),
      ...(contextWindow && { context: { contextWindow } }),
      ...(efforts.length > 0 && { reasoning: { efforts } }),
      ...(inputModalities.length > 0 && { inputModalities }),
      ...updateModesOf(routes[0]?.target),
    };
  }

  stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    return new ChainStream(options.signal, () => this.#prepare(options));
  }

  #find(id: string): ChainSpec {
    const { current, unusable, problem } = this.#config;
    if (unusable) throw new FallchainError('INVALID_CONFIG', `${problem}`);
    return chainById(current, id);
  }

  async #prepare(options: GenerateOptions): Promise<ChainCall> {
    if (this.closed) throw new FallchainError('LLM_UNAVAILABLE', "dsh's model service has stopped.");
    const spec = this.#find(options.model);
    const problem = tailProblem(this.#config.current, spec);
    if (problem) throw new FallchainError('UNDISPATCHABLE_EFFECTIVE_HEAD', problem);
    const state = this.#sessions.of(options.sessionId);
    const bound = await this.#catalog.bind(spec);
    // Providers come and go while dsh runs, so a chain's first call is the earliest sure time to tell.
    if (bound.unknown.length > 0)
      this.#sessions
        .topmostOf(options.sessionId)
        .warnOnce(`Left out of the chain ${spec.id}: ${describeCandidates(bound.unknown)}`);
    return new ChainCall(options, this.#callRoute, { state, spec, bound });
  }
}

/** Offers the provider for as long as there is something for it to serve, or a refusal to explain. */
export function provideChains(
  ctx: Context,
  parts: { config: LiveConfig; catalog: Catalog; sessions: Sessions; log: Logger },
): void {
  const { config, catalog, sessions, log } = parts;
  const { llm } = ctx;
  const provider = new ChainProvider(config, catalog, sessions, directCaller(llm));
  let registration: ReturnType<typeof llm.registerAdapter> | undefined;
  const offer = (): void => {
    if (provider.closed) return;
    const names = config.active || config.unusable ? [CHAIN_PROVIDER] : [];
    try {
      // Replacing the routes is also what tells open pickers to read the rows again.
      if (registration) registration.replace(names);
      else if (names.length > 0) registration = llm.registerAdapter(names, provider);
    } catch (error) {
      log.error(
        `No chain can be used: ${(error as Error).message}. Remove dsh-llm-fallbacks if it is there.`,
      );
    }
  };
  ctx.effect(() => () => {
    provider.closed = true;
  });
  config.onChange(offer);
  offer();
}

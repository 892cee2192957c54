import type { GenerateOptions, StreamChunk } from '@deepseek-ai/dsh-llm';
import type {
  Adjustments,
  AttemptContext,
  CallPolicy,
  ChunkSource,
  Controls,
  Diagnosis,
  Route,
  Served,
  StreamRequest,
} from '../../src/internal.ts';
import { attachServed } from '../../src/internal.ts';
import type { ModelInfo } from './catalog.ts';
import { isToolResult } from './compat.ts';
import { adjust, controlsOf } from './controls.ts';
import { diagnoseFailure } from './failure.ts';
import { mostTokensIn, unseenTokens } from './hidden-reasoning.ts';
import { fitUpdates } from './history-updates.ts';
import { isPassedOverForImages, TAKES_NO_IMAGES } from './images.ts';
import type { CallRoute } from './internals.ts';
import { restoreSource, wrapReplay } from './replay.ts';

type Finish = Extract<StreamChunk, { type: 'finish' }>;

/** One dsh model call, as the walk sees it. */
export class ChunkRequest implements StreamRequest<ModelInfo, StreamChunk> {
  readonly signal: AbortSignal | undefined;
  /** A session stays on one member of a pool, which keeps its prompt cache. */
  readonly affinity: string | undefined;
  readonly hasTools: boolean;
  /** dsh runs every tool itself, and sends the whole conversation each time. */
  readonly idempotent = true;
  readonly policy: CallPolicy | undefined;
  readonly #options: GenerateOptions;
  readonly #callRoute: CallRoute;
  readonly #routes: readonly Route<ModelInfo>[];
  readonly #leavesOverflow: boolean;

  /** `leavesOverflow`: a prompt that is too long goes back to dsh, which compacts it. */
  constructor(
    options: GenerateOptions,
    callRoute: CallRoute,
    routes: readonly Route<ModelInfo>[],
    leavesOverflow: boolean,
  ) {
    this.signal = options.signal;
    this.affinity = options.sessionId;
    this.hasTools = Boolean(options.tools?.length);
    // Nobody watches a summary arrive and llm-retry does not redo one, so it is held until it is whole.
    this.policy = options.purpose === 'compaction' ? { commit: 'complete' } : undefined;
    this.#options = options;
    this.#callRoute = callRoute;
    this.#routes = routes;
    this.#leavesOverflow = leavesOverflow;
  }

  get prompt(): unknown {
    const { system, messages } = this.#options;
    return [system, messages.map(({ content }) => content)];
  }

  open(attempt: AttemptContext<ModelInfo>): ChunkSource<StreamChunk> {
    const { route, signal, adjustments, signs } = attempt;
    const options = this.#options;
    const { entry } = route;
    const controls = controlsOf(options, route);
    signs.expectsFinish = true;
    // The most tokens that the blocks so far can have taken.
    attempt.state = 0;
    return this.#callRoute({
      ...options,
      ...entry.options,
      ...(adjustments ? adjust(controls, adjustments, route.target) : controls),
      provider: entry.provider,
      model: entry.model,
      ...fitUpdates(
        { messages: options.messages.map(restoreSource), tools: options.tools },
        this.#routes[0]?.target,
        route.target,
      ),
      signal,
    })[Symbol.asyncIterator]();
  }

  observe(chunk: StreamChunk, attempt: AttemptContext<ModelInfo>): void {
    const { signs } = attempt;
    switch (chunk.type) {
      case 'text-delta':
        if (chunk.text !== '') signs.output = true;
        return;
      case 'reasoning-delta':
        if (chunk.text === '') return;
        signs.output = true;
        signs.reasoningChunks++;
        return;
      case 'tool-call-delta':
        signs.output = true;
        return;
      case 'block-end':
        if (!('text' in chunk.block) || chunk.block.text !== '') signs.output = true;
        attempt.state = (attempt.state as number) + mostTokensIn(chunk.block);
        return;
      case 'usage':
        signs.usage = chunk.usage;
        signs.reasoningTokens =
          chunk.usage.reasoningTokens ?? unseenTokens(chunk.usage, attempt.state as number);
        return;
      case 'finish': {
        const { reason } = chunk;
        // dsh reports an empty answer as a failure. Whether it is one is for the walk to say.
        if ('failure' in reason && reason.failure.code !== 'EMPTY_RESPONSE') throw reason.failure;
        signs.finish = reason.kind === 'max-tokens' ? 'limit' : 'stop';
      }
    }
  }

  isFinal(chunk: StreamChunk): boolean {
    return chunk.type === 'finish';
  }

  /** The one `finish`, which records who answered. */
  finalChunks(held: StreamChunk[], served: Served<ModelInfo>): StreamChunk[] {
    const own = (held.at(-1) ?? { type: 'finish', reason: { kind: 'stop' } }) as Finish;
    const finish = { ...own, replayState: wrapReplay(served.attempt.route.entry, own.replayState) };
    attachServed(finish, served);
    return [finish];
  }

  diagnose(error: unknown): Diagnosis {
    const diagnosis = diagnoseFailure(error);
    const isLeft = this.#leavesOverflow && diagnosis.code === 'CONTEXT_WINDOW_EXCEEDED';
    return isLeft ? { ...diagnosis, switches: false } : diagnosis;
  }

  controls(route: Route<ModelInfo>): Controls {
    return controlsOf(this.#options, route);
  }

  /** dsh's providers choose the output limit's name themselves. */
  canAdjust(_route: Route<ModelInfo>, change: Adjustments): boolean {
    return !change.maxTokensField;
  }

  misfit(route: Route<ModelInfo>): string | undefined {
    return isPassedOverForImages(route, this.#routes, this.#options.messages) ? TAKES_NO_IMAGES : undefined;
  }

  followsToolResult(): boolean {
    const last = this.#options.messages.at(-1);
    return last !== undefined && isToolResult(last);
  }
}

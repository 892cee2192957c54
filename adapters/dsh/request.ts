import { contentHasImage, type GenerateOptions, type Message, type StreamChunk } from '@deepseek-ai/dsh-llm';
import type {
  Adjustments,
  AttemptContext,
  ChunkSource,
  Controls,
  Diagnosis,
  Route,
  StreamRequest,
} from '../../src/internal.ts';
import type { ModelInfo } from './catalog.ts';
import { isToolResult } from './compat.ts';
import { adjust, controlsOf } from './controls.ts';
import { diagnoseFailure } from './failure.ts';
import { fitUpdates } from './history-updates.ts';
import type { CallRoute } from './internals.ts';
import { restoreSource } from './replay.ts';

export type Finish = Extract<StreamChunk, { type: 'finish' }>;

const imageVerdicts = new WeakMap<Message, boolean>();

function hasImage(message: Message): boolean {
  if (!imageVerdicts.has(message)) imageVerdicts.set(message, contentHasImage(message.content));
  return imageVerdicts.get(message) === true;
}

const takesImages = (model: ModelInfo): boolean | undefined => model?.inputModalities?.includes('image');

/** One dsh model call, as the walk sees it. */
export class ChunkRequest implements StreamRequest<ModelInfo, StreamChunk> {
  readonly signal: AbortSignal | undefined;
  readonly #options: GenerateOptions;
  readonly #callRoute: CallRoute;
  readonly #routes: readonly Route<ModelInfo>[];

  constructor(options: GenerateOptions, callRoute: CallRoute, routes: readonly Route<ModelInfo>[]) {
    this.signal = options.signal;
    this.#options = options;
    this.#callRoute = callRoute;
    this.#routes = routes;
  }

  open({ route, signal, adjustments, signs }: AttemptContext<ModelInfo>): ChunkSource<StreamChunk> {
    const options = this.#options;
    const { entry } = route;
    const controls = controlsOf(options, route);
    signs.expectsFinish = true;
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

  observe(chunk: StreamChunk, { signs }: AttemptContext<ModelInfo>): void {
    switch (chunk.type) {
      case 'text-delta':
      case 'reasoning-delta':
        if (chunk.text !== '') signs.output = true;
        return;
      case 'tool-call-delta':
        signs.output = true;
        return;
      case 'block-end':
        if (!('text' in chunk.block) || chunk.block.text !== '') signs.output = true;
        return;
      case 'usage':
        signs.usage = chunk.usage;
        return;
      case 'finish': {
        const { reason } = chunk;
        // dsh reports an empty answer as a failure. Whether it is one is for the walk to say.
        if ('failure' in reason && reason.failure.code !== 'EMPTY_RESPONSE') throw reason.failure;
        signs.finish = reason.kind === 'max-tokens' ? 'limit' : 'stop';
      }
    }
  }

  diagnose(error: unknown): Diagnosis {
    return diagnoseFailure(error);
  }

  controls(route: Route<ModelInfo>): Controls {
    return controlsOf(this.#options, route);
  }

  /** dsh's providers choose the output limit's name themselves. */
  canAdjust(_route: Route<ModelInfo>, change: Adjustments): boolean {
    return !change.maxTokensField;
  }

  misfit({ target }: Route<ModelInfo>): string | undefined {
    // With no route that takes images, dsh's own handling of them applies.
    if (takesImages(target) !== false || !this.#routes.some((other) => takesImages(other.target)))
      return undefined;
    return this.#options.messages.some(hasImage) ? 'takes no images' : undefined;
  }

  followsToolResult(): boolean {
    const last = this.#options.messages.at(-1);
    return last !== undefined && isToolResult(last);
  }
}

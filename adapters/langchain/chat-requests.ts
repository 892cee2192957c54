import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { BaseMessage } from '@langchain/core/messages';
import type { ChatGenerationChunk, ChatResult } from '@langchain/core/outputs';
import { FallchainError } from '../../src/index.ts';
import type { Answer, CallRequest, ChunkSource, Resumer, StreamRequest } from '../../src/internal.ts';
import { type ChatCall, generate, streamChunks, streamEvents } from './chat-calls.ts';
import { Gate } from './gate.ts';
import { firstRouteOf } from './profile.ts';
import { hasOutput, noteEvent, noteGeneration } from './progress.ts';
import { cutShort } from './replies.ts';
import { type Attempt, MemberRequest } from './request.ts';
import * as chunks from './resume-chunks.ts';
import * as events from './resume-events.ts';
import { stateOf } from './state.ts';
import { nameRun, type OpenRun } from './tracing.ts';
import type { Call, Member } from './types.ts';
import { learnFinish } from './unlisted.ts';
import {
  answerIn,
  answerInEvents,
  defectIn,
  forAccept,
  textIn,
  unwrapJson,
  type WholeAnswer,
} from './whole-answers.ts';

/** Built with `streaming: true`, so it streams even when it is invoked. */
export const alwaysStreams = ({ model }: Member): boolean =>
  (model as { streaming?: boolean } | undefined)?.streaming === true;

abstract class ChatRequest<Whole> extends MemberRequest<BaseMessage[]> {
  followsToolResult(): boolean {
    return this.given.input.at(-1)?.type === 'tool';
  }

  findDefect(whole: Whole, attempt: Attempt): string | undefined {
    return defectIn(this.answerOf(whole), stateOf(attempt).format);
  }

  readAnswer(whole: Whole): Omit<Answer, 'route'> {
    return forAccept(this.answerOf(whole), whole);
  }

  /** Names the run for the attempt that has won, and lets that attempt's callbacks through. */
  commit(run: OpenRun | undefined, chainId: string, attempt: Attempt): Promise<void> | undefined {
    const { route } = attempt;
    if (run?.runId) nameRun(run, chainId, route, route === firstRouteOf(this.given.chain));
    return stateOf(attempt).gate?.release();
  }

  protected abstract answerOf(whole: Whole): WholeAnswer;

  protected openWith<Piece>(
    attempt: Attempt,
    open: (call: ChatCall) => AsyncIterator<Piece>,
  ): ChunkSource<Piece> {
    const call = this.prepare(attempt);
    attempt.signs.expectsFinish = call.member.sendsFinish && !call.member.model?.disableStreaming;
    const source = open(call);
    return stateOf(attempt).reader ? this.noting(attempt, source) : source;
  }
}

export class GenerateRequest extends ChatRequest<ChatResult> implements CallRequest<Member, ChatResult> {
  readonly #run: CallbackManagerForLLMRun | undefined;

  constructor(call: Call<BaseMessage[]>, run: CallbackManagerForLLMRun | undefined) {
    super(call);
    this.#run = run;
  }

  call(attempt: Attempt): Promise<ChatResult> {
    const call = this.prepare(attempt);
    const state = stateOf(attempt);
    const { direct } = call.member;
    // Some models report a plain answer's tokens to the run. Only the winner's may arrive.
    if (direct && this.#run) state.gate = new Gate().hold();
    const result = generate(call, direct && this.#run && state.gate?.view(this.#run));
    return result.catch((error) => this.fail(attempt, error));
  }

  observe({ generations }: ChatResult, attempt: Attempt): void {
    const { signs, route } = attempt;
    for (const generation of generations) noteGeneration(generation, attempt, false);
    if (stateOf(attempt).hasSchemaInPrompt && signs.finish !== 'limit' && signs.finish !== 'filtered')
      generations.forEach(unwrapJson);
    if (alwaysStreams(route.target)) {
      const isDue = route.target.sendsFinish || learnFinish(route.target, signs.unresumable, signs.finish);
      if (!signs.finish && (route.entry.requireFinish ?? isDue)) throw cutShort(route.name);
    }
    if (generations.length > 0) return;
    const code = signs.finish === 'filtered' ? 'CONTENT_FILTER' : 'EMPTY_RESPONSE';
    throw new FallchainError(code, `${route.name} gave no message.`);
  }

  protected override seesGenerations(): boolean {
    return true;
  }

  /** Older integrations give a stream's request no signal. */
  protected override mayShareView(member: Member): boolean {
    return !alwaysStreams(member);
  }

  override findDefect(result: ChatResult, attempt: Attempt): string | undefined {
    // Only JSON and tool calls can have a defect, and a tool call sets `unresumable`.
    return attempt.signs.unresumable || stateOf(attempt).format
      ? super.findDefect(result, attempt)
      : undefined;
  }

  protected answerOf({ generations }: ChatResult): WholeAnswer {
    return answerIn(generations.slice(0, 1).map(({ message }) => message));
  }
}

export class ChunksRequest
  extends ChatRequest<readonly ChatGenerationChunk[]>
  implements StreamRequest<Member, ChatGenerationChunk>, Resumer<Member, ChatGenerationChunk>
{
  readonly resumer: Resumer<Member, ChatGenerationChunk> = this;
  /** The attempt that has taken over a broken answer, if one has. */
  resumedBy: Attempt | undefined;
  #shown: chunks.ShownChunks | undefined;
  /** The chunk with the finish reason, and those that follow it, if they have no output. */
  #closing: Set<ChatGenerationChunk> | undefined;

  open(attempt: Attempt): ChunkSource<ChatGenerationChunk> {
    const source = this.openWith(attempt, streamChunks);
    stateOf(attempt).shown = new chunks.ShownChunks();
    return source;
  }

  observe(chunk: ChatGenerationChunk, attempt: Attempt): void {
    const { signs } = attempt;
    const state = stateOf(attempt);
    const shown = state.shown as chunks.ShownChunks;
    const isOpening = !signs.output;
    noteGeneration(chunk, attempt, true);
    const { target } = attempt.route;
    if (target.markers) signs.expectsFinish = learnFinish(target, signs.unresumable, signs.finish);
    if (signs.finish && !hasOutput(chunk.message)) {
      this.#closing ??= new Set();
      this.#closing.add(chunk);
      return;
    }
    // Integrations put metadata only on their first and last chunks, since joining would repeat it.
    if (isOpening || signs.finish) shown.noteMetadata(chunk);
    shown.note(chunk.message);
    shown.usage = state.usage;
  }

  protected override seesGenerations(): boolean {
    return true;
  }

  isFinal(chunk: ChatGenerationChunk): boolean {
    return this.#closing?.has(chunk) === true;
  }

  textOf(chunk: ChatGenerationChunk): string {
    return textIn(chunk.message);
  }

  withText(chunk: ChatGenerationChunk, text: string): ChatGenerationChunk {
    return chunks.withText(chunk, text);
  }

  splice(broken: Attempt, next: Attempt): (chunk: ChatGenerationChunk) => ChatGenerationChunk[] {
    this.resumedBy = next;
    this.#shown ??= stateOf(broken).shown as chunks.ShownChunks;
    const splice = chunks.spliceChunks(this.#shown, broken, next);
    return (chunk) => {
      const spliced = splice(chunk);
      if (this.isFinal(chunk)) this.#closing?.add(spliced);
      return [spliced];
    };
  }

  protected answerOf(whole: readonly ChatGenerationChunk[]): WholeAnswer {
    return answerIn(whole.filter((chunk) => !chunk.generationInfo?.completion).map(({ message }) => message));
  }
}

export class EventsRequest
  extends ChatRequest<readonly ChatModelStreamEvent[]>
  implements StreamRequest<Member, ChatModelStreamEvent>
{
  /** The attempt that has taken over a broken answer, if one has. */
  resumedBy: Attempt | undefined;
  #shown: events.ShownEvents | undefined;

  readonly resumer: Resumer<Member, ChatModelStreamEvent> = {
    textOf: events.textOf,
    withText: events.withText,
    splice: (broken, next) => {
      this.resumedBy = next;
      this.#shown ??= stateOf(broken).shown as events.ShownEvents;
      return events.spliceEvents(this.#shown, broken, next);
    },
  };

  open(attempt: Attempt): ChunkSource<ChatModelStreamEvent> {
    const source = this.openWith(attempt, streamEvents);
    stateOf(attempt).shown = new events.ShownEvents();
    return source;
  }

  observe(event: ChatModelStreamEvent, attempt: Attempt): void {
    if (event.event === 'error') throw Object.assign(new Error(event.message), { error: event });
    noteEvent(event, attempt);
    (stateOf(attempt).shown as events.ShownEvents).note(event);
  }

  /** The integrations send a finish event after a cut stream too. */
  isFinal(event: ChatModelStreamEvent): boolean {
    return event.event === 'message-finish';
  }

  finalChunks(held: ChatModelStreamEvent[]): ChatModelStreamEvent[] {
    return [held.at(-1) ?? { event: 'message-finish' }];
  }

  protected answerOf(whole: readonly ChatModelStreamEvent[]): WholeAnswer {
    return answerInEvents(whole);
  }
}

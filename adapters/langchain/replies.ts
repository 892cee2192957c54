import { FallchainError } from '../../src/index.ts';
import type { AttemptContext } from '../../src/internal.ts';
import { type Finish, readFinishReason } from '../finish-reasons.ts';
import { showsToolActed } from '../provider-tools.ts';
import type { ReplyListener } from './internals.ts';

// The integrations drop errors that come with status 200, refusals and provider-run tools, and end a cut stream
// as if it were whole. So these are read from the provider's own replies.

type Counts = Record<string, number | undefined>;

interface Choice {
  finish_reason?: unknown;
  finishReason?: unknown;
  delta?: { refusal?: unknown };
  message?: { refusal?: unknown };
  content?: { parts?: unknown[] };
  error?: Failure;
}

interface Failure {
  message?: string;
}

/** A whole reply or one event, on any provider's wire. */
interface Reply extends Partial<Record<'stop_reason' | 'stopReason' | 'done_reason', unknown>> {
  type?: string;
  error?: Failure | string | null;
  usage?: Counts | null;
  // Chat completions. Mistral's client puts each event under `data`.
  choices?: Choice[];
  data?: Reply;
  // Responses
  response?: Reply;
  status?: string;
  incomplete_details?: { reason?: string } | null;
  item?: unknown;
  output?: unknown;
  // Anthropic
  message?: Reply;
  delta?: Reply;
  content_block?: unknown;
  // Gemini
  candidates?: Choice[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: Counts;
  // Bedrock and Ollama
  messageStop?: Reply;
  done?: boolean;
}

export const cutShort = (route: string): FallchainError =>
  new FallchainError('TRANSPORT', `The stream from ${route} ended without a finish marker.`);

/** An error that the classifier reads as the provider's own. */
const providerError = (error: Failure | string): Error =>
  Object.assign(
    new Error(typeof error === 'string' ? error : (error.message ?? 'The provider sent an error.')),
    {
      error,
    },
  );

/** Throws if the reason reports a fault. */
export function finishOf(reason: unknown): Finish | undefined {
  const finish = readFinishReason(reason);
  if (typeof finish === 'object') throw Object.assign(providerError(finish), { code: finish.code });
  return finish;
}

/** A response that is incomplete, or still queued as a background job, may rightly be empty. */
function finishOfResponse({ status, incomplete_details: details }: Reply): Finish {
  const finish = finishOf(details?.reason ?? status);
  return status === 'completed' || finish === 'filtered' ? (finish as Finish) : 'limit';
}

const LAST_EVENT = /^response\.(?:completed|incomplete|failed|done)$/;
const TOOL_EVENT = /^response\.(\w+_call)\./;

/** Reads one attempt's replies into its signs. */
export class ReplyReader implements ReplyListener {
  /** A reply has come through this reader, so its `finish` outranks what the integration reports. */
  heard = false;
  /** How the latest reply ended, if it has. */
  finish: Finish | undefined;
  #refusal = false;
  /** A copy of a response that should be a stream and says that it is JSON, until it gives an event. */
  #plain: Response | undefined;
  readonly #attempt: AttemptContext<unknown>;
  readonly #isAnswer: boolean;

  /** `isAnswer` is false for a model whose reply is only a step on the way to the attempt's result. */
  constructor(attempt: AttemptContext<unknown>, isAnswer: boolean) {
    this.#attempt = attempt;
    this.#isAnswer = isAnswer;
  }

  get signal(): AbortSignal | undefined {
    return this.#attempt.signal;
  }

  noteHeaders(headers: Headers): void {
    this.#attempt.signs.headers = headers;
  }

  /** A gateway may answer a request for a stream with an error in plain JSON, which holds no events. */
  noteStream(response: Response): void {
    if (response.headers.get('content-type')?.includes('application/json')) this.#plain ??= response.clone();
  }

  begin(): void {
    this.heard = true;
    this.finish = undefined;
  }

  noteFinish(finish: Finish): void {
    if (this.finish !== 'filtered') this.finish = this.#refusal ? 'filtered' : finish;
    if (this.#isAnswer) this.#attempt.signs.finish = this.finish;
  }

  watch<Given>(reply: Given): Given {
    if (typeof reply !== 'object' || reply === null) return reply;
    this.begin();
    if (Symbol.asyncIterator in reply) {
      // Anthropic's integration aborts a stream through its controller.
      const { controller } = reply as { controller?: AbortController };
      return Object.assign(this.#events(reply as AsyncIterable<Reply>), { controller }) as Given;
    }
    this.#read(reply);
    return reply;
  }

  async *#events(events: AsyncIterable<Reply | undefined>): AsyncGenerator<unknown> {
    let finished = false;
    for await (const event of events) {
      if (this.#plain) this.#dropPlain();
      if (event && this.#read(event.data ?? event)) finished = true;
      yield event;
    }
    const { route, signal } = this.#attempt;
    // The clients end an aborted stream without an error.
    signal?.throwIfAborted();
    const plain = (await this.#plain?.json().catch(() => {})) as Reply | undefined;
    if (plain?.error) throw providerError(plain.error);
    if (!finished && route.entry.requireFinish !== false) throw cutShort(route.name);
  }

  #dropPlain(): void {
    this.#plain?.body?.cancel().catch(() => {});
    this.#plain = undefined;
  }

  /** Says whether the reply has a finish marker. */
  #read(reply: Reply): boolean {
    if (reply.response && LAST_EVENT.test(reply.type ?? '')) return this.#read(reply.response);
    this.#noteUsage(reply.usage ?? reply.usageMetadata ?? reply.message?.usage);
    if (reply.type || reply.output) this.#noteItems(reply);
    if (reply.error || reply.type === 'error') throw providerError(reply.error ?? (reply as Failure));
    const finish = this.#finishIn(reply);
    if (finish) this.noteFinish(finish);
    return finish !== undefined;
  }

  #finishIn(reply: Reply): Finish | undefined {
    if (reply.promptFeedback?.blockReason) return 'filtered';
    if (reply.status && Array.isArray(reply.output)) return finishOfResponse(reply);
    const choices = reply.choices ?? reply.candidates;
    if (!Array.isArray(choices)) {
      const last = reply.delta?.stop_reason ? reply.delta : (reply.messageStop ?? reply);
      return (
        finishOf(last.stop_reason ?? last.stopReason ?? last.done_reason) ?? (reply.done ? 'stop' : undefined)
      );
    }
    let finish: Finish | undefined;
    for (const choice of choices) {
      if (choice.error) throw providerError(choice.error);
      if ((choice.delta ?? choice.message)?.refusal) this.#noteRefusal();
      if (choice.content?.parts?.some(showsToolActed)) this.#noteTool();
      finish = finishOf(choice.finish_reason ?? choice.finishReason) ?? finish;
    }
    return finish;
  }

  #noteItems({ type = '', item, content_block: block, output }: Reply): void {
    if (type.endsWith('text.delta') || type === 'content_block_delta') return;
    const items = Array.isArray(output) ? output : [item ?? block ?? { type: TOOL_EVENT.exec(type)?.[1] }];
    if (items.some(showsToolActed)) this.#noteTool();
    const refuses = ({ content }: { content?: unknown }): boolean =>
      Array.isArray(content) && content.some((part) => part?.type === 'refusal');
    if (type.startsWith('response.refusal.') || items.some(refuses)) this.#noteRefusal();
  }

  #noteTool(): void {
    Object.assign(this.#attempt.signs, { providerToolRan: true, unresumable: true });
  }

  #noteRefusal(): void {
    this.#refusal = true;
    if (this.#isAnswer) this.#attempt.signs.refusal = true;
  }

  /** The integration's own figures replace these, but it gives none for an attempt that fails. */
  #noteUsage(usage: Counts | null | undefined): void {
    if (!usage || !this.#isAnswer) return;
    const { signs } = this.#attempt;
    const input = usage.prompt_tokens ?? usage.input_tokens ?? usage.inputTokens ?? usage.promptTokenCount;
    const output =
      usage.completion_tokens ?? usage.output_tokens ?? usage.outputTokens ?? usage.candidatesTokenCount;
    if ((input ?? output) !== undefined)
      signs.usage = { inputTokens: input ?? signs.usage?.inputTokens, outputTokens: output };
  }
}
